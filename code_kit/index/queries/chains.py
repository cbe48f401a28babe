"""Finds the chains of imports from some files to a goal, reading only as far as they need."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from code_kit.index.graph.graph import Graph, Import, batches, marks

IsGoal = Callable[[str | None, str | None], bool]
"""Takes the target and the package of an import."""
_Hop = tuple[str, int]
"""An import, as its file and its position there."""


def chains(graph: Graph, starts: Iterable[str], is_goal: IsGoal, condition: str = "1") -> Iterator[list[Import]]:
    """Every shortest chain, then the longer ones that reach each file on their way by the fewest imports.

    A chain ends where it first meets the goal. Only imports that meet the SQL `condition` are followed, and of a file's
    imports of one target only the first.
    """
    arrivals: dict[str, list[_Hop]] = {path: [] for path in sorted(starts)}
    level = list(arrivals)

    @cache
    def import_at(hop: _Hop) -> Import:
        return graph.imports("source = ? AND position = ?", hop)[0]

    while level:
        following: dict[str, list[_Hop]] = {}
        for batch in batches(level):
            select = f"SELECT source, position, state, target, package FROM imports WHERE source IN ({marks(batch)})"
            seen = set()
            for source, position, state, target, package in sorted(
                graph.db.execute(f"{select} AND {condition}", batch)
            ):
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
