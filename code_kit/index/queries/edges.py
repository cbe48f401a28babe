"""Which files each file imports, as paths alone. Searches run on this, and read the imports only of what they find."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Set
from functools import cached_property
from typing import Any

from code_kit.analyzer.loads import EAGER, IF_USED, LAZY, NEVER
from code_kit.batches import batches
from code_kit.index.algorithms.traversal import Targets
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import, are_types

Outgoing = dict[str, list[Import]]
"""Imports by their importer, in source order."""

_STORE_FROM_FILES = 20
_MAY_BE_TYPES = "iif(type_only OR names LIKE 'type %', names, '')"


def edges_of(graph: Graph, loads: Collection[str] | None = (EAGER, LAZY), *, with_type_only: bool = True) -> "Edges":
    """Those of the imports with one of the `loads`, or with None of all."""
    if (key := f"edges {loads and sorted(set(loads))} {with_type_only}") not in graph.shared:
        graph.shared[key] = Edges(graph, key, loads, with_type_only)
    edges: Edges = graph.shared[key]
    return edges


class Edges:
    """An edge stays in doubt until it is settled, as only a whole parse tells whether the compiler drops it."""

    def __init__(self, graph: Graph, key: str, loads: Collection[str] | None, with_type_only: bool) -> None:
        self._graph = graph
        self._loads = loads
        self._key = key
        self._paths: dict[str, str] = {}
        """So that each is stored once. Interned ones would take twice as long to read back."""
        self._conditions = [] if with_type_only else [where.Condition("NOT type_only")]
        if loads is not None:
            in_doubt = [IF_USED] if EAGER in loads or NEVER in loads else []
            self._conditions.append(where.one_of("provisional_loads", [*loads, *in_doubt]))
        self._settled = 0
        self.are_at_run_time = loads is not None and NEVER not in loads
        self.targets: Targets = {}
        self.importers: Targets = {}
        """In no order. It may hold edges that are gone."""
        self.directives: dict[str, str] = {}
        self.irregular: dict[str, None] = {}
        """The files with an import of types alone, or one that stands for several files."""
        self._eager: Targets = {}
        """Of the files whose edges are not all eager."""
        self._in_doubt: Targets = {}
        graph.load(where.ALL)
        self._restore(graph.summaries.get(self._key, lambda: self._with(where.ALL), self._fitted))

    @cached_property
    def eager(self) -> Targets:
        """Like `targets`, with the eager edges alone."""
        return self.targets | self._eager

    def settle(self, files: Collection[str], among: Callable[[str], Set[str]]) -> bool:
        """Settles the edges from each file to those that `among` gives for it. True if any edge went."""
        in_doubt = self._in_doubt
        paths = [path for path in in_doubt.keys() & files if not among(path).isdisjoint(in_doubt[path])]
        if not paths:
            return False
        old = [(self.targets.get(path), self._eager.get(path)) for path in paths]
        self._forget(paths)
        self._read(paths, where.LOADS)
        if "eager" in vars(self):
            self.eager.update((path, self._eager.get(path, self.targets.get(path, ()))) for path in paths)
        self._settled += len(paths)
        if self._settled >= _STORE_FROM_FILES:
            self._graph.summaries.made[self._key] = self._state()
        return old != [(self.targets.get(path), self._eager.get(path)) for path in paths]

    def imports(self, files: Collection[str], is_wanted: Callable[[Import], bool]) -> Outgoing:
        """Those of some files, also of packages. Each is settled, and no file is parsed for one that is not wanted."""
        return self._settled_by_file(files, list(filter(is_wanted, self._graph.imports(files, *self._conditions))))

    def imports_along(self, targets: Mapping[str, Collection[str]]) -> Outgoing:
        """Those that make up some edges."""
        imports: list[Import] = []
        for files in batches(sorted(targets)):
            into = where.one_of("target", set().union(*map(targets.__getitem__, files)))
            found = self._graph.imports(files, where.OF_A_FILE, into, *self._conditions)
            imports += (one for one in found if one.target in targets[one.source])
        return self._settled_by_file(targets, imports)

    def _settled_by_file(self, files: Collection[str], imports: list[Import]) -> Outgoing:
        outgoing: Outgoing = {path: [] for path in files}
        for found in imports if self._loads is None else self._graph.prepare_loads(imports):
            if self._loads is None or found.loads in self._loads:
                outgoing[found.source].append(found)
        return outgoing

    def _fitted(self, stored: list[Any], changed: set[str]) -> list[Any]:
        self._restore(list(map(dict, stored)))
        old = {path: self.targets.get(path, ()) for path in changed}
        self._forget(changed)
        return self._with(changed, old)

    def _with(self, files: where.Files, known: Targets | None = None) -> list[Any]:
        """Adds some files. Their `known` edges are among the importers already."""
        added = defaultdict(list)
        for source in self._read(files, "provisional_loads"):
            targets = self.targets[source]
            for target in set(targets).difference(known[source]) if known else targets:
                added[target].append(source)
        self.importers |= {target: (*self.importers.get(target, ()), *added[target]) for target in added}
        return self._state()

    def _read(self, files: where.Files, loads_column: str) -> Collection[str]:
        """Gives those that have edges."""
        columns = f"source, target, {loads_column}, directive, is_also, type_only, {_MAY_BE_TYPES}"
        found_in: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        shared = self._paths.setdefault
        for source, target, loads, directive, is_also, type_only, names in self._graph.rows(
            columns, files, where.OF_A_FILE, *self._conditions
        ):
            if self._loads is None or loads in self._loads or loads == IF_USED:
                found_in[shared(source, source)][loads].add(shared(target, target))
                if directive:
                    self.directives[source] = directive
                if is_also or (names and are_types(names, type_only)):
                    self.irregular[source] = None
        for source, by_loads in found_in.items():
            self._add(source, by_loads)
        return found_in

    def _add(self, source: str, by_loads: dict[str, set[str]]) -> None:
        targets = self.targets[source] = tuple(sorted(set().union(*by_loads.values())))
        if IF_USED in by_loads and self._loads is not None:
            in_doubt = by_loads[IF_USED]
            self._in_doubt[source] = targets if len(in_doubt) == len(targets) else tuple(in_doubt)
        if not by_loads.keys() <= {EAGER, IF_USED}:
            self._eager[source] = tuple(sorted(by_loads[EAGER] | by_loads[IF_USED]))

    def _forget(self, files: Collection[str]) -> None:
        for by_file in (self.targets, self.directives, self.irregular, self._eager, self._in_doubt):
            for path in files:
                by_file.pop(path, None)

    def _state(self) -> list[Any]:
        return [self.targets, self.importers, self.directives, self.irregular, self._eager, self._in_doubt]

    def _restore(self, state: list[Any]) -> None:
        self.targets, self.importers, self.directives, self.irregular, self._eager, self._in_doubt = state
