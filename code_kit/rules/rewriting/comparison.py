"""Compares where the imports of some files lead before a move and after it. A move keeps each import on its line."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.notes import Note
from code_kit.rules.rewriting.relocation import Relocation
from code_kit.rules.rewriting.respelling import is_retyping
from code_kit.wording import listed


class Comparison:
    def __init__(self, before: Graph, after: Graph, sources: Collection[str], relocate: Relocation) -> None:
        self._relocate = relocate
        self._old = before.imports(sources)
        new = after.imports(list(map(relocate, sources)))
        old_ends, new_ends = [_ends(it, relocate) for it in self._old], [_ends(it, str) for it in new]
        known, kept = set(old_ends), set(new_ends)
        self._lost = [found for found, ends in zip(self._old, old_ends, strict=True) if ends not in kept]
        self._gained = [found for found, ends in zip(new, new_ends, strict=True) if ends not in known]

    def intact_specifiers(self) -> dict[str, set[str]]:
        """For each file with an import that may need another specifier, the specifiers that need none."""
        gaining = {(found.source, found.line) for found in self._gained}
        lines = {(found.source, found.line) for found in self._lost}
        for source, line, target in ((found.source, found.line, found.target or "") for found in self._old):
            if (gaining and (self._relocate(source), line) in gaining) or is_retyping(target, self._relocate(target)):
                lines.add((source, line))
        intact: dict[str, set[str]] = {source: set() for source, _ in lines}
        doubtful = {(found.source, found.specifier) for found in self._old if (found.source, found.line) in lines}
        for found in self._old:
            if found.source in intact and (found.source, found.specifier) not in doubtful:
                intact[found.source].add(found.specifier)
        return intact

    def notes(self) -> Iterator[Note]:
        """On each import that has lost a target, and each glob that has gained one."""
        targets = defaultdict(list)
        for found in (found for found in self._lost if found.state != "unresolved"):
            words = f"{found.specifier} no longer {'matches' if found.kind == 'glob' else 'leads to'}"
            target = self._relocate(found.target) if found.target else found.package or ""
            targets[self._relocate(found.source), found.line, words].append(target)
        for found in (found for found in self._gained if found.kind == "glob"):
            targets[found.source, found.line, f"{found.specifier} now also matches"].append(found.target or "")
        for (path, line, words), paths in targets.items():
            yield Note(path, line, "import", f"{words} {listed(paths, 3)}.")


def _ends(found: Import, path_of: Callable[[str], str]) -> tuple[str, int, str, str | None]:
    return path_of(found.source), found.line, found.state, path_of(found.target) if found.target else found.package
