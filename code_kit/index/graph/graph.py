"""The import graph of one snapshot, as SQL tables.

The tables `files`, `imports` and `problems` are views. They show a stored graph, less the files that differ in this
snapshot, plus the rows made afresh for those. So a query never writes to the index, and never waits for it.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from code_kit.analyzer.extraction.extract import Extraction, extract, failed
from code_kit.analyzer.languages import SOURCES, dialect_of
from code_kit.index.graph.linker import Linker, Row
from code_kit.index.graph.settings import Settings
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.store import database as store

if TYPE_CHECKING:
    from code_kit.analyzer.extraction.exports import Exports

_BATCH = 500
_NULLABLE = ("layer", "source_layer", "target", "package", "reason", "target_layer")
_ROWS = {
    table: ", ".join("nullif(?, 0)" if column in _NULLABLE else "?" for column in columns.split(", "))
    for table, (columns, _) in store.GRAPH_TABLES.items()
}


class Import(NamedTuple):
    source: str
    line: int
    specifier: str
    kind: str
    type_only: bool
    names: str
    """Joined by commas, with `type ` before each type; `*` for the whole module."""
    runtime: bool
    state: str
    """`file`, `package`, `builtin` or `unresolved`."""
    target: str | None
    """The file, or the file that an unresolved import would be."""
    package: str | None
    """The name of an outside or workspace package, or of a builtin."""
    reason: str | None
    """Why it is unresolved, or why a package may really be an alias."""
    source_layer: str | None
    target_layer: str | None


class Graph:
    """Holds only the files that were loaded, and keeps nothing. `IndexedGraph` adds the index."""

    def __init__(
        self, snapshot: Snapshot, settings: Settings, db: sqlite3.Connection | None = None, stored: int = 0
    ) -> None:
        self.snapshot = snapshot
        self.project = snapshot.project
        self.settings = settings
        self.db = db or store.connect(None)
        self._exports: dict[str, Exports] = {}
        self.db.execute("CREATE TEMP TABLE replaced (source PRIMARY KEY) WITHOUT ROWID")
        for table, (columns, key) in store.GRAPH_TABLES.items():
            self.db.execute(f"CREATE TEMP TABLE fresh_{table} ({columns}, PRIMARY KEY ({key})) WITHOUT ROWID")
            # SQLite tests a correlated subquery last, on the few rows that a query leaves.
            kept = f"SELECT {columns} FROM stored_{table} AS kept WHERE graph = {stored} AND NOT EXISTS "
            kept += "(SELECT 1 FROM replaced WHERE replaced.source = kept.source) UNION ALL "
            self.db.execute(f"CREATE TEMP VIEW {table} AS {kept if stored else ''} SELECT * FROM fresh_{table}")

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.snapshot, self.settings)

    def load(self, paths: Iterable[str]) -> int:
        """Makes sure that the tables hold these files, as far as they are sources. Gives how many were new."""
        loaded = set(self.column("SELECT source FROM files"))
        sources = [path for path in dict.fromkeys(paths) if path not in loaded and self._is_source(path)]
        self.add((path, *self._extract(path)) for path in sources)
        return len(sources)

    def imports(self, where: str = "1", parameters: Sequence[Any] = ()) -> list[Import]:
        """The loaded imports that meet an SQL condition, by file and in source order."""
        columns = ", ".join(Import._fields)
        # `+` keeps SQLite from merging two sorted scans, which is slower than sorting the few rows found.
        rows = self.db.execute(f"SELECT {columns} FROM imports WHERE {where} ORDER BY +source, position", parameters)
        return list(map(Import._make, rows))

    def imports_of(self, path: str) -> list[Import]:
        self.load([path])
        return self.imports("source = ?", [path])

    def column(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, parameters)]

    def define(self, function: Callable[..., Any]) -> None:
        """Lets SQL call a function by its name. It runs once for each distinct set of arguments."""
        self.db.create_function(function.__name__, function.__code__.co_argcount, cache(function))

    def has_file(self, path: str) -> bool:
        return self.snapshot.is_file(self.project.from_top(path))

    def exports(self, path: str) -> "Exports":
        from code_kit.analyzer.extraction.exports import Exports

        if path not in self._exports:
            self._exports[path] = self._read_exports(path) if self._is_source(path) else Exports([], {}, [], False)
        return self._exports[path]

    def _read_exports(self, path: str) -> "Exports":
        from code_kit.analyzer.extraction.exports import Exports, read_exports

        try:
            return read_exports(self.snapshot.read(self.project.from_top(path)), dialect_of(path))
        except OSError:
            return Exports([], {}, [], False)

    def _is_source(self, path: str) -> bool:
        is_inside = path.endswith(SOURCES) and not path.startswith("../")
        return is_inside and self.has_file(path) and self.snapshot.link(self.project.from_top(path)) is None

    def _extract(self, path: str) -> Extraction:
        try:
            return extract(self.snapshot.read(self.project.from_top(path)), dialect_of(path))
        except OSError as error:
            return failed(error)

    def add(self, extractions: Iterable[tuple[str, Any, Any]]) -> None:
        """Resolves and inserts each file, given with its imports and its problems."""
        rows: dict[str, list[Row]] = {table: [] for table in store.GRAPH_TABLES}
        for source, found, problems in extractions:
            probed = self.linker.link(source, found, rows["imports"])
            rows["files"].append((source, self.settings.layer_of(source) or 0, 0, probed))
            if problems:
                rows["problems"] += ((source, position, *problem) for position, problem in enumerate(problems))
            if len(rows["files"]) == _BATCH:
                self._insert(rows)
        self._insert(rows)

    def _insert(self, rows: dict[str, list[Row]]) -> None:
        for table, values in rows.items():
            if values:
                self.db.executemany(f"REPLACE INTO fresh_{table} VALUES ({_ROWS[table]})", values)
                values.clear()


def marks(values: Sequence[Any]) -> str:
    """The SQL placeholders for some values."""
    return ", ".join("?" * len(values))


def batches(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """Few enough values at a time for one SQL statement."""
    return (values[start : start + _BATCH] for start in range(0, len(values), _BATCH))
