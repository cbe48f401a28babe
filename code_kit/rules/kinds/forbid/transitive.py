"""Finds the chains that break transitive rules. Sets of places tell which files lie on one, and only those are read."""

from collections.abc import Iterator, Set
from functools import partial

from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.places import path_at, place_imported
from code_kit.rules.kinds.chains import Chains, by_source
from code_kit.rules.kinds.forbid.ban import Ban
from code_kit.rules.kinds.forbid.rule import ForbidRule
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.violation import Violation


class ChainSearch:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._imported = scope.places_imported(where.ALL)
        self._known = scope.places(set(self._imported).union(*self._imported.values()))

    def violations(self, rule: ForbidRule) -> Iterator[Violation]:
        for ban, starts in self._bans(rule):
            reached = self._reached(starts)
            if forbidden := ban.forbidden(self._known, reached):
                yield from self._chains(ban, starts, reached, forbidden)

    def files_read(self, rule: ForbidRule) -> Iterator[str]:
        return (path_at(place) for _, starts in self._bans(rule) for place in self._reached(starts))

    def _bans(self, rule: ForbidRule) -> Iterator[tuple[Ban, Set[str]]]:
        ignore = self._scope.ignore
        for captures, selected in self._known.captured(rule.sources, rule.captures).items():
            starts = self._imported.keys() & selected
            yield Ban(rule, captures), {path for path in starts if not ignore(path)} if ignore else starts

    def _reached(self, starts: Set[str]) -> set[str]:
        """All that the files import at any remove, in whatever way."""
        reached: set[str] = set()
        level = starts
        while level:
            places = set().union(*(self._imported.get(path, ()) for path in level)) - reached
            reached |= places
            level = set(map(path_at, places))
        return reached

    def _chains(self, ban: Ban, starts: Set[str], reached: set[str], forbidden: Set[str]) -> Iterator[Violation]:
        rule, graph = ban.rule, self._scope.graph
        imports = graph.imports(self._leading_to(forbidden, {*starts, *map(path_at, reached)}), *rule.narrowing())
        if rule.document.get("typeOnly") is False:
            imports = [found for found in imports if not found.type_only]

        def is_end(found: Import) -> bool:
            return place_imported(found) in forbidden and rule.meets_conditions(found, graph)

        is_excused = partial(self._scope.exceptions.excuse, "forbid", name=rule.name)
        for found, last, chain in Chains(graph, is_end, rule.loads).links(
            sorted(starts), by_source(imports), is_excused
        ):
            end = last.target or f"the package {last.package or last.specifier}"
            what = "" if last is found else f", which leads to {end}"
            violation = ban.violation(found, what, is_end=last is found)
            yield violation._replace(chain=chain, finding=f"{rule.name} {last.source} {end}")

    def _leading_to(self, places: Set[str], files: set[str]) -> set[str]:
        """Those of the files that import one of the places at any remove."""
        importers: dict[str, list[str]] = {}
        last = []
        for path in files:
            imported = self._imported.get(path, ())
            if not places.isdisjoint(imported):
                last.append(path)
            for place in imported:
                importers.setdefault(path_at(place), []).append(path)
        return reachable(last, importers)
