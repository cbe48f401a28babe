"""Finds the imports that break `forbid` rules. Sets of places narrow the search, and only what is left is looked at."""

from collections.abc import Iterator, Set

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.batches import batches
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.places import leads_to, package_at, path_at, place_imported
from code_kit.paths import parent
from code_kit.rules.kinds.forbid.ban import Ban
from code_kit.rules.kinds.forbid.barrels import BehindBarrels, PassedOn
from code_kit.rules.kinds.forbid.rule import UNLISTED, ForbidRule, owner_of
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
        self._passed_on = PassedOn(scope.graph)

    def violations(self, rule: ForbidRule) -> Iterator[Violation]:
        for ban, sources, places in self._bans(rule):
            yield from self._violations_of(ban, sources, places)

    def files_read(self, rule: ForbidRule) -> Iterator[str]:
        """The files that the rule would see through, whether or not they are known to pass anything on."""
        for ban, _, places in self._bans(rule):
            yield from map(path_at, self._behind_barrels(ban, places).places)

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
        behind = self._behind_barrels(ban, places)
        barrels = behind.leaking
        if not forbidden and not barrels:
            return
        imports = self._imports(sources, forbidden | barrels, rule.narrowing(with_names=not barrels))
        for found in graph.prepare_loads(imports) if rule.loads and not barrels else imports:
            place = place_imported(found)
            is_declaration = found.is_also and (found.target or "").endswith(DECLARATIONS)
            if is_declaration and ban.spares(self._scope.places(found.also), found.also[0]):
                continue  # It only describes the file that the import loads.
            if place in forbidden and rule.meets_conditions(found, graph) and rule.follows(found):
                yield ban.violation(found, "")
            elif place in barrels:
                yield from behind.violations(found)

    def _imports(self, sources: list[str], places: Set[str], conditions: list[where.Condition]) -> list[Import]:
        suspects = [source for source in sources if not places.isdisjoint(self._imported[source])]
        imports: list[Import] = []
        for files in batches(sorted(suspects)):  # Each statement gets only its own places, or the time is quadratic.
            imported = places & set().union(*map(self._imported.__getitem__, files))
            imports += self._graph.imports(files, *conditions, leads_to(imported))
        return imports

    def _declared(self, rule: ForbidRule, places: Set[str], sources: list[str]) -> set[str]:
        """At least the packages that meet `declaredIn` for any of the importers."""
        if UNLISTED in rule.declared_in:
            return set(filter(package_at, places))
        owners = {owner_of(self._graph, folder) for folder in set(map(parent, sources))}
        imported = set(map(package_at, places))
        listed = ((owner, name) for owner in owners if owner for name in imported.intersection(owner.dependencies))
        names = {name for owner, name in listed if rule.is_declared_so(owner, name)}
        return {place for place in places if package_at(place) in names}

    def _behind_barrels(self, ban: Ban, places: Set[str]) -> BehindBarrels:
        barrels = ban.transparent(self._known, places) if ban.rule.sees_through_barrels else set()
        return BehindBarrels(self._scope, ban, barrels, self._passed_on)
