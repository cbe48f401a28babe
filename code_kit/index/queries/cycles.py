"""The groups of files, folders, packages or layers that import each other in a circle, and how to break each."""

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from code_kit.index.algorithms import traversal
from code_kit.index.algorithms.cuts import find_tangles
from code_kit.index.algorithms.ordering import Pair
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.queries.groups import NO_LAYER, grouping


class Cycles(NamedTuple):
    """The cycles of one tangle."""

    members: list[str]
    example: list[Import]
    cut: dict[Pair, list[Import]]
    """The edges to remove, each with the imports that make it up."""


def find_cycles(graph: Graph, by: str, depth: int, *, all_imports: bool) -> list[Cycles]:
    node_of = cache(grouping(graph, by, depth))
    followed = [where.OF_A_FILE]
    if not all_imports:
        # Whether a statement is dropped matters only between nodes that would be in a cycle without that.
        candidates = graph.edges(where.ALL, where.OF_A_FILE, where.MAY_LOAD_EAGERLY)
        groups = traversal.tangles({(node_of(source), node_of(target)) for source, target in candidates})
        group_of = {node: number for number, nodes in enumerate(groups) for node in nodes}

        def may_close_cycle(source: str, target: str | None) -> bool:
            start, end = node_of(source), target and node_of(target)
            return (by == "file" or start != end) and group_of.get(start, -1) == group_of.get(end or "")

        followed += [where.MAY_LOAD_EAGERLY, where.holds(may_close_cycle), where.LOADS_EAGERLY]
    rows = graph.edges(where.ALL, *followed)
    nodes = {path: node_of(path) for path in {path for row in rows for path in row}}
    edges = [(nodes[source], nodes[target]) for source, target in rows]
    # A file that imports itself is a cycle, and a folder that does is not. Files in no layer are no one group.
    counted = (edge for edge in edges if by == "file" or (edge[0] != edge[1] and NO_LAYER not in edge))
    tangles = find_tangles(Counter(counted))
    shown = {edge for tangle in tangles for edge in tangle.example + tangle.cut}
    behind = defaultdict(list)
    for found in graph.imports({row[0] for row, edge in zip(rows, edges, strict=True) if edge in shown}, *followed):
        behind[nodes[found.source], nodes[found.target or ""]].append(found)
    return [
        Cycles(members, [behind[edge][0] for edge in example], {edge: behind[edge] for edge in cut})
        for members, example, cut in tangles
    ]
