"""Finds each import on a chain from some files to a forbidden target, for `mustNotReach` and transitive `forbid`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from code_kit.analyzer.loads import NEVER, passes_client
from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph.model import Import
from code_kit.rules.violation import MAX_CHAIN_HOPS

if TYPE_CHECKING:
    from code_kit.index.graph.graph import Graph

ADVICE = "Cut the chain: use `import type`, split the file that needs both sides, or pass the dependency in."
Outgoing = dict[str, list[Import]]
Test = Callable[[Import], bool]


class Link(NamedTuple):
    found: Import
    last: Import
    """The import of a forbidden target that it leads to."""
    chain: Callable[[], list[Import]]
    """Finds a shortest one through it."""


_Stop = tuple[str, bool]
"""A file, and whether the chain has passed a `use client` file before it."""


class _Hop(NamedTuple):
    start: _Stop
    found: Import
    end: _Stop | None
    """None where the target is forbidden."""


def by_source(imports: Iterable[Import]) -> Outgoing:
    outgoing = defaultdict(list)
    for found in imports:
        outgoing[found.source].append(found)
    return outgoing


class Chains:
    def __init__(self, graph: "Graph", is_end: Test, loads: Collection[str] | None) -> None:
        """Each import of a chain has one of the `loads`, if they are given."""
        self._graph = graph
        self._is_end = is_end
        self._loads = loads
        self._is_at_run_time = loads is not None and NEVER not in loads

    def links(self, starts: list[str], outgoing: Outgoing, is_excused: Test) -> Iterator[Link]:
        def narrowed(hops: list[_Hop], keeps: Test) -> list[_Hop]:
            on_paths = {hop.found for hop in hops}
            kept = set(filter(keeps, on_paths))
            if len(kept) == len(on_paths):
                return hops
            sources = {found.source for found in kept}
            return self._search(starts, {path: [it for it in outgoing[path] if it in kept] for path in sources})

        hops = self._search(starts, outgoing)
        if (loads := self._loads) is not None:
            self._graph.prepare_loads([hop.found for hop in hops])
            hops = narrowed(hops, lambda found: found.loads in loads)
        # An excused import is taken out, so the imports that only led to it are excused too.
        for hop in narrowed(hops, lambda found: not is_excused(found)):
            yield Link(hop.found, self._end_of[hop.end] if hop.end else hop.found, partial(self._chain, hop))

    def _search(self, starts: list[str], outgoing: Outgoing) -> list[_Hop]:
        """Each hop on a path from a start to the first forbidden target."""
        ends: dict[_Stop, list[_Hop]] = defaultdict(list)
        incoming = defaultdict(list)

        def onwards(stop: _Stop) -> Iterator[tuple[_Stop, _Hop]]:
            imports = outgoing.get(stop[0], ())
            has_passed = passes_client(imports[0].directive, stop[1]) if imports and self._is_at_run_time else False
            if has_passed is None:
                return
            for found in imports:
                if self._is_end(found):
                    ends[stop].append(_Hop(stop, found, None))
                elif found.state == "file" and found.target:
                    hop = _Hop(stop, found, following := (found.target, has_passed))
                    incoming[following].append(hop)
                    yield following, hop

        self._way_in = walk(((path, False) for path in starts), onwards)
        leading_on = walk(ends, lambda stop: ((hop.start, hop) for hop in incoming[stop]))
        self._way_out = {stop: hop or ends[stop][0] for stop, hop in leading_on.items()}
        self._end_of: dict[_Stop, Import] = {}
        for stop, hop in self._way_out.items():
            self._end_of[stop] = self._end_of[hop.end] if hop.end else hop.found
        return [hop for stop in leading_on for hop in (*ends.get(stop, ()), *incoming[stop])]

    def _chain(self, hop: _Hop) -> list[Import]:
        chain = [hop]
        while len(chain) < MAX_CHAIN_HOPS // 2 and (earlier := self._way_in[chain[0].start]):
            chain.insert(0, earlier)
        while len(chain) < MAX_CHAIN_HOPS and chain[-1].end:
            chain.append(self._way_out[chain[-1].end])
        return [step.found for step in chain]
