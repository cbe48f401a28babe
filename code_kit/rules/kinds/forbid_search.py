"""Finds the imports that break `forbid` rules. Sets of places narrow the search, and only what is left is looked at."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.graph.re_exports import file_behind
from code_kit.index.queries.captures import Captures
from code_kit.index.queries.places import Places, leads_to, package_at, path_at, place_imported, places_imported
from code_kit.paths import parent
from code_kit.rules.kinds.barrels import arrivals, passed_on_words
from code_kit.rules.kinds.forbid_rule import ForbidRule
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.violation import Violation, violation_of


class Ban:
    """A rule as it holds for the files that give its captures the same values."""

    def __init__(self, rule: ForbidRule, captures: Captures) -> None:
        self.rule = rule
        self._captures = captures
        self._targets = tuple(selector.with_captures(captures) for selector in rule.targets)
        self._allowed = tuple(selector.with_captures(captures) for selector in rule.allowed)

    def forbidden(self, known: Places, places: Set[str]) -> Set[str]:
        found = known.among(self._targets, places)
        if found and self._allowed:
            found = found - known.among(self._allowed, found)
        # An import that leads nowhere is listed as not judged, unless the rule does not ask where it leads.
        return found - {""} if "" in found and (self._targets or self._allowed) else found

    def transparent(self, known: Places, places: Set[str]) -> Set[str]:
        """Those that are seen through if they are barrels: the rule neither judges them itself nor lets them pass."""
        places = places - known.captured(self.rule.sources, self.rule.captures).get(self._captures, set())
        if places and self._allowed:
            places = places - known.among(self._allowed, places)
        return places - known.removed(self._targets, places)

    def violation(self, found: Import, message: str, advice: str) -> Violation:
        """`message` says what the import does."""
        is_by_name = bool(found.package) and all(one.kind == "package" for one in self._targets if not one.removes)
        by_package = not found.target or (is_by_name and bool(self._targets))
        named = found._replace(package=found.package or found.specifier) if by_package else found
        message += f", against the rule {self.rule.name}: {self.rule.in_words(self._targets, self._allowed)}."
        violation = violation_of(
            self.rule, "forbid", named, message, advice, by_package=by_package, name=self.rule.name
        )
        return violation._replace(found=found)


class Search:
    def __init__(self, scope: Scope, files: where.Files) -> None:
        """`files` are at least those that a rule covers."""
        self._scope = scope
        self._graph = scope.graph
        self._graph.load(files)
        self._files = scope.files(where.LOADED)
        self._imported = places_imported(self._graph, self._files)
        self._known = scope.places(set(self._imported).union(*self._imported.values()))
        self._imported_by: dict[object, tuple[list[str], set[str]]] = {}
        self._passed_on: dict[str, list[str]] = {}
        self._behind: dict[str, set[str]] = {}

    def violations(self, rule: ForbidRule) -> Iterator[Violation]:
        for ban, sources, places in self._bans(rule):
            yield from self._violations_of(ban, sources, places)

    def barrels_read(self, rule: ForbidRule) -> Iterator[str]:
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
        for found in self._imports(sources, forbidden | barrels, _narrowing(rule, with_names=not barrels)):
            place = place_imported(found)
            if place in forbidden and rule.meets_conditions(found, graph):
                yield ban.violation(found, f"imports {found.specifier}", _advice(rule))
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
            is_forbidden = ban.forbidden(known, {place_imported(arrival)})
            return bool(is_forbidden) and ban.rule.meets_conditions(arrival, self._graph)

        def barrel_behind(arrival: Import) -> str | None:
            is_seen_through = not breaks(arrival) and ban.transparent(known, {place_imported(arrival)})
            return file_behind(arrival) if is_seen_through else None

        for arrival in filter(breaks, arrivals(self._graph, found, barrel_behind)):
            yield ban.violation(arrival, f"imports {found.specifier}{passed_on_words(arrival)}", _advice(ban.rule))


def _narrowing(rule: ForbidRule, *, with_names: bool) -> list[where.Condition]:
    """Spares making an object of each import that fails a condition. Behind a barrel, names may differ."""
    conditions = []
    if "specifier" in rule.document:
        conditions.append(where.holds(lambda specifier: rule.takes_specifier(specifier)))
    if "names" in rule.document and with_names:
        conditions.append(where.holds(lambda names: any(map(rule.takes_name, names.replace("type ", "").split(",")))))
    return conditions


def _advice(rule: ForbidRule) -> str:
    document = rule.document
    if document.get("typeOnly") is False:
        return "Use `import type`, or pass the value in."
    if "declaredIn" in document:
        return "List the package in another field of package.json, or do without it here."
    if "specifier" in document:
        return "Name the target in another way."
    if rule.allowed:
        return "Import it from a place that the rule allows, or pass it in."
    return "Move this code to where the rule allows the import, or pass it in." if rule.sources else "Do without it."
