"""Finds the chains of imports from some files to a goal, reading only as far as they need."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from code_kit.analyzer.loads import passes_client
from code_kit.batches import batches
from code_kit.errors import UserError
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.queries.arguments import select

IsGoal = Callable[[str | None, str | None], bool]
"""Takes the target and the package of an import."""
_Place = tuple[str, bool]
"""A file, and whether the chain has passed a `use client` file before it."""
_Hop = tuple[_Place, int]
"""An import, as its file and its position there."""


class Chains(NamedTuple):
    shortest: list[list[Import]]
    has_more: bool


def chains_between(graph: Graph, origin: str, goal: str, *, only_runtime: bool, limit: int) -> Chains:
    """`origin` and `goal` are selectors, as commands take them."""
    graph.load(where.ALL)
    start, end = select([origin], graph), select([goal], graph)
    sources = list(filter(start.has_file, graph.importers()))
    if not sources and start.selectors[0].kind == "package":
        raise UserError(f"{origin} has no source file in this project, so no chain starts there. Name it as TO.")

    starts = [path for path in sources if not end.has_file(path)] or sources
    found = list(islice(chains(graph, starts, end.has_target, only_runtime=only_runtime), limit + 1))
    graph.prepare_loads([hop for chain in found for hop in chain])
    return Chains(found[:limit], len(found) > limit)


def chains(graph: Graph, starts: Iterable[str], is_goal: IsGoal, *, only_runtime: bool) -> Iterator[list[Import]]:
    """Every shortest chain, then the longer ones that reach each file on their way by the fewest imports.

    A chain ends where it first meets the goal. Of a file's imports of one target, only the first is followed.
    """
    followed = _runtime_towards(graph, is_goal) if only_runtime else []
    arrivals: dict[_Place, list[_Hop]] = {(path, False): [] for path in sorted(starts)}
    level = list(arrivals)

    @cache
    def import_at(hop: _Hop) -> Import:
        return graph.imports([hop[0][0]], where.Condition("position = ?", hop[1:]))[0]

    while level:
        following: dict[_Place, list[_Hop]] = {}
        for batch in batches(level):
            seen = set()
            rows = defaultdict(list)
            columns = "source, position, directive, state, target, package"
            for source, *row in sorted(graph.rows(columns, {path for path, _ in batch}, *followed)):
                rows[source].append(row)
            for place, (position, directive, state, target, package) in (
                (at, it) for at in batch for it in rows[at[0]]
            ):
                has_passed = passes_client(directive, place[1]) if only_runtime else False
                if has_passed is None or (edge := (place, target or package)) in seen:
                    continue
                seen.add(edge)
                if is_goal(target, package):
                    yield from (list(map(import_at, hops)) for hops in _ways_to((place, position), arrivals))
                elif state == "file" and (target, has_passed) not in arrivals and (target, False) not in arrivals:
                    following.setdefault((target, has_passed), []).append((place, position))
        arrivals |= following
        level = sorted(following)


def _runtime_towards(graph: Graph, is_goal: IsGoal) -> list[where.Condition]:
    """The imports that load, of those that may lead to the goal. So only their files are parsed to find that out."""
    importers, last = defaultdict(list), []
    for source, target, package in graph.rows("source, target, package", where.ALL, where.MAY_LOAD):
        importers[target].append(source)
        if is_goal(target, package):
            last.append(source)
    leading_on = reachable(last, importers)
    towards = where.holds(lambda target, package: target in leading_on or is_goal(target, package))
    return [where.MAY_LOAD, towards, where.RUNTIME]


def _ways_to(last: _Hop, arrivals: dict[_Place, list[_Hop]]) -> Iterator[list[_Hop]]:
    way: list[_Hop] = []
    pending = [(0, last)]
    while pending:
        depth, hop = pending.pop()
        way[depth:] = [hop]
        if earlier := arrivals[hop[0]]:
            pending += ((depth + 1, step) for step in reversed(earlier))
        else:
            yield way[::-1]
