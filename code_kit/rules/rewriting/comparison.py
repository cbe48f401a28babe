"""Compares where the imports of some files lead before a move and after it. A move keeps each import on its line."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.notes import Note
from code_kit.rules.rewriting.relocation import Relocation
from code_kit.wording import listed


class Comparison:
    def __init__(self, old: list[Import], after: Graph, relocate: Relocation) -> None:
        """`old` has all the imports of some files."""
        self._relocate = relocate
        new = after.imports({relocate(found.source) for found in old})
        old_ends, new_ends = [_ends(it, relocate) for it in old], [_ends(it, str) for it in new]
        known, kept = set(old_ends), set(new_ends)
        self.lost = [found for found, ends in zip(old, old_ends, strict=True) if ends not in kept]
        """The old imports for which no new one on their line stands in."""
        self._gained = [found for found, ends in zip(new, new_ends, strict=True) if ends not in known]

    def notes(self) -> Iterator[Note]:
        """On each import that has lost a target, and each glob that has gained one."""
        targets = defaultdict(list)
        for found in (found for found in self.lost if found.state != "unresolved"):
            words = f"{found.specifier} no longer {'matches' if found.kind == 'glob' else 'leads to'}"
            target = self._relocate(found.target) if found.target else found.package or ""
            targets[self._relocate(found.source), found.line, words].append(target)
        for found in (found for found in self._gained if found.kind == "glob"):
            targets[found.source, found.line, f"{found.specifier} now also matches"].append(found.target or "")
        for (path, line, words), paths in targets.items():
            yield Note(path, line, "import", f"{words} {listed(paths, 3)}.")


def _ends(found: Import, path_of: Callable[[str], str]) -> tuple[str, int, str, str | None]:
    return path_of(found.source), found.line, found.state, path_of(found.target) if found.target else found.package
