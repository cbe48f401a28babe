"""Finds the chains that break transitive rules. Sets of places tell which files lie on one, and only those are read."""

from collections.abc import Iterator, Set

from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.edges import edges_of
from code_kit.index.queries.places import path_at, place_imported
from code_kit.rules.kinds.chains import Chains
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
                files = self._imported.keys() & {*starts, *map(path_at, reached)}
                last_files = {path for path in files if not forbidden.isdisjoint(self._imported[path])}
                yield from self._chains(ban, starts, last_files, forbidden)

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

    def _chains(self, ban: Ban, starts: Set[str], last_files: Set[str], forbidden: Set[str]) -> Iterator[Violation]:
        rule, graph = ban.rule, self._scope.graph

        def is_end(found: Import) -> bool:
            return place_imported(found) in forbidden and rule.meets_conditions(found, graph)

        edges = edges_of(graph, rule.loads, with_type_only=rule.document.get("typeOnly") is not False)
        chains = Chains(self._scope, ("forbid", rule.name), edges, is_end, is_partial=bool(rule.captures))
        for found, last, chain in chains.links(starts, dict.fromkeys(last_files, ())):
            end = last.target or f"the package {last.package or last.specifier}"
            what = "" if last is found else f", which leads to {end}"
            violation = ban.violation(found, what, is_end=last is found)
            yield violation._replace(chain=chain, finding=f"{rule.name} {last.source} {end}")
