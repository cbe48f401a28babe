"""The tangles that break a rule of `cycles`, and the shortest cycle through each of their imports.

An excused import is taken out, so the imports that formed a cycle only with it are excused too.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

from code_kit.index.algorithms.traversal import Neighbours, Targets, grouped, shortest_way, sources_within, tangles_in
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.edges import Edges, Outgoing
from code_kit.index.queries.followed import EVERY_WAY
from code_kit.index.queries.groups import grouping
from code_kit.index.queries.tangles import file_tangles, followed_edges
from code_kit.rules.kinds.cycle_rule import CycleRule
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Rule
from code_kit.rules.violation import MAX_CHAIN_HOPS
lazy from code_kit.index.queries.cycles import between_nodes

NodeOf = Callable[[str], str]

# A search may visit its whole tangle. Each tangle has this many visits, so that listing its cycles stays linear.
_VISITS = 10_000_000
_MIN_SEARCHES = 100
_FILES_READ_FOR_A_SEARCH = 10


class Tangle:
    def __init__(self, targets: Targets, importers: Neighbours, outgoing: Outgoing, node_of: NodeOf) -> None:
        """`outgoing` has the imports of each node, as far as they have been read."""
        self.targets = targets
        self._sources = sources_within(targets, importers)
        self._outgoing = outgoing
        self._node_of = node_of
        self._max_searches = max(_MIN_SEARCHES, _VISITS // len(targets))
        self._ways: dict[tuple[str, str], list[str]] = {}
        self._first_from = cache(self._first_imports)

    def imports_of(self, nodes: Iterable[str]) -> list[Import]:
        imports = (found for node in nodes for found in self._outgoing[node])
        return [found for found in imports if self._node_of(found.target or "") in self.targets]

    def nodes_on_cycles(self, nodes: Collection[str]) -> Collection[str]:
        """At least those that the cycles through the imports of some nodes pass."""
        searches = sum(len(self.targets[node]) for node in nodes)
        if searches > min(_MIN_SEARCHES, len(self.targets) // _FILES_READ_FOR_A_SEARCH):
            return self.targets
        return {*nodes, *(it for node in nodes for start in self.targets[node] for it in self._way(start, node))}

    def cycle_through(self, found: Import) -> list[Import]:
        """A shortest one, or nothing once the searches are used up."""
        way_back = self._way(self._node_of(found.target or ""), self._node_of(found.source))
        return [found, *(self._first_from(node)[target] for node, target in pairwise(way_back))] if way_back else []

    def _way(self, start: str, end: str) -> list[str]:
        if (start, end) not in self._ways and len(self._ways) < self._max_searches:
            way = shortest_way([start], end, self.targets.__getitem__, self._sources)
            self._ways[start, end] = way[:MAX_CHAIN_HOPS]
        return self._ways.get((start, end), [])

    def _first_imports(self, node: str) -> dict[str, Import]:
        return {self._node_of(found.target or ""): found for found in reversed(self._outgoing[node])}


def of_files(scope: Scope, rule: CycleRule) -> Iterator[tuple[Tangle, list[Import]]]:
    """Each with the imports to list."""
    edges = followed_edges(scope.graph, rule.followed).all
    outgoing: Outgoing = {}
    listed: dict[Tangle, set[str]] = {}
    for whole in file_tangles(scope.graph, rule.followed, scope.only):
        for targets in _without_excused(scope, rule, whole):
            if _is_covered(scope, rule, targets):
                tangle = Tangle(targets, edges.importers, outgoing, str)
                targets_of = partial(_unless_irregular, edges, targets)
                listed[tangle] = scope.leave_out_known(
                    ("cycle", rule.name), targets, targets_of, lambda paths: [min(paths)]
                )
    # They are read now, as a cycle may be asked for when the graph is closed.
    shown = {path: tangle.targets[path] for tangle in listed for path in tangle.nodes_on_cycles(listed[tangle])}
    outgoing |= _imports_along(scope, rule, shown)
    for tangle, paths in listed.items():
        yield tangle, tangle.imports_of(paths)


def of_groups(scope: Scope, rule: CycleRule) -> Iterator[tuple[Tangle, list[Import]]]:
    """Likewise, for groups of files."""
    graph = scope.graph
    node_of = cache(grouping(graph, rule.by, rule.depth, scope.borrowed_tags))
    conditions = between_nodes(graph, rule.by, node_of, rule.exclude or None, rule.followed)
    followed = graph.prepare_loads(graph.imports(where.ALL, *conditions))
    outgoing: Outgoing = defaultdict(list)
    pairs = set()
    for found in (found for found in followed if not scope.exceptions.excuse("cycle", found)):
        outgoing[node_of(found.source)].append(found)
        pairs.add((node_of(found.source), node_of(found.target or "")))
    targets, importers = grouped(pairs), grouped(pair[::-1] for pair in pairs)
    for inside in tangles_in(targets, targets):
        tangle = Tangle(inside, importers, outgoing, node_of)
        imports = tangle.imports_of(inside)
        if _is_covered(scope, rule, (found.source for found in imports)):
            yield tangle, [found for found in imports if scope.wants(found.source)]


def _unless_irregular(edges: Edges, targets: Targets, path: str) -> tuple[str, ...] | None:
    return None if path in edges.irregular else targets[path]


def _is_covered(scope: Scope, rule: Rule, paths: Iterable[str]) -> bool:
    return any(rule.covers(path) and not scope.ignore(path) for path in paths)


def _without_excused(scope: Scope, rule: CycleRule, tangle: Targets) -> list[Targets]:
    suspects = {path: tangle[path] for path in scope.exceptions.importers("cycle", "", tangle)}
    outgoing = _imports_along(scope, rule, suspects)
    remaining = {path: tuple(sorted({found.target or "" for found in outgoing[path]})) for path in suspects}
    return [tangle] if remaining == suspects else tangles_in(tangle | remaining, tangle)


def _imports_along(scope: Scope, rule: CycleRule, targets: Targets) -> Outgoing:
    """The followed imports that make up some edges, and are not excused."""
    outgoing = followed_edges(scope.graph, rule.followed).all.imports_along(targets)
    if rule.followed.loads == EVERY_WAY:  # The search did not ask how they load, but a report does.
        scope.graph.prepare_loads([found for imports in outgoing.values() for found in imports])
    return {
        path: [found for found in imports if rule.followed.takes(found) and not scope.exceptions.excuse("cycle", found)]
        for path, imports in outgoing.items()
    }
