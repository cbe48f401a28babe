"""The SQLite file: parsed imports by blob hash, and the resolved graphs of a few snapshots."""

import contextlib
import marshal
import os
import sqlite3
import sys
import time
from collections.abc import Sequence
from typing import Any

from code_kit.index import identity
from code_kit.index.memo import remembered
from code_kit.index.project import Project

_CREATED = 1  # The user_version of a file that has its tables.
_PAGE_BYTES = 16384
_LOCK_SECONDS = 2
_MAX_BUILDS = 3  # Such as a global copy, the project's own and that of pre-commit.

# The columns and the key of each table that holds part of a graph. Every row belongs to the file `source`.
GRAPH_TABLES = {
    "files": ("source, source_layer, is_source, pending, passes_on, probed", "source"),
    "imports": (
        # What rules test on every row comes first, since SQLite reads a row from its start.
        "source, position, source_layer, target_layer, state, reason, target, package, others, is_also, "
        "line, specifier, kind, type_only, names, passes_on, provisional_loads, directive",
        "source, position",
    ),
    "problems": ("source, position, line, kind, detail", "source, position"),
}
_SCHEMA = [
    "CREATE TABLE parsed (key TEXT NOT NULL UNIQUE, data BLOB NOT NULL)",
    "CREATE TABLE graphs (id INTEGER PRIMARY KEY AUTOINCREMENT, root, slot, options, stamp, notes, listing)",
    "CREATE TABLE stored_summaries (graph, key, differing, data, PRIMARY KEY (graph, key))",
    "CREATE TABLE stored_origins (graph PRIMARY KEY, origin, differences)",
    *(
        f"CREATE TABLE stored_{table} (graph, {columns}, PRIMARY KEY (graph, {key})) WITHOUT ROWID"
        for table, (columns, key) in GRAPH_TABLES.items()
    ),
    # Without statistics, SQLite takes an index over the primary key only if a query bounds its second column too.
    "CREATE INDEX unresolved ON stored_imports (graph, reason) WHERE reason IS NOT NULL",
    "CREATE INDEX passed_on ON stored_imports (graph, target) WHERE passes_on",
    "CREATE INDEX sources ON stored_files (graph, is_source, source_layer)",
    "CREATE INDEX pending ON stored_files (graph, pending) WHERE pending = 1",
]


class DamagedIndex(sqlite3.DatabaseError):
    """What SQLite would not notice by itself."""


def is_index_fault(error: sqlite3.Error) -> bool:
    """Whether the file or the disk is at fault, and not our SQL."""
    mistakes = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISUSE, sqlite3.SQLITE_RANGE)
    return (
        not isinstance(error, sqlite3.ProgrammingError) and getattr(error, "sqlite_errorcode", 0) & 255 not in mistakes
    )


def marks(values: Sequence[object]) -> str:
    """The SQL placeholders for some values."""
    return ", ".join("?" * len(values))


def index_path(project: Project) -> str:
    def checksum(_search_path: bytes) -> str:
        return identity.checksum()

    build = remembered(project, checksum, ascii(sys.path).encode(), reads=identity.checksum_reads)
    return os.path.join(project.cache_dir(), f"index-{build}.sqlite")


def connect(path: str | None) -> sqlite3.Connection:
    """Opens the index inside a read transaction, so that other writers change nothing under it.

    Without a path, or where the file cannot be opened, this is an empty index in memory.
    Raises sqlite3.DatabaseError if the file is damaged.
    """
    if path:
        with contextlib.suppress(OSError, sqlite3.OperationalError):
            return _open(path)
    return _open(":memory:")


def holds_a_graph(path: str) -> bool:
    try:
        with contextlib.closing(connect(path if os.path.exists(path) else None)) as db:
            return db.execute("SELECT 1 FROM graphs").fetchone() is not None
    except sqlite3.DatabaseError:
        return False


def discard(path: str) -> None:
    """Deletes an index. Its journal goes first, as a new index must not find that."""
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(OSError):
            os.remove(path + suffix)


def _open(path: str) -> sqlite3.Connection:
    is_file = path != ":memory:"
    if is_file and not os.path.exists(path):
        _make_room(os.path.dirname(path))
    elif is_file and os.path.getsize(path) % _PAGE_BYTES:
        raise DamagedIndex("the index is cut short")  # SQLite would read the missing part as zeros.
    db = sqlite3.connect(path, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False)
    db.executescript(f"PRAGMA page_size={_PAGE_BYTES}; PRAGMA synchronous=NORMAL; PRAGMA temp_store=MEMORY")
    if _version(db) == 0:
        if is_file:
            _use_wal(db)
        db.execute("BEGIN IMMEDIATE")
        if _version(db) == 0:
            if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise DamagedIndex("the index is another program's")
            for statement in [*_SCHEMA, f"PRAGMA user_version={_CREATED}"]:
                db.execute(statement)
        db.execute("COMMIT")
    db.execute("BEGIN")
    if _version(db) != _CREATED:
        raise DamagedIndex("the index has another format")
    return db


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _use_wal(db: sqlite3.Connection) -> None:
    # This switch ignores the busy timeout.
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _make_room(folder: str) -> None:
    """Drops the indexes of the builds that were written to longest ago."""
    os.makedirs(folder, exist_ok=True)
    indexes = (entry for entry in os.scandir(folder) if entry.name.endswith(".sqlite"))
    with contextlib.suppress(OSError):
        for entry in sorted(indexes, key=lambda entry: -entry.stat().st_mtime_ns)[_MAX_BUILDS - 1 :]:
            discard(entry.path)


def unmarshal(data: bytes) -> Any:
    try:
        return marshal.loads(data)
    except EOFError, TypeError, ValueError:
        raise DamagedIndex("the index holds a damaged value") from None
