"""The SQL tables of one graph.

`files`, `imports` and `problems` are views. They show a stored graph, less the files that differ in this snapshot,
plus the rows made afresh for those. So a question never writes to the index, and never waits for it.
"""

import sqlite3
from collections.abc import Iterable, Sequence, Set
from functools import cache
from typing import Any

from code_kit.analyzer.languages import SOURCES
from code_kit.batches import batches
from code_kit.index.graph.where import Condition, Files
from code_kit.index.store.database import GRAPH_TABLES, marks

Row = tuple[Any, ...]
"""To insert: only text and numbers, with 0 for NULL. sqlite3 binds None and booleans several times slower."""
_NULLABLE = ("source_layer", "target", "package", "reason", "target_layer")
_MAX_SQL_KEYS = 12  # Beyond this, one pass in Python beats a search of every row for each key.
_SHARE_TEXTS_FROM_FILES = 10_000


class _SharedTexts(dict[bytes, str]):
    """Rows repeat the same paths and words. Keeping each once is a little slower, and halves their memory."""

    def __missing__(self, data: bytes) -> str:
        text = self[data] = data.decode()
        return text


class Tables:
    def __init__(self, db: sqlite3.Connection | None = None, stored: int | None = None) -> None:
        """`stored` is the graph in the index to start from."""
        self.db = db or sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.is_open = True
        self._stored = stored
        self.db.execute("CREATE TEMP TABLE replaced (source PRIMARY KEY) WITHOUT ROWID")
        for table, (columns, key) in GRAPH_TABLES.items():
            self.db.execute(f"CREATE TEMP TABLE fresh_{table} ({columns}, PRIMARY KEY ({key})) WITHOUT ROWID")
            # SQLite tests a correlated subquery last, on the few rows that a query leaves.
            kept = f"SELECT {columns} FROM stored_{table} AS kept WHERE graph = {stored} AND NOT EXISTS "
            kept += "(SELECT 1 FROM replaced WHERE replaced.source = kept.source) UNION ALL "
            self.db.execute(f"CREATE TEMP VIEW {table} AS {kept if stored else ''} SELECT * FROM fresh_{table}")

    def close(self) -> None:
        self.is_open = False
        self.db.close()

    def select(self, what: str, files: Files, conditions: Sequence[Condition] = (), order: str = "") -> list[Row]:
        """`what` is the columns and the table, as in `source FROM files`. Paths are asked for in order, in batches."""
        if not isinstance(files, Condition):
            if len(files) >= _SHARE_TEXTS_FROM_FILES:
                self.db.text_factory = _SharedTexts().__getitem__
            parts = (Condition(f"source IN ({marks(batch)})", tuple(batch)) for batch in batches(sorted(set(files))))
            rows = [row for part in parts for row in self.select(what, part, conditions, order)]
            self.db.text_factory = str
            return rows
        tests = []
        for number, (sql, _, function) in enumerate([*conditions, files]):
            if function:
                self.db.create_function(f"function{number}", -1, cache(function))
            tests.append(f"({sql.format(function=f'function{number}')})")
        parameters = [value for condition in (*conditions, files) for value in condition.parameters]
        return self.db.execute(f"SELECT {what} WHERE {' AND '.join(tests)} {order}", parameters).fetchall()

    def files_that_probed(self, keys: Set[str]) -> list[str]:
        """Those whose imports were resolved by a look at any of them."""
        if len(keys) > _MAX_SQL_KEYS:
            rows = self.select("source, probed FROM files", Condition("probed != ''"))
            return [source for source, probed in rows if not keys.isdisjoint(probed.split("/"))]
        probed_one = Condition(" OR ".join("instr(probed, ?)" for _ in keys), tuple(f"/{key}/" for key in keys))
        return [source for (source,) in self.select("source FROM files", probed_one)] if keys else []

    def count_sources(self) -> tuple[int, int]:
        """How many there are, and how many of them are in a layer. The view would test each row for being replaced."""
        counts = "SELECT count(*), count(source_layer) FROM"
        fresh = self.db.execute(f"{counts} fresh_files WHERE is_source").fetchone()
        if not self._stored:
            return fresh[0], fresh[1]
        of_stored = f"{counts} stored_files WHERE graph = {self._stored} AND is_source"
        stored = self.db.execute(f"{of_stored} = 1").fetchone()
        replaced = self.db.execute(f"{of_stored} AND source IN replaced").fetchone()
        return fresh[0] + stored[0] - replaced[0], fresh[1] + stored[1] - replaced[1]

    def list_files(self, layers: Iterable[tuple[str, str | None]]) -> None:
        """Adds files, each with its layer, whose imports are yet to be loaded."""
        rows = ((path, layer, +path.endswith(SOURCES)) for path, layer in layers)
        self.db.executemany("INSERT OR IGNORE INTO fresh_files VALUES (?, ?, ?, 1, 0, '')", rows)

    def hide_stored(self, sources: Iterable[str]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO replaced VALUES (?)", ((source,) for source in sources))

    def insert(self, table: str, rows: list[Row]) -> None:
        if rows:
            values = ("nullif(?, 0)" if name in _NULLABLE else "?" for name in GRAPH_TABLES[table][0].split(", "))
            self.db.executemany(f"REPLACE INTO fresh_{table} VALUES ({', '.join(values)})", rows)
