"""The files, or groups of files, that import each other in a circle, and how to break each."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from code_kit.index.algorithms import traversal
from code_kit.index.algorithms.cuts import find_tangles
from code_kit.index.algorithms.ordering import Pair
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.queries.followed import EVERY_WAY, Followed
from code_kit.index.queries.groups import UNGROUPED, grouping

Test = Callable[[str], bool]


class Cycles(NamedTuple):
    """The cycles of one tangle."""

    members: list[str]
    example: list[Import]
    cut: dict[Pair, list[Import]]
    """The edges to remove, each with the imports that make it up."""


def find_cycles(
    graph: Graph, by: str, depth: int, *, all_imports: bool, is_excluded: Test | None = None
) -> list[Cycles]:
    node_of = cache(grouping(graph, by, depth))
    followed = between_nodes(graph, by, node_of, is_excluded, Followed(EVERY_WAY) if all_imports else Followed())
    rows = graph.edges(where.ALL, *followed)
    edges = [(node_of(source), node_of(target)) for source, target in rows]
    tangles = find_tangles(_costs(graph, rows, edges))
    shown = {edge for tangle in tangles for edge in tangle.example + tangle.cut}
    behind = defaultdict(list)
    for found in graph.imports({row[0] for row, edge in zip(rows, edges, strict=True) if edge in shown}, *followed):
        behind[node_of(found.source), node_of(found.target or "")].append(found)
    return [
        Cycles(members, [behind[edge][0] for edge in example], {edge: behind[edge] for edge in cut})
        for members, example, cut in tangles
    ]


def between_nodes(
    graph: Graph, by: str, node_of: Callable[[str], str], is_excluded: Test | None, followed: Followed
) -> list[where.Condition]:
    """Narrows the followed imports to those that may lie in a cycle of nodes."""
    # A file that is not there yet imports nothing, but its group may. Writing it would close the cycle unseen.
    written = [where.OF_A_FILE if by == "file" else where.HAS_TARGET, *followed.written()]
    rows = graph.edges(where.ALL, *written)
    if is_excluded:
        rows = [row for row in rows if not any(map(is_excluded, row))]
    edges = {row: (node_of(row[0]), node_of(row[1])) for row in rows}
    # A file that imports itself is a cycle, and a folder that does is not. The ungrouped files are no one group.
    counted = {edge for edge in edges.values() if by == "file" or (edge[0] != edge[1] and UNGROUPED.isdisjoint(edge))}
    group_of = {node: number for number, nodes in enumerate(traversal.tangles(counted)) for node in nodes}
    inside = {edge for edge in counted if group_of.get(edge[0], -1) == group_of.get(edge[1])}
    kept = {row for row, edge in edges.items() if edge in inside}
    conditions = [*written, where.one_of("source", {row[0] for row in kept})]
    conditions.append(where.holds(lambda source, target: (source, target) in kept))
    # Whether the compiler drops a statement is asked only of these.
    return conditions + followed.settled()


def _costs(graph: Graph, rows: list[Pair], edges: list[Pair]) -> Counter[Pair]:
    """What it takes to cut each edge. A barrel's own line cannot go, and an import of a barrel is the easiest to."""
    is_statement = where.one_of("kind", ["import", "export"])
    passed_on = set(graph.edges({source for source, _ in rows}, where.PASSED_ON, is_statement)).intersection(rows)
    barrels = {source for source, _ in passed_on}
    costs: Counter[Pair] = Counter()
    for row, edge in zip(rows, edges, strict=True):
        costs[edge] += 2 * len(rows) if row in passed_on else 1 if row[1] in barrels else 2
    return costs
