"""Runs a user's SQL on a copy of some views in memory, where it can read them and do nothing else."""

import contextlib
import sqlite3
from collections.abc import Sequence
from itertools import islice

import sqlite_utils

from code_kit.errors import UserError
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.views import Table, View, import_rows
from code_kit.index.store.database import marks
from code_kit.wording import suggestion

MAX_ROWS = 2_000_000
_STEPS_BETWEEN_SIGNALS = 10_000
_UNSAFE_FUNCTIONS = ("load_extension", "fts3_tokenizer")
_NUMBERS = ("line", "type_only", "runtime", "baselined")
_REFUSALS = ("not authorized", "authorization denied", "is prohibited", "may not be modified")


class QueryError(UserError):
    def __init__(self, cause: str, views: Sequence[View]) -> None:
        problem, _, name = cause.partition(": ")
        known = {
            "no such table": [view.name for view in views],
            "no such column": [column for view in views for column in view.columns.split(", ")],
        }
        name = name.rpartition(".")[2]
        way_out = suggestion(name, (other for other in known.get(problem, ()) if other != name))
        if any(words in cause for words in _REFUSALS):
            way_out += " Only one SELECT that reads the views is allowed."
        super().__init__(
            f"The query failed: {cause.rstrip('.')}.{way_out} List the views and their columns with: code-kit sql"
        )


def run_query(graph: Graph, views: Sequence[View], query: str, parameters: dict[str, str]) -> Table:
    """Raises QueryError, and KeyboardInterrupt on Ctrl-C."""
    with contextlib.closing(sqlite_utils.Database(memory=True, execute_plugins=False)) as database:
        for view in views:
            _copy(graph, view, database, query.lower())
        _allow_only_reading(database.conn)
        try:
            cursor = database.conn.execute(query, parameters)
            table = Table([column[0] for column in cursor.description or ()], list(islice(cursor, MAX_ROWS + 1)))
        except (sqlite3.Error, ValueError, MemoryError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            raise QueryError(str(error) or "out of memory", views) from None
    if not table.columns:
        raise QueryError("this is no SELECT statement", views)
    if len(table.rows) > MAX_ROWS:
        raise QueryError(f"it gives more than {MAX_ROWS:,} rows, so add a LIMIT", views)
    return table


def _copy(graph: Graph, view: View, database: sqlite_utils.Database, query: str) -> None:
    """Leaves empty the views, and of the imports the columns, that the query cannot read."""
    columns = view.columns.split(", ")
    # With a type, a column equals a parameter, which is always text.
    table = database.create_table(view.name, {name: int if name in _NUMBERS else str for name in columns})
    if view.name not in query:
        return
    if not view.rows and "*" not in query.replace("(*)", "") and "natural" not in query:
        columns = [name for name in columns if name in query] or ["line"]
    rows = view.rows(graph) if view.rows else import_rows(graph, columns)
    with database.conn:  # `insert_all` takes over twice as long.
        database.conn.executemany(f"INSERT INTO {view.name} ({', '.join(columns)}) VALUES ({marks(columns)})", rows)
    for column in set(view.indexed).intersection(columns):
        table.create_index([column])


def _allow_only_reading(db: sqlite3.Connection) -> None:
    # The first use of these declares a table, which the authorizer would take for a write.
    db.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()

    def authorize(action: int, _first: str | None, second: str | None, *_: str | None) -> int:
        is_safe_call = action == sqlite3.SQLITE_FUNCTION and (second or "").lower() not in _UNSAFE_FUNCTIONS
        is_reading = action in (sqlite3.SQLITE_READ, sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        return sqlite3.SQLITE_OK if is_safe_call or is_reading else sqlite3.SQLITE_DENY

    db.set_authorizer(authorize)
    # Python sees a signal only while it runs. A KeyboardInterrupt in this handler interrupts the query.
    db.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)
