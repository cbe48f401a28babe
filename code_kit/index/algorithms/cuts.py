"""Describes each tangle of a graph by one shortest cycle, and by a few edges whose removal breaks it."""

from itertools import pairwise
from typing import NamedTuple

lazy import networkx

from code_kit.index.algorithms.ordering import Pair, Weights, backwards, importers_first
from code_kit.index.algorithms.traversal import directed_graph, tangles

# A search from every edge of a cut is quadratic at worst, so the larger a tangle is, the fewer searches it gets.
_MIN_SEARCHES, _EDGES_TO_SEARCH = 20, 1_000_000


class Tangle(NamedTuple):
    members: list[str]
    example: list[Pair]
    cut: list[Pair]


def find_tangles(weights: Weights) -> list[Tangle]:
    """One for each strongly connected group, the largest first."""
    groups = sorted(tangles(weights), key=len, reverse=True)
    group_of = {node: number for number, group in enumerate(groups) for node in group}
    inside: list[dict[Pair, int]] = [{} for _ in groups]
    for pair, weight in weights.items():
        if pair[0] in group_of and group_of[pair[0]] == group_of.get(pair[1]):
            inside[group_of[pair[0]]][pair] = weight
    return list(map(_tangle, groups, inside, strict=True))


def _tangle(members: list[str], edges: Weights) -> Tangle:
    graph = directed_graph(sorted(edges))
    searches = _MIN_SEARCHES + _EDGES_TO_SEARCH // len(edges)
    cut = set(backwards(importers_first(edges), edges))
    graph.remove_edges_from(cut)
    # An edge that closes no cycle is put back, the heaviest first.
    for source, target in sorted(cut, key=lambda pair: (-edges[pair], pair))[:searches]:
        if not _path(graph, target, source):
            graph.add_edge(source, target)
            cut.remove((source, target))
    graph.add_edges_from(sorted(cut))
    return Tangle(members, _shortest_cycle(graph, cut, searches), sorted(cut))


def _shortest_cycle(graph: networkx.DiGraph[str], cut: set[Pair], searches: int) -> list[Pair]:
    """Every cycle holds an edge of the cut, so only those need a path back."""
    shortest: list[str] = []
    by_length = sorted(cut, key=lambda pair: (pair[0] != pair[1], not graph.has_edge(pair[1], pair[0]), pair))
    for source, target in by_length[:searches]:
        path = _path(graph, target, source)
        shortest = min(shortest or path, path, key=len)
        if len(shortest) <= 3:  # Cycles of one or two nodes came first, so none is shorter.
            break
    return list(pairwise([shortest[-1], *shortest]))


def _path(graph: networkx.DiGraph[str], start: str, goal: str) -> list[str]:
    """The nodes on a shortest path, with both ends, or nothing."""
    try:
        return networkx.bidirectional_shortest_path(graph, start, goal)
    except networkx.NetworkXNoPath:
        return []
