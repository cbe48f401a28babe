"""Finds the chains of imports from some files to a goal, reading only as far as they need."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from code_kit.batches import batches
from code_kit.errors import UserError
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.queries.arguments import select

IsGoal = Callable[[str | None, str | None], bool]
"""Takes the target and the package of an import."""
_Hop = tuple[str, int]
"""An import, as its file and its position there."""


class Chains(NamedTuple):
    shortest: list[list[Import]]
    has_more: bool


def chains_between(graph: Graph, origin: str, goal: str, *, only_runtime: bool, limit: int) -> Chains:
    """`origin` and `goal` are selectors, as commands take them."""
    graph.load(where.ALL)
    start, end = select([origin], graph), select([goal], graph)
    sources = list(filter(start.has_file, graph.sources()))
    if not sources and start.selectors[0].kind == "package":
        raise UserError(f"{origin} has no source file in this project, so no chain starts there. Name it as TO.")

    starts = [path for path in sources if not end.has_file(path)] or sources
    found = list(islice(chains(graph, starts, end.has_target, where.RUNTIME if only_runtime else where.ALL), limit + 1))
    return Chains(found[:limit], len(found) > limit)


def chains(graph: Graph, starts: Iterable[str], is_goal: IsGoal, followed: where.Condition) -> Iterator[list[Import]]:
    """Every shortest chain, then the longer ones that reach each file on their way by the fewest imports.

    A chain ends where it first meets the goal. Of a file's imports of one target, only the first is followed.
    """
    arrivals: dict[str, list[_Hop]] = {path: [] for path in sorted(starts)}
    level = list(arrivals)

    @cache
    def import_at(hop: _Hop) -> Import:
        return graph.imports([hop[0]], where.Condition("position = ?", hop[1:]))[0]

    while level:
        following: dict[str, list[_Hop]] = {}
        for batch in batches(level):
            seen = set()
            rows = graph.rows("source, position, state, target, package", batch, followed)
            for source, position, state, target, package in sorted(rows):
                if (edge := (source, target or package)) in seen:
                    continue
                seen.add(edge)
                if is_goal(target, package):
                    yield from (list(map(import_at, hops)) for hops in _ways_to((source, position), arrivals))
                elif state == "file" and target not in arrivals:
                    following.setdefault(target, []).append((source, position))
        arrivals |= following
        level = sorted(following)


def _ways_to(last: _Hop, arrivals: dict[str, list[_Hop]]) -> Iterator[list[_Hop]]:
    way: list[_Hop] = []
    pending = [(0, last)]
    while pending:
        depth, hop = pending.pop()
        way[depth:] = [hop]
        if earlier := arrivals[hop[0]]:
            pending += ((depth + 1, step) for step in reversed(earlier))
        else:
            yield way[::-1]
