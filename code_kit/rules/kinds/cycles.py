"""`cycles`: files do not load each other in a circle. `import()` and types load nothing up front, so are left out."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from code_kit.index.algorithms.traversal import directed_graph, tangles
from code_kit.index.graph.graph import Graph, Import, batches, marks
from code_kit.rules.config.model import Config
from code_kit.rules.exceptions import Exceptions
from code_kit.rules.violation import MAX_CHAIN_HOPS, Violation, violation_of

if TYPE_CHECKING:
    import networkx

LOADS_UP_FRONT = "runtime AND kind != 'dynamic' AND state = 'file'"
_ADVICE = "Move what both sides need to a file of its own, or load one side with `import type` or `import()`."
# A search may visit its whole tangle. Each tangle has this many visits, so that listing its cycles stays linear.
_VISITS = 10_000_000


class _Tangle:
    def __init__(self, files: list[str]) -> None:
        self.files = files
        self.imports: dict[tuple[str, str], Import] = {}
        self._searches_left = max(100, _VISITS // len(files))

    def cycle_through(self, found: Import) -> list[Import]:
        """A shortest one, or nothing once the searches are used up."""
        import networkx

        self._searches_left -= 1
        if self._searches_left < 0:
            return []
        way_back = networkx.bidirectional_shortest_path(self._graph, found.target or "", found.source)
        return [found, *(self.imports[step] for step in pairwise(way_back[:MAX_CHAIN_HOPS]))]

    @cached_property
    def _graph(self) -> "networkx.DiGraph[str]":
        return directed_graph(self.imports)


def violations(graph: Graph, config: Config, exceptions: Exceptions, only: list[str] | None) -> Iterator[Violation]:
    rule = config.cycles
    if not rule:
        return
    groups = tangles(graph.db.execute(f"SELECT source, target FROM imports WHERE {LOADS_UP_FRONT}"))
    wanted = set(only or ())
    inside = _imports_inside(graph, [files for files in groups if only is None or not wanted.isdisjoint(files)])
    # An excused import is taken out, so the imports that formed a cycle only with it are excused too.
    remaining = [found for found in inside if not exceptions.excuse("cycle", found)]
    if len(remaining) < len(inside):
        groups = tangles((found.source, found.target or "") for found in remaining)
    covered = (files for files in groups if any(rule.covers(path) and not config.ignore(path) for path in files))
    tangle_of = {path: tangle for tangle in map(_Tangle, covered) for path in tangle.files}
    for found in remaining:
        tangle, target = tangle_of.get(found.source), found.target or ""
        if tangle and tangle is tangle_of.get(target):
            tangle.imports.setdefault((found.source, target), found)
            if only is None or found.source in wanted:
                size = f"among {len(tangle.files):,} files" if len(tangle.files) > 1 else "of this file with itself"
                message = f"imports {found.specifier}, which is part of a cycle {size}."
                violation = violation_of(rule, "cycle", found, message, _ADVICE)
                yield violation._replace(chain=partial(tangle.cycle_through, found), finding=tangle.files[0])


def _imports_inside(graph: Graph, groups: list[list[str]]) -> list[Import]:
    group_of = {path: number for number, files in enumerate(groups) for path in files}
    return [
        found
        for batch in batches(list(group_of))
        for found in graph.imports(f"source IN ({marks(batch)}) AND {LOADS_UP_FRONT}", batch)
        if group_of[found.source] == group_of.get(found.target or "")
    ]
