"""Finds what a ban forbids behind the barrels that its files import."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property, lru_cache

from code_kit.analyzer.loads import NEVER
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.graph.re_exports import file_behind
from code_kit.index.queries.places import path_at, place_imported
from code_kit.rules.kinds.barrels import arrivals, passed_on_words
from code_kit.rules.kinds.forbid.ban import Ban
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.violation import Violation


class PassedOn:
    """The places that each place may pass on. It loads files as they are asked for, and all bans share it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._from: dict[str, list[str]] = {}
        self.into: dict[str, list[str]] = defaultdict(list)
        self.behind = lru_cache(maxsize=16)(self._behind)  # Most bans see through the same barrels.

    def _behind(self, barrels: Set[str]) -> set[str]:
        """At any remove."""
        found: set[str] = set()
        level = barrels
        while level:
            if unknown := level - self._from.keys():
                self._load(unknown)
            level = set().union(*map(self._from.__getitem__, level)) - found
            found |= level
        return found

    def _load(self, places: Set[str]) -> None:
        paths = {place: path_at(place) for place in places}
        by_path: dict[str, list[str]] = defaultdict(list)
        for found in self._graph.re_exports.passed_on(list(set(paths.values()) - {""})):
            by_path[found.source].append(place_imported(found))
        for place, path in paths.items():
            self._from[place] = by_path.get(path, [])
            for inner in self._from[place]:
                self.into[inner].append(place)


class BehindBarrels:
    def __init__(self, scope: Scope, ban: Ban, barrels: Set[str], passed_on: PassedOn) -> None:
        """`barrels` are the imported places that the ban sees through."""
        self._graph = scope.graph
        self._ban = ban
        behind = passed_on.behind(frozenset(barrels))
        known = scope.places(behind)
        self._forbidden = ban.forbidden(known, behind)
        self._known, self._barrels, self._behind = known, barrels, behind
        self.leaking = barrels & reachable(self._forbidden, passed_on.into)
        """Those behind which there is anything forbidden. Only for these are exports read."""

    @property
    def places(self) -> Set[str]:
        return self._barrels | self._transparent

    @cached_property
    def _transparent(self) -> Set[str]:
        return self._ban.transparent(self._known, self._behind)

    def violations(self, found: Import) -> Iterator[Violation]:
        for arrival in filter(self._breaks, arrivals(self._graph, found, self._barrel_behind)):
            yield self._ban.violation(arrival, passed_on_words(arrival))

    def _breaks(self, arrival: Import) -> bool:
        loaded = arrival._replace(provisional_loads=NEVER) if arrival.type_only else arrival
        rule, is_forbidden = self._ban.rule, place_imported(arrival) in self._forbidden
        return is_forbidden and rule.meets_conditions(arrival, self._graph) and rule.follows(loaded)

    def _barrel_behind(self, arrival: Import) -> str | None:
        is_seen_through = place_imported(arrival) in self._transparent and not self._breaks(arrival)
        return file_behind(arrival) if is_seen_through else None
