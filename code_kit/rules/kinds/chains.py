"""Finds each import on a chain from some files to a forbidden target, for `mustNotReach` and transitive `forbid`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from code_kit.analyzer.loads import passes_client
from code_kit.index.algorithms.traversal import Targets, between, walk
from code_kit.index.graph.model import Import
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.known import RuleKey
from code_kit.rules.violation import MAX_CHAIN_HOPS

if TYPE_CHECKING:
    from code_kit.index.queries.edges import Edges, Outgoing

ADVICE = "Cut the chain: use `import type`, split the file that needs both sides, or pass the dependency in."

_ON_CLIENT = "//"
"""A *stop* is a file's path, with this at its end if the chain has passed a `use client` file before."""


class Link(NamedTuple):
    found: Import
    last: Import
    """The import of a forbidden target that it leads to."""
    chain: Callable[[], list[Import]]
    """Finds a shortest one through it."""


class Chains:
    """Those of one rule. A chain ends at its first forbidden target."""

    def __init__(self, scope: Scope, rule: RuleKey, edges: "Edges", is_end: Callable[[Import], bool]) -> None:
        self._scope = scope
        self._rule = rule
        self._edges = edges
        self._is_end = is_end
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
        self._starts = sorted(files & starts)
        self._take(edges.imports(last_files.keys() & files, lambda found: found.target in files or self._is_end(found)))
        files = self._search(files)
        if edges.settle(files, lambda _path: files):
            files = self._search(files)
        # An excused import is taken out, so the imports that only led to it are excused too.
        is_excused = partial(scope.exceptions.excuse, self._rule[0], name=self._rule[1])
        suspects = self._imports(scope.exceptions.importers(*self._rule, files), files)
        if excused := {found for path in suspects for found, _, _ in self._hops(path) if is_excused(found)}:
            self._take({path: [found for found in suspects[path] if found not in excused] for path in suspects})
            files = self._search(files)
        yield from self._links(files)

    def _imports(self, paths: Collection[str], files: set[str]) -> "Outgoing":
        """At least those that end a chain or lead to one of the files."""
        unread = set(paths).difference(self._read)
        self._read |= self._edges.imports_along(
            {path: files.intersection(self._edges.targets[path]) for path in unread}
        )
        return {path: self._read[path] for path in paths}

    def _take(self, outgoing: "Outgoing") -> None:
        """Goes by these imports instead of the files' edges."""
        self._read |= outgoing
        for path, imports in outgoing.items():
            self._ends[path] = ends = list(filter(self._is_end, imports))
            onward = {found.target or "" for found in imports if found.state == "file" and found not in ends}
            self._own_targets[path] = tuple(sorted(onward))

    def _search(self, files: Set[str]) -> set[str]:
        """Finds the shortest ways from a start to each stop, and from each to an end. Gives the files on them."""
        targets, own_targets, directives = self._edges.targets, self._own_targets, self._edges.directives
        self._way_in: dict[str, str | None] = dict.fromkeys(self._starts)
        self._onward: dict[str, list[str]] = {}
        before = defaultdict(list)
        for stop in (queue := list(self._starts)):
            path = _path(stop)
            directive = ends[0].directive if (ends := self._ends.get(path)) else directives.get(path, "")
            is_on_client = passes_client(directive, path != stop) if self._edges.are_at_run_time else False
            if is_on_client is None:
                continue
            onward = list(filter(files.__contains__, own_targets.get(path, targets.get(path, ()))))
            self._onward[stop] = onward = [target + _ON_CLIENT for target in onward] if is_on_client else onward
            for following in onward:
                before[following].append(stop)
                if following not in self._way_in:
                    self._way_in[following] = stop
                    queue.append(following)
        self._end_of = {stop: ends[0] for stop in self._onward if (ends := self._ends.get(_path(stop)))}
        self._way_out: dict[str, str | None] = dict.fromkeys(self._end_of)
        for stop in (queue := list(self._end_of)):
            for earlier in before[stop]:
                if earlier not in self._way_out:
                    self._way_out[earlier], self._end_of[earlier] = stop, self._end_of[stop]
                    queue.append(earlier)
        return set(map(_path, self._way_out))

    def _steps(self, path: str) -> Iterator[tuple[str, str]]:
        """Each stop of a file that lies on a chain, with each stop that follows it there."""
        for stop in (path, path + _ON_CLIENT):
            if stop in self._way_out:
                yield from ((stop, following) for following in self._onward[stop] if following in self._way_out)

    def _hops(self, path: str) -> Iterator[tuple[Import, str, str | None]]:
        """The imports of a file that was read and that lie on a chain, each with the stops before and after it."""
        ends = self._ends.get(path, ())
        for stop in filter(self._way_out.__contains__, (path, path + _ON_CLIENT)):
            yield from ((found, stop, None) for found in ends)
            following = {_path(one): one for one in self._onward[stop] if one in self._way_out}
            onward = (found for found in self._read[path] if found.target in following and found.state == "file")
            yield from ((found, stop, following[found.target or ""]) for found in onward if found not in ends)

    def _links(self, files: set[str]) -> Iterator[Link]:
        def targets_of(path: str) -> tuple[str, ...] | None:
            if path in self._own_targets or path in self._edges.irregular or path + _ON_CLIENT in self._way_out:
                return None
            return tuple(filter(self._way_out.__contains__, self._onward[path])) or None

        def firsts(paths: set[str]) -> Iterable[str]:
            steps = ((path, stop) for path in sorted(paths, reverse=True) for stop in self._onward[path])
            return {id(self._end_of[stop]): path for path, stop in steps if stop in self._way_out}.values()

        listed = self._scope.to_list(self._rule, files, targets_of, firsts)
        steps = [step for path in listed for step in self._steps(path)]
        stops = [stop for path in listed for stop in (path, path + _ON_CLIENT) if stop in self._way_out]
        # A chain may be asked for when the graph is closed.
        shown = [*_along(stops, self._way_in), *_along((following for _, following in steps), self._way_out)]
        self._imports(set(map(_path, shown)), files)
        for path in sorted(listed):
            for found, stop, following in self._hops(path):
                last = self._end_of[following] if following else found
                yield Link(found, last, partial(self._chain, found, stop, following))

    def _chain(self, found: Import, stop: str, following: str | None) -> list[Import]:
        return [*self._imports_to(stop), found, *self._imports_from(following)][:MAX_CHAIN_HOPS]

    def _last_imports_to(self, stop: str) -> list[Import]:
        imports: list[Import] = []
        while len(imports) < MAX_CHAIN_HOPS // 2 - 1 and (earlier := self._way_in[stop]):
            imports.append(self._import_between(earlier, stop))
            stop = earlier
        return imports[::-1]

    def _first_imports_from(self, stop: str | None) -> list[Import]:
        imports: list[Import] = []
        while len(imports) < MAX_CHAIN_HOPS and stop:
            imports.append(self._import_between(stop, stop := self._way_out[stop]))
        return imports

    def _import_between(self, stop: str, following: str | None) -> Import:
        if (stop, following) not in self._first_along:
            for found, before, after in self._hops(_path(stop)):
                self._first_along.setdefault((before, after), found)
        return self._first_along[stop, following]


def _path(stop: str) -> str:
    return stop.removesuffix(_ON_CLIENT)


def _along(stops: Iterable[str], way: dict[str, str | None]) -> Collection[str]:
    return walk(stops, lambda stop: [(next_stop, None)] if (next_stop := way[stop]) else [])
