"""Runs a user's SQL on a graph's connection, where it can read some views and do nothing else."""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from code_kit.errors import UserError
from code_kit.index.graph.graph import marks
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.queries.views import View

MAX_ROWS = 2_000_000
_STEPS_BETWEEN_SIGNALS = 10_000
_UNSAFE_FUNCTIONS = ("load_extension", "fts3_tokenizer")


class Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class QueryError(UserError):
    """What SQLite said. It is no sqlite3 error, because one of those means that the index is damaged."""


def run_query(graph: IndexedGraph, views: Sequence[View], query: str, parameters: dict[str, str]) -> Table:
    """Raises QueryError, and KeyboardInterrupt on Ctrl-C."""
    import sqlite_utils

    database = sqlite_utils.Database(graph.db, recursive_triggers=False, execute_plugins=False)
    with _showing(graph, views, query), _guarded(graph.db):
        try:
            with contextlib.closing(database.execute(query, parameters)) as cursor:
                table = Table([column[0] for column in cursor.description or ()], list(islice(cursor, MAX_ROWS + 1)))
        except (sqlite3.Error, ValueError, MemoryError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            raise QueryError(str(error) or "out of memory") from None
    if not table.columns:
        raise QueryError("this is no SELECT statement")
    if len(table.rows) > MAX_ROWS:
        raise QueryError(f"it gives more than {MAX_ROWS:,} rows, so add a LIMIT")
    return table


@contextlib.contextmanager
def _showing(graph: IndexedGraph, views: Sequence[View], query: str) -> Iterator[None]:
    """Puts the views in the place of the graph's own, each over a copy in memory with the indexes that joins need."""
    db = graph.db
    # A view that the query does not name stays empty. Making rows may load files, so it comes before the savepoint.
    contents = {
        view.name: view.rows if isinstance(view.rows, str) else list(view.rows(graph))
        for view in views
        if view.name in query.lower()
    }
    db.execute("SAVEPOINT views")
    try:
        for name, columns, _, indexed in views:
            db.execute(f"CREATE TEMP TABLE shown_{name} ({_typed(columns)})")
            if isinstance(rows := contents.get(name), str):
                db.execute(f"INSERT INTO shown_{name} {rows}")
            elif rows:
                db.executemany(f"INSERT INTO shown_{name} VALUES ({marks(rows[0])})", rows)
            for column in indexed:
                db.execute(f"CREATE INDEX shown_{name}_{column} ON shown_{name} ({column})")
        for view in views:
            db.execute(f"DROP VIEW IF EXISTS temp.{view.name}")
            db.execute(f"CREATE TEMP VIEW {view.name} AS SELECT * FROM shown_{view.name}")
        yield
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK TO views")
            db.execute("RELEASE views")


def _typed(columns: str) -> str:
    """With a type, a column equals a parameter, which is always text."""
    numbers = ("line", "type_only", "runtime", "baselined")
    return ", ".join(f"{name} {'INTEGER' if name in numbers else 'TEXT'}" for name in columns.split(", "))


@contextlib.contextmanager
def _guarded(db: sqlite3.Connection) -> Iterator[None]:
    tables = "SELECT name FROM sqlite_master UNION SELECT name FROM sqlite_temp_master WHERE type = 'table'"
    internal = {name for (name,) in db.execute(tables) if not name.startswith("shown_")}
    # The first use of these declares a table, which the authorizer would take for a write.
    db.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()

    def authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            is_allowed = (first or "").lower() not in internal
        elif action == sqlite3.SQLITE_FUNCTION:
            is_allowed = (second or "").lower() not in _UNSAFE_FUNCTIONS
        else:
            is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY

    db.set_authorizer(authorize)
    # Python sees a signal only while it runs. A KeyboardInterrupt in this handler interrupts the query.
    db.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)
    try:
        yield
    finally:
        db.set_progress_handler(None, 0)
        db.set_authorizer(None)
