"""Finds the imports that break `forbid` rules. Sets of places narrow the search, and only what is left is looked at."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from code_kit.analyzer.loads import NEVER
from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.graph.re_exports import file_behind
from code_kit.index.queries.places import leads_to, package_at, path_at, place_imported, places_imported
from code_kit.paths import parent
from code_kit.rules.kinds.barrels import arrivals, passed_on_words
from code_kit.rules.kinds.forbid.ban import Ban
from code_kit.rules.kinds.forbid.rule import ForbidRule
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.violation import Violation


class ImportSearch:
    def __init__(self, scope: Scope, files: where.Files) -> None:
        """`files` are at least those that a rule covers."""
        self._scope = scope
        self._graph = scope.graph
        self._imported = scope.places_imported(files)
        self._known = scope.places(set(self._imported).union(*self._imported.values()))
        self._imported_by: dict[object, tuple[list[str], set[str]]] = {}
        self._passed_on: dict[str, list[str]] = {}
        self._behind: dict[str, set[str]] = {}

    def violations(self, rule: ForbidRule) -> Iterator[Violation]:
        for ban, sources, places in self._bans(rule):
            yield from self._violations_of(ban, sources, places)

    def files_read(self, rule: ForbidRule) -> Iterator[str]:
        """The files that the rule would see through, whether or not they are known to pass anything on."""
        for ban, _, places in self._bans(rule) if rule.sees_through_barrels else ():
            barrels = ban.transparent(self._known, places)
            behind = self._all_behind(barrels)
            yield from map(path_at, barrels | ban.transparent(self._scope.places(behind), behind))

    def _bans(self, rule: ForbidRule) -> Iterator[tuple[Ban, list[str], set[str]]]:
        """Each with its files, and all that those import."""
        for captures, selected in self._known.captured(rule.sources, rule.captures).items():
            if (key := (rule.sources, captures)) not in self._imported_by:
                sources = list(self._imported.keys() & selected)
                self._imported_by[key] = sources, set().union(*map(self._imported.__getitem__, sources))
            sources, places = self._imported_by[key]
            if places:
                yield Ban(rule, captures), sources, places

    def _violations_of(self, ban: Ban, sources: list[str], places: set[str]) -> Iterator[Violation]:
        rule, graph = ban.rule, self._graph
        forbidden = ban.forbidden(self._known, places)
        if "declaredIn" in rule.document:
            forbidden = self._declared(rule, forbidden, sources)
        barrels = self._leaking_barrels(ban, places) if rule.sees_through_barrels else set()
        imports = self._imports(sources, forbidden | barrels, rule.narrowing(with_names=not barrels))
        for found in graph.prepare_loads(imports) if rule.loads and not barrels else imports:
            place = place_imported(found)
            if place in forbidden and rule.meets_conditions(found, graph) and rule.follows(found):
                yield ban.violation(found, "")
            elif place in barrels:
                yield from self._through_barrel(ban, found)

    def _imports(self, sources: list[str], places: Set[str], conditions: list[where.Condition]) -> list[Import]:
        suspects = [source for source in sources if not places.isdisjoint(self._imported[source])] if places else []
        return self._graph.imports(suspects, *conditions, leads_to(places)) if suspects else []

    def _declared(self, rule: ForbidRule, places: Set[str], sources: list[str]) -> set[str]:
        """The packages that meet `declaredIn` for any of the importers."""
        folders = [parent(min(paths)) for paths in self._known.packages.values() if not paths.isdisjoint(sources)]
        packages = [(place, name) for place in places if (name := package_at(place))]
        return {place for place, name in packages if any(rule.is_declared_so(self._graph, at, name) for at in folders)}

    def _leaking_barrels(self, ban: Ban, places: Set[str]) -> set[str]:
        """The imported barrels behind which there is anything forbidden. Only for these are exports read."""
        barrels = ban.transparent(self._known, places if self._barrels is None else places & self._barrels)
        behind = self._all_behind(barrels)
        leaks = ban.forbidden(self._scope.places(behind), behind) if behind else set()
        return {barrel for barrel in barrels if not leaks.isdisjoint(self._behind[barrel])} if leaks else set()

    @cached_property
    def _barrels(self) -> set[str] | None:
        """In a whole tree, the places that pass something on."""
        if self._scope.only is not None:
            return None
        loaded = places_imported(self._graph, where.LOADED, where.PASSED_ON)
        self._passed_on |= {source: loaded.get(source, []) for source in self._imported}
        return {place for place in self._known.all if self._passed_on.get(path_at(place), True)}

    def _all_behind(self, barrels: Set[str]) -> set[str]:
        unknown = barrels - self._behind.keys()
        level = set(map(path_at, unknown))
        seen: set[str] = set()
        while level := level - seen:
            seen |= level
            if missing := level - self._passed_on.keys():
                found = places_imported(self._graph, missing, where.PASSED_ON)
                self._passed_on |= {path: found.get(path, []) for path in missing}
            level = {path_at(place) for path in level for place in self._passed_on[path]}
        for barrel in unknown:
            self._behind[barrel] = set(walk(self._passed_on[path_at(barrel)], self._steps))
        return set().union(*(self._behind[barrel] for barrel in barrels))

    def _steps(self, place: str) -> Iterable[tuple[str, None]]:
        return ((inner, None) for inner in self._passed_on[path_at(place)])

    def _through_barrel(self, ban: Ban, found: Import) -> Iterator[Violation]:
        known = self._scope.places(self._behind[place_imported(found)])

        def breaks(arrival: Import) -> bool:
            if not ban.forbidden(known, {place_imported(arrival)}):
                return False
            loaded = arrival._replace(provisional_loads=NEVER) if arrival.type_only else arrival
            return ban.rule.meets_conditions(arrival, self._graph) and ban.rule.follows(loaded)

        def barrel_behind(arrival: Import) -> str | None:
            is_seen_through = not breaks(arrival) and ban.transparent(known, {place_imported(arrival)})
            return file_behind(arrival) if is_seen_through else None

        for arrival in filter(breaks, arrivals(self._graph, found, barrel_behind)):
            yield ban.violation(arrival, passed_on_words(arrival))
