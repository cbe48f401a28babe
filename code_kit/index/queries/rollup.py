"""Sums the imports between files into dependencies between groups of files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from code_kit.analyzer.loads import NEVER
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import

Predicate = Callable[[str], bool]
Pair = tuple[str, str]
ADDED, REMOVED = "added", "removed"
DRAWN = where.Condition(f"{where.AS_WRITTEN.sql} OR {where.MAY_LOAD.sql}")
"""Each import, and each further file that it may load. A declaration file beside the target would count it twice."""


def is_drawn(found: Import) -> bool:
    """Whether it meets DRAWN."""
    return not found.is_also or found.provisional_loads != NEVER


class Framing(NamedTuple):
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
    """Those on no edge: within the node, against an outside package, or of a whole file."""


class Edge(NamedTuple):
    source: str
    target: str
    imports: int
    violations: int
    change: str | None = None
    """ADDED or REMOVED, in a comparison."""
    loads: str | None = None
    """That of its import that loads soonest, if it was asked for."""


class Rollup(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


class Explanation(NamedTuple):
    """What a picture can say about a violation."""

    rule: str
    mode: str
    message: str
    why: str | None


class Mark(NamedTuple):
    """A violation, on the import as it is written. So one that goes through a barrel ends at the barrel.

    One of a whole file has no specifier.
    """

    source: str
    line: int
    specifier: str
    target: str | None
    is_missing: bool
    """Whether the target is a file that does not exist."""
    explanation: Explanation

    @property
    def place(self) -> tuple[str, int, str, str | None]:
        return self.source, self.line, self.specifier, self.target


class Side(NamedTuple):
    """One snapshot, as a picture takes it."""

    graph: Graph
    framing: Framing
    marks: list[Mark]


def as_written(graph: Graph, judged: Collection[Import]) -> dict[Import, Import]:
    """The import that each stands for. One that was judged behind a barrel has another target."""
    at_place = defaultdict(list)  # A pattern has an import for each file.
    for found in graph.imports({found.source for found in judged}, DRAWN):
        at_place[found[:3]].append(found)
    return {
        one: next((found for found in candidates if found.target == one.target), candidates[0])
        for one in judged
        if (candidates := at_place[one[:3]])
    }


def mark_at(found: Import, explanation: Explanation) -> Mark:
    return Mark(found.source, found.line, found.specifier, found.target, found.state == "unresolved", explanation)


def roll_up(side: Side, *, with_loads: bool = False) -> Rollup:
    """An import of a missing file makes an edge only if it is a violation, since rules judge where it would lead."""
    graph, framing, marks = side

    # Most imports stay within a node, and leaving those out first spares SQLite from sorting them.
    conditions = [where.Condition("state = 'file' AND {function}(source) != {function}(target)", (), _node_of(framing))]
    if framing.is_focused:
        conditions.append(where.Condition("{function}(source) OR {function}(target)", (), framing.is_focused))
    soonest = f"min({where.LOADS})" if with_loads else "NULL"  # Their names happen to sort that way.
    columns = f"function0(source), function0(target), count(*), {soonest}"
    rows = graph.rows(columns, where.ALL, *conditions, DRAWN, order="GROUP BY 1, 2")
    imports = Counter({(source, target): count for source, target, count, _ in rows})
    loads = {(source, target): loads for source, target, _, loads in rows}

    def pair(mark: Mark) -> Pair:
        return framing.node_of(mark.source), framing.node_of(mark.target or mark.source)

    held = [mark for mark in marks if framing.holds(mark.source, mark.target)]
    violations = Counter(map(pair, held))
    imports.update(map(pair, {mark.place: mark for mark in held if mark.is_missing}.values()))
    between = ((ends, count) for ends, count in sorted(imports.items()) if ends[0] != ends[1])
    edges = [Edge(*ends, count, violations[ends], loads=loads.get(ends)) for ends, count in between]

    files = _files_by_node(side)
    in_focus = map(_node_of(framing), filter(framing.is_focused, graph.sources())) if framing.is_focused else files
    return Rollup(_nodes(files, {*filter(None, in_focus), *_ends_of(edges)}, violations), edges)


def compare(after: Side, before: Side, *, with_loads: bool = False) -> Rollup:
    """The edges that only one side has, each with that side's counts, and the nodes at their ends as they are now."""

    def only_in(one: list[Edge], other: list[Edge], change: str) -> list[Edge]:
        shared = {edge[:2] for edge in other}
        return [edge._replace(change=change) for edge in one if edge[:2] not in shared]

    old, new = (roll_up(side, with_loads=with_loads).edges for side in (before, after))
    edges = sorted(only_in(new, old, ADDED) + only_in(old, new, REMOVED))
    return Rollup(_nodes(_files_by_node(after), _ends_of(edges), Counter()), edges)


def _node_of(framing: Framing) -> Callable[[str], str | None]:
    is_excluded = framing.is_excluded
    return (lambda path: None if is_excluded(path) else framing.node_of(path)) if is_excluded else framing.node_of


def _files_by_node(side: Side) -> Counter[str]:
    return Counter(filter(None, map(_node_of(side.framing), side.graph.sources())))


def _nodes(files: dict[str, int], ids: set[str], violations: Counter[Pair]) -> list[Node]:
    return [Node(node, files.get(node, 0), violations[node, node]) for node in sorted(ids)]


def _ends_of(edges: list[Edge]) -> set[str]:
    return {node for edge in edges for node in (edge.source, edge.target)}
