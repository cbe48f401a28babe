"""Finds each import on a chain from some files to a forbidden target, for `mustNotReach` and transitive `forbid`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from functools import cache, partial
from typing import NamedTuple

from code_kit.analyzer.loads import passes_client
from code_kit.index.algorithms.traversal import Targets, between
from code_kit.index.algorithms.ways import Ways
from code_kit.index.graph.model import Import
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.known import RuleKey
from code_kit.rules.violation import MAX_CHAIN_HOPS
lazy from code_kit.index.queries.edges import Edges, Outgoing

_ON_CLIENT = "//"
"""The search goes by *stops*: a file's path, with this at its end once the chain has passed a `use client` file."""


class Link(NamedTuple):
    found: Import
    last: Import
    """The import of a forbidden target that it leads to."""
    chain: Callable[[], list[Import]]
    """Finds a shortest one through it."""


class Chains:
    """Those of one rule. A chain ends at its first forbidden target."""

    def __init__(
        self, scope: Scope, rule: RuleKey, edges: Edges, is_end: Callable[[Import], bool], *, is_partial: bool = False
    ) -> None:
        """It `is_partial` if the rule has other chains too, which may pass the same files."""
        self._scope = scope
        self._rule = rule
        self._edges = edges
        self._is_end = is_end
        self._is_partial = is_partial
        self._ways = Ways([], list, bool)
        self._read: Outgoing = {}
        """The imports that may lie on a chain, of the files that had to be read."""
        self._ends: Outgoing = {}
        self._own_targets: Targets = {}
        """For the files whose edges do not all lead on."""
        self._first_along: dict[tuple[str, str | None], Import] = {}
        self._imports_to, self._imports_from = cache(self._last_imports_to), cache(self._first_imports_from)

    def links(self, starts: Set[str], last_files: Mapping[str, Collection[str]]) -> Iterator[Link]:
        """`last_files` are at least those with an import that ends a chain, each with targets that always end one."""
        edges, scope = self._edges, self._scope
        forbidden = set().union(*last_files.values())
        files = between(starts, last_files, edges.targets, edges.importers, avoiding=forbidden)
        if not files or (scope.only is not None and scope.only.isdisjoint(files)):
            return
        self._take(edges.imports(last_files.keys() & files, lambda found: found.target in files or self._is_end(found)))
        files = self._search(starts, files)
        if edges.settle(files, lambda _path: files):
            files = self._search(starts, files)
        # An excused import is taken out, so the imports that only led to it are excused too.
        is_excused = partial(scope.exceptions.excuse, self._rule[0], name=self._rule[1])
        suspects = self._imports(scope.exceptions.importers(*self._rule, files), files)
        if excused := {found for path in suspects for found, _, _ in self._hops(path) if is_excused(found)}:
            self._take({path: [found for found in suspects[path] if found not in excused] for path in suspects})
            files = self._search(starts, files)
        yield from self._links(files)

    def _imports(self, paths: Collection[str], files: set[str]) -> Outgoing:
        """At least those that end a chain or lead to one of the files."""
        unread = set(paths).difference(self._read)
        self._read |= self._edges.imports_along(
            {path: files.intersection(self._edges.targets[path]) for path in unread}
        )
        return {path: self._read[path] for path in paths}

    def _take(self, outgoing: Outgoing) -> None:
        """Goes by these imports instead of the files' edges."""
        self._read |= outgoing
        for path, imports in outgoing.items():
            self._ends[path] = ends = list(filter(self._is_end, imports))
            onward = {found.target or "" for found in imports if found.state == "file" and found not in ends}
            self._own_targets[path] = tuple(sorted(onward))

    def _search(self, starts: Set[str], files: set[str]) -> set[str]:
        """Gives those of the files that lie on a chain."""
        edges = self._edges

        def is_on_client(stop: str) -> bool | None:
            path = _path(stop)
            directive = ends[0].directive if (ends := self._ends.get(path)) else edges.directives.get(path, "")
            return passes_client(directive, path != stop) if edges.are_at_run_time else False

        def onward(stop: str) -> list[str]:
            path, on_client = _path(stop), is_on_client(stop)
            targets = list(filter(files.__contains__, self._own_targets.get(path, edges.targets.get(path, ()))))
            return [] if on_client is None else [target + _ON_CLIENT for target in targets] if on_client else targets

        def is_end(stop: str) -> bool:
            return bool(self._ends.get(_path(stop))) and is_on_client(stop) is not None

        self._ways = Ways(sorted(files & starts), onward, is_end)
        return set(map(_path, self._ways.after))

    def _stops(self, path: str) -> list[str]:
        return [stop for stop in (path, path + _ON_CLIENT) if stop in self._ways.after]

    def _hops(self, path: str) -> Iterator[tuple[Import, str, str | None]]:
        """The imports of a file that was read and that lie on a chain, each with the stops before and after it."""
        ends = self._ends.get(path, ())
        for stop in self._stops(path):
            yield from ((found, stop, None) for found in ends)
            following = {_path(one): one for one in self._ways.following(stop)}
            onward = (found for found in self._read[path] if found.target in following and found.state == "file")
            yield from ((found, stop, following[found.target or ""]) for found in onward if found not in ends)

    def _links(self, files: set[str]) -> Iterator[Link]:
        ways = self._ways

        def targets_of(path: str) -> tuple[str, ...] | None:
            is_irregular = path in self._own_targets or path in self._edges.irregular or path + _ON_CLIENT in ways.after
            return None if is_irregular or self._is_partial else tuple(ways.following(path))

        def firsts(paths: set[str]) -> Iterable[str]:
            by_end: dict[str, str] = {}
            for path in sorted(paths):
                for stop in ways.following(path):
                    by_end.setdefault(ways.end_of[stop], path)
            return by_end.values()

        listed = self._scope.leave_out_known(self._rule, files, targets_of, firsts)
        # They are read now, as a chain may be asked for when the graph is closed.
        self._imports(set(map(_path, ways.through(stop for path in listed for stop in self._stops(path)))), files)
        for path in sorted(listed):
            for found, stop, following in self._hops(path):
                last = self._ends[_path(ways.end_of[following])][0] if following else found
                yield Link(found, last, partial(self._chain, found, stop, following))

    def _chain(self, found: Import, stop: str, following: str | None) -> list[Import]:
        return [*self._imports_to(stop), found, *self._imports_from(following)][:MAX_CHAIN_HOPS]

    def _last_imports_to(self, stop: str) -> list[Import]:
        imports: list[Import] = []
        while len(imports) < MAX_CHAIN_HOPS // 2 - 1 and (earlier := self._ways.before[stop]):
            imports.append(self._import_between(earlier, stop))
            stop = earlier
        return imports[::-1]

    def _first_imports_from(self, stop: str | None) -> list[Import]:
        imports: list[Import] = []
        while len(imports) < MAX_CHAIN_HOPS and stop:
            imports.append(self._import_between(stop, self._ways.after[stop]))
            stop = self._ways.after[stop]
        return imports

    def _import_between(self, stop: str, following: str | None) -> Import:
        if (stop, following) not in self._first_along:
            for found, before, after in self._hops(_path(stop)):
                self._first_along.setdefault((before, after), found)
        return self._first_along[stop, following]


def _path(stop: str) -> str:
    return stop.removesuffix(_ON_CLIENT)
