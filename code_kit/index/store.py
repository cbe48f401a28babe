"""The SQLite file: parsed imports by blob hash, and the resolved graphs of a few snapshots."""

import contextlib
import os
import sqlite3
import time
import zlib

import code_kit
from code_kit.index.project import Project
from code_kit.index.snapshots.base import read_file

_CREATED = 1  # The user_version of a file that has its tables.
_PAGE_BYTES = 16384
_LOCK_SECONDS = 2

# The columns and the key of each table that holds part of a graph. Every row belongs to the file `source`.
GRAPH_TABLES = {
    "files": ("source, layer, pending, probed", "source"),
    "imports": (
        "source, position, line, specifier, kind, type_only, names, passes_on, runtime, source_layer, "
        "state, target, package, reason, target_layer",
        "source, position",
    ),
    "problems": ("source, position, line, kind, detail", "source, position"),
}
_SCHEMA = [
    "CREATE TABLE parsed (key TEXT NOT NULL UNIQUE, data BLOB NOT NULL)",
    "CREATE TABLE graphs (id INTEGER PRIMARY KEY AUTOINCREMENT, root, slot, settings, stamp, notes, listing)",
    *(
        f"CREATE TABLE stored_{table} (graph, {columns}, PRIMARY KEY (graph, {key})) WITHOUT ROWID"
        for table, (columns, key) in GRAPH_TABLES.items()
    ),
]


def index_path(project: Project) -> str:
    return os.path.join(project.cache_dir(), f"index-{_code_fingerprint()}.sqlite")


def connect(path: str | None) -> sqlite3.Connection:
    """Opens the index inside a read transaction, so that other writers change nothing under it.

    Without a path, or where the file cannot be opened, this is an empty index in memory.
    Raises sqlite3.DatabaseError if the file is damaged.
    """
    if path:
        with contextlib.suppress(OSError, sqlite3.OperationalError):
            return _open(path)
    return _open(":memory:")


def discard(project: Project) -> None:
    """Deletes the index of every version, with its journal."""
    with contextlib.suppress(OSError):
        for entry in sorted(os.scandir(project.cache_dir()), key=lambda entry: entry.name, reverse=True):
            if entry.name.startswith("index-"):
                os.remove(entry.path)


def _code_fingerprint() -> str:
    """Differs whenever the code that fills the index does, so that no upgrade keeps old answers."""
    checksum = 0
    for package in ("analyzer", "analyzer/resolution", "index"):
        folder = os.path.join(code_kit.__path__[0], package)
        for name in sorted(os.listdir(folder)):
            if name.endswith(".py"):
                checksum = zlib.crc32(read_file(os.path.join(folder, name)), checksum)
    return f"{code_kit.__version__}-{checksum:08x}"


def _open(path: str) -> sqlite3.Connection:
    is_file = path != ":memory:"
    if is_file and not os.path.exists(path):
        _drop_other_versions(path)
    elif is_file and os.path.getsize(path) % _PAGE_BYTES:
        raise sqlite3.DatabaseError("the index is cut short")  # SQLite would read the missing part as zeros.
    db = sqlite3.connect(path, timeout=_LOCK_SECONDS, isolation_level=None)
    db.executescript(f"PRAGMA page_size={_PAGE_BYTES}; PRAGMA synchronous=NORMAL; PRAGMA temp_store=MEMORY")
    if _version(db) == 0:
        if is_file:
            _use_wal(db)
        db.execute("BEGIN IMMEDIATE")
        if _version(db) == 0:
            if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise sqlite3.DatabaseError("the index is another program's")
            for statement in [*_SCHEMA, f"PRAGMA user_version={_CREATED}"]:
                db.execute(statement)
        db.execute("COMMIT")
    db.execute("BEGIN")
    if _version(db) != _CREATED:
        raise sqlite3.DatabaseError("the index has another format")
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


def _drop_other_versions(path: str) -> None:
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    for entry in os.scandir(folder):
        if entry.name.startswith("index-") and not entry.name.startswith(name):
            with contextlib.suppress(OSError):
                os.remove(entry.path)
