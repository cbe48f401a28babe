"""Which files each file imports, as paths alone. Searches run on this, and read the imports only of what they find."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Set
from typing import Any, NamedTuple

from code_kit.analyzer.loads import EAGER, IF_USED, LAZY, NEVER
from code_kit.batches import batches
from code_kit.index.algorithms.traversal import Neighbours, Targets
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import, are_types
from code_kit.index.queries.followed import EVERY_WAY, Followed

Outgoing = dict[str, list[Import]]
"""Imports by their importer, in source order."""

_STORE_FROM_FILES = 20
_MAY_BE_TYPES = "iif(type_only OR names LIKE 'type %', names, '')"


def edges_of(graph: Graph, loads: Collection[str] | None = (EAGER, LAZY), *, with_type_only: bool = True) -> Edges:
    """Those of the imports with one of the `loads`, or with None of all."""
    if (key := f"edges {loads and sorted(set(loads))} {with_type_only}") not in graph.shared:
        graph.shared[key] = Edges(graph, key, loads, with_type_only)
    edges: Edges = graph.shared[key]
    return edges


class _Tables(NamedTuple):
    """What the index keeps. Each has only the files of which there is something to say."""

    importers: Targets
    """In no order. It may hold edges that are gone."""
    targets: Targets
    eager: Targets
    """Where they are not all of its targets."""
    in_doubt: Targets
    directives: dict[str, str]
    irregular: dict[str, None]
    """The files with an import of types alone, or one that stands for several files."""


class Edges:
    """An edge stays in doubt until it is settled, as only a whole parse tells whether the compiler drops it."""

    def __init__(self, graph: Graph, key: str, loads: Collection[str] | None, with_type_only: bool) -> None:
        self._graph = graph
        self._key = key
        self._loads = loads
        self._conditions = Followed.of(EVERY_WAY if loads is None else loads, with_type_only=with_type_only).written()
        self._settled = 0
        self._paths: dict[str, str] = {}
        """So that each is stored once. Interned ones would take twice as long to read back."""
        graph.load(where.ALL)
        self._tables = tables = _Tables(*graph.summaries.get(key, self._made, self._fitted))
        self.importers, self.targets = tables.importers, tables.targets
        self.directives, self.irregular = tables.directives, tables.irregular
        self.eager = tables.targets | tables.eager
        """Like `targets`, with the eager edges alone."""
        self.are_at_run_time = loads is not None and NEVER not in loads

    def settle(self, files: Collection[str], among: Callable[[str], Set[str]]) -> bool:
        """Settles the edges from each file to those that `among` gives for it. True if any edge went."""
        tables = self._tables
        paths = [path for path in tables.in_doubt.keys() & files if not among(path).isdisjoint(tables.in_doubt[path])]
        if not paths:
            return False
        old = [(self.targets[path], self.eager[path]) for path in paths]
        self._read(tables, paths, where.LOADS)
        self.eager.update((path, tables.eager.get(path, self.targets.get(path, ()))) for path in paths)
        self._settled += len(paths)
        if self._settled >= _STORE_FROM_FILES:
            self._graph.summaries.made[self._key] = tuple(tables)
        return old != [(self.targets.get(path), self.eager[path]) for path in paths]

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

    def _made(self) -> tuple[Any, ...]:
        tables = _Tables({}, {}, {}, {}, {}, {})
        self._read(tables, where.ALL, "provisional_loads")
        _add_importers(tables, tables.targets)
        return tuple(tables)

    def _fitted(self, stored: tuple[Any, ...], changed: set[str]) -> tuple[Any, ...]:
        old, tables = _Tables(*stored).targets, _Tables(*map(dict.copy, stored))
        self._read(tables, changed, "provisional_loads")
        _add_importers(tables, {path: set(tables.targets.get(path, ())) - set(old.get(path, ())) for path in changed})
        return tuple(tables)

    def _read(self, tables: _Tables, files: where.Files, loads_column: str) -> None:
        """Replaces all that is known of some files, but for what they are the importers of."""
        for path in () if isinstance(files, where.Condition) else files:
            for table in tables[1:]:
                table.pop(path, None)
        columns = f"source, target, {loads_column}, directive, is_also, type_only, {_MAY_BE_TYPES}"
        rows = self._graph.rows(columns, files, where.OF_A_FILE, *self._conditions)
        found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        shared = self._paths.setdefault
        for source, target, loads, directive, is_also, type_only, names in rows:
            if self._loads is None or loads in self._loads or loads == IF_USED:
                found[shared(source, source)][loads].add(shared(target, target))
                if directive:
                    tables.directives[source] = directive
                if is_also or (names and are_types(names, type_only)):
                    tables.irregular[source] = None
        for source, by_loads in found.items():
            targets = tables.targets[source] = tuple(sorted(set().union(*by_loads.values())))
            if self._loads is not None and (in_doubt := by_loads.get(IF_USED)):
                tables.in_doubt[source] = targets if len(in_doubt) == len(targets) else tuple(in_doubt)
            if not by_loads.keys() <= {EAGER, IF_USED}:
                tables.eager[source] = tuple(sorted(by_loads[EAGER] | by_loads[IF_USED]))


def _add_importers(tables: _Tables, targets: Neighbours) -> None:
    added = defaultdict(list)
    for source in targets:
        for target in targets[source]:
            added[target].append(source)
    tables.importers.update({target: (*tables.importers.get(target, ()), *added[target]) for target in added})
