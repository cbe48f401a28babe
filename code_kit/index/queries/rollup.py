"""Sums the imports between files into dependencies between groups of files."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from code_kit.index.graph.indexed import IndexedGraph

Predicate = Callable[[str], bool]
Pair = tuple[str, str]
ADDED, REMOVED = "added", "removed"


class Scope(NamedTuple):
    """Which files a picture holds, and in which node each is."""

    node_of: Callable[[str], str]
    is_excluded: Predicate | None = None
    is_focused: Predicate | None = None
    """Given this, an import counts only if it starts or ends in a focused file."""

    def holds(self, source: str, target: str | None = None) -> bool:
        """Whether the picture holds an import. One of an outside package has no target."""
        ends = (source, target) if target else (source,)
        if self.is_excluded and any(map(self.is_excluded, ends)):
            return False
        return not self.is_focused or any(map(self.is_focused, ends))


class Node(NamedTuple):
    id: str
    files: int
    """Source files. Styles, images and JSON can be imported, but are not counted."""
    violations: int = 0
    """Those on no edge: within the node, or against an outside package."""


class Edge(NamedTuple):
    source: str
    target: str
    imports: int
    violations: int
    change: str | None = None
    """ADDED or REMOVED, in a comparison."""


class Rollup(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


class Breach(NamedTuple):
    """A violation, on the import as it is written. So one that goes through a barrel ends at the barrel."""

    source: str
    line: int
    specifier: str
    target: str | None
    is_missing: bool
    """Whether the target is a file that does not exist."""
    message: str


class Side(NamedTuple):
    """One snapshot, as a picture takes it."""

    graph: IndexedGraph
    scope: Scope
    breaches: list[Breach]


def breach_at(graph: IndexedGraph, source: str, line: int, specifier: str, message: str) -> Breach:
    found = graph.imports("source = ? AND line = ? AND specifier = ?", [source, line, specifier])[0]
    return Breach(source, line, specifier, found.target, found.state == "unresolved", message)


def roll_up(side: Side) -> Rollup:
    """An import of a missing file makes an edge only if it is a violation, since rules judge where it would lead."""
    graph, scope, breaches = side

    def node_of(path: str) -> str | None:
        return None if scope.is_excluded and scope.is_excluded(path) else scope.node_of(path)

    def is_focused(path: str) -> bool:
        return not scope.is_focused or scope.is_focused(path)

    graph.define(node_of)
    graph.define(is_focused)
    near_focus = "AND (is_focused(source) OR is_focused(target))" if scope.is_focused else ""
    # Most imports stay within a node, and leaving those out first spares SQLite from sorting them.
    rows = graph.db.execute(
        "SELECT node_of(source), node_of(target), count(*) FROM imports "
        f"WHERE state = 'file' AND node_of(source) != node_of(target) {near_focus} GROUP BY 1, 2"
    )
    imports = Counter({(source, target): count for source, target, count in rows})

    def pair(breach: Breach) -> Pair:
        return scope.node_of(breach.source), scope.node_of(breach.target or breach.source)

    held = [breach for breach in breaches if scope.holds(breach.source, breach.target)]
    violations = Counter(map(pair, held))
    imports.update(map(pair, {breach._replace(message="") for breach in held if breach.is_missing}))
    edges = [Edge(*ends, count, violations[ends]) for ends, count in sorted(imports.items()) if ends[0] != ends[1]]

    files = _files_by_node(graph)
    in_focus = graph.column("SELECT node_of(source) FROM files WHERE is_focused(source)") if scope.is_focused else files
    return Rollup(_nodes(files, {*filter(None, in_focus), *_ends_of(edges)}, violations), edges)


def compare(after: Side, before: Side) -> Rollup:
    """The edges that only one side has, each with that side's counts, and the nodes at their ends as they are now."""

    def only_in(one: list[Edge], other: list[Edge], change: str) -> list[Edge]:
        shared = {edge[:2] for edge in other}
        return [edge._replace(change=change) for edge in one if edge[:2] not in shared]

    old, new = roll_up(before).edges, roll_up(after).edges
    edges = sorted(only_in(new, old, ADDED) + only_in(old, new, REMOVED))
    return Rollup(_nodes(_files_by_node(after.graph), _ends_of(edges), Counter()), edges)


def _files_by_node(graph: IndexedGraph) -> dict[str, int]:
    """Only for a graph that has been rolled up, which defines `node_of`."""
    return dict(graph.db.execute("SELECT node_of(source), count(*) FROM files GROUP BY 1"))


def _nodes(files: dict[str, int], ids: set[str], violations: Counter[Pair]) -> list[Node]:
    return [Node(node, files.get(node, 0), violations[node, node]) for node in sorted(ids)]


def _ends_of(edges: list[Edge]) -> set[str]:
    return {node for edge in edges for node in (edge.source, edge.target)}
