"""Which files each file imports, as paths alone. Searches run on this, and read the imports only of what they find."""

from collections import defaultdict
from collections.abc import Callable, Collection, Set
from functools import cached_property
from sys import intern
from typing import TYPE_CHECKING, Any

from code_kit.analyzer.loads import EAGER, IF_USED, NEVER
from code_kit.index.algorithms.traversal import Targets
from code_kit.index.graph import where
from code_kit.index.graph.model import Import, are_types

if TYPE_CHECKING:
    from code_kit.index.graph.graph import Graph

Outgoing = dict[str, list[Import]]
"""Imports by their importer, in source order."""

_STORE_FROM_FILES = 20
_MAY_BE_TYPES = "iif(type_only OR names LIKE 'type %', names, '')"


class Edges:
    """An edge stays in doubt until it is settled, as only a whole parse tells whether the compiler drops it."""

    def __init__(self, graph: "Graph", loads: Collection[str] | None, *, with_type_only: bool = True) -> None:
        """It has the imports with one of the `loads`, if they are given."""
        self._graph = graph
        self._loads = loads
        self._key = f"edges {loads and sorted(loads)} {with_type_only}"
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
        imports = list(filter(is_wanted, self._graph.imports(files, *self._conditions)))
        if self._loads is not None:
            imports = [found for found in self._graph.prepare_loads(imports) if found.loads in self._loads]
        return by_node(imports, str)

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
        loads_by_target: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for source, target, loads, directive, is_also, type_only, names in self._graph.rows(
            columns, files, where.OF_A_FILE, *self._conditions
        ):
            if self._loads is None or loads in self._loads or loads == IF_USED:
                loads_by_target[source][loads].add(intern(target))  # Each path is then stored once.
                if directive:
                    self.directives[source] = directive
                if is_also or (names and are_types(names, type_only)):
                    self.irregular[source] = None
        for source, by_loads in loads_by_target.items():
            self._add(intern(source), by_loads)
        return list(map(intern, loads_by_target))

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


def by_node(imports: Collection[Import], node_of: Callable[[str], str]) -> Outgoing:
    outgoing = defaultdict(list)
    for found in imports:
        outgoing[node_of(found.source)].append(found)
    return outgoing
