"""Describes each tangle of a graph by one shortest cycle, and by a few edges whose removal breaks it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from code_kit.index.algorithms.ordering import Pair, Weights, backwards, importers_first
from code_kit.index.algorithms.traversal import tangles

# A search from every edge of a cut is quadratic at worst, so searching ends after this many steps.
_STEPS, _STEPS_PER_EDGE = 100_000, 10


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
    found = []
    for members, edges in zip(groups, inside, strict=True):
        cut = _needed(backwards(importers_first(edges), edges), edges)
        found.append(Tangle(members, _shortest_cycle(cut, edges), cut))
    return found


def _needed(cut: list[Pair], edges: Weights) -> list[Pair]:
    """Puts back each edge of a cut that closes no cycle, the heaviest first."""
    search = _Search(edges.keys() - cut)
    needed = []
    for source, target in sorted(cut, key=lambda pair: -edges[pair]):
        if search.is_spent or search.way(target, source, len(edges)):
            needed.append((source, target))
        else:
            search.targets[source].append(target)
    return sorted(needed)


def _shortest_cycle(cut: list[Pair], edges: Weights) -> list[Pair]:
    """Every cycle holds an edge of the cut, so only those need a way back."""
    search = _Search(edges)
    shortest: list[str] = []
    for source, target in sorted(cut, key=lambda pair: (pair[0] != pair[1], pair[::-1] not in edges)):
        shortest = search.way(target, source, len(shortest) - 2 if shortest else len(edges)) or shortest
        if search.is_spent:
            break
    return list(zip([shortest[-1], *shortest], shortest, strict=False))


class _Search:
    def __init__(self, edges: Iterable[Pair]) -> None:
        self.targets: dict[str, list[str]] = defaultdict(list)
        self._steps_left = _STEPS
        for source, target in sorted(edges):
            self.targets[source].append(target)
            self._steps_left += _STEPS_PER_EDGE

    @property
    def is_spent(self) -> bool:
        return self._steps_left < 0

    def way(self, start: str, goal: str, max_hops: int) -> list[str]:
        """The nodes on a shortest way, with both ends, or nothing."""
        came_from = {start: start}
        level = [start]
        while level and goal not in came_from and max_hops > 0:
            following = []
            for node in level:
                self._steps_left -= len(self.targets[node])
                for target in self.targets[node]:
                    if target not in came_from:
                        came_from[target] = node
                        following.append(target)
            level, max_hops = following, max_hops - 1
        if goal not in came_from:
            return []
        way = [goal]
        while way[-1] != start:
            way.append(came_from[way[-1]])
        return way[::-1]
