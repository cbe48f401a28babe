"""`cycles`: files do not load each other in a circle. Only eager imports count."""

from collections.abc import Hashable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from code_kit.analyzer.loads import EAGER
from code_kit.index.algorithms.traversal import directed_graph, tangles
from code_kit.index.graph.model import Import
from code_kit.rules.kinds.kind import RuleKind, paths_of, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Rule
from code_kit.rules.violation import MAX_CHAIN_HOPS, Violation, violation_of

if TYPE_CHECKING:
    import networkx

_ADVICE = "Move what both sides need to a file of its own, or load one side with `import type` or `import()`."
# A search may visit its whole tangle. Each tangle has this many visits, so that listing its cycles stays linear.
_VISITS = 10_000_000


class Cycles(RuleKind):
    name = "cycle"
    summary = "Files do not load each other in a circle."
    schema = {"cycles": rule_schema("Forbids cycles of runtime imports.")}
    needs_whole_graph = True

    def violations(self, scope: Scope) -> Iterator[Violation]:
        (rule,), graph = self.rules, scope.graph
        inside = graph.imports_in_cycles(scope.only)
        # An excused import is taken out, so the imports that formed a cycle only with it are excused too.
        remaining = [found for found in inside if not scope.exceptions.excuse(self.name, found)]
        groups = tangles((found.source, found.target or "") for found in remaining)
        covered = (files for files in groups if any(rule.covers(path) and not scope.ignore(path) for path in files))
        tangle_of = {path: tangle for tangle in map(_Tangle, covered) for path in tangle.files}
        for found in remaining:
            tangle, target = tangle_of.get(found.source), found.target or ""
            if tangle and tangle is tangle_of.get(target):
                tangle.imports.setdefault((found.source, target), found)
                if scope.wants(found.source):
                    size = f"among {len(tangle.files):,} files" if len(tangle.files) > 1 else "of this file with itself"
                    message = f"imports {found.specifier}, which is part of a cycle {size}."
                    violation = violation_of(rule, self.name, found, message, _ADVICE)
                    yield violation._replace(chain=partial(tangle.cycle_through, found), finding=tangle.files[0])

    def describe(self, rule: Rule) -> str:
        return f"No import cycles in {paths_of(rule)}"

    def edge(self, found: Import) -> Hashable:
        return (found.state, found.target) if found.target and found.loads == EAGER else None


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
