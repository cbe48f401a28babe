"""The resolved graphs in the index: finding the nearest one to start from, and storing a new one."""

import marshal
import sqlite3
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index.snapshots.listing import LINK, Listing
from code_kit.index.store.database import GRAPH_TABLES, unmarshal

_NEAR_FILES = 100
_GRAPHS_PER_ROOT = 5
_MAX_GRAPHS = 40


class Settings(NamedTuple):
    """What was learned of the settings files. It holds for each snapshot that can start from the graph."""

    consulted: set[str]
    broken: dict[str, str]
    kept: dict[str, bytes]


class Base(NamedTuple):
    """A stored graph, and how a snapshot differs from the one that it was made for."""

    id: int
    stamp: int
    is_replaced: bool
    """Whether the new graph takes its place. One of another worktree or a distant branch stays, to be used again."""
    settings: Settings
    old_blobs: dict[str, str | None]
    """Those that it has, if any, for the paths that differ."""
    has_same_origin: bool


def find_base(db: sqlite3.Connection, snapshot: Listing, options_key: str) -> Base | None:
    """The nearest stored graph that was resolved under the same settings files. Another worktree's will do."""
    project = snapshot.project
    candidates = db.execute(
        "SELECT id, stamp, root = :root AND slot = :slot AS is_own FROM graphs WHERE options = :options "
        "ORDER BY is_own DESC, root = :root DESC, stamp DESC LIMIT 6",
        {"root": ascii(project.root), "slot": snapshot.slot or "work", "options": project.prefix + options_key},
    )
    bases = []
    for graph, stamp, is_own in candidates.fetchall():
        settings = Settings(*_column(db, graph, "notes"))
        old_blobs, has_same_origin = _differences(db, graph, snapshot)
        if not any(
            is_settings(path) or path in settings.consulted or path in snapshot.links or (blob or "").startswith(LINK)
            for path, blob in old_blobs.items()
        ):
            is_near = len(old_blobs) <= max(_NEAR_FILES, len(snapshot.blobs) // 100)
            bases.append(Base(graph, stamp, is_own and is_near, settings, old_blobs, has_same_origin))
            if is_near:
                break
    return min(bases, key=lambda base: len(base.old_blobs), default=None)


def store_origin(db: sqlite3.Connection, graph: int, snapshot: Listing, old_blobs: Mapping[str, str | None]) -> None:
    """Notes where a graph differs from the snapshot's origin, given where it differs from the snapshot."""
    differences = {path: snapshot.blobs.get(path) for path in snapshot.in_origin} | dict(old_blobs)
    db.execute("REPLACE INTO stored_origins VALUES (?, ?, ?)", (graph, snapshot.origin, marshal.dumps(differences)))


def is_still_stored(db: sqlite3.Connection, base: Base) -> bool:
    """False once another process has stored a newer graph in its place."""
    return db.execute("SELECT 1 FROM graphs WHERE id = ? AND stamp = ?", base[:2]).fetchone() is not None


def store_graph(
    db: sqlite3.Connection,
    snapshot: Listing,
    options_key: str,
    base: Base | None,
    settings: Settings,
) -> int:
    """Stores the graph that the connection's temporary tables hold, and gives its id."""
    identity = (ascii(snapshot.project.root), snapshot.slot, snapshot.project.prefix + options_key)
    listing = snapshot.blobs | (unsettled := dict.fromkeys(snapshot.unsettled, "unsettled"))
    state = (time.time_ns(), marshal.dumps(tuple(settings)), marshal.dumps(listing, 2))
    if base and base.is_replaced:
        db.execute("UPDATE graphs SET stamp = ?, notes = ?, listing = ? WHERE id = ?", (*state, base.id))
        for table in GRAPH_TABLES:
            db.execute(f"DELETE FROM stored_{table} WHERE graph = ? AND source IN replaced", [base.id])
            db.execute(f"INSERT INTO stored_{table} SELECT ?, * FROM fresh_{table}", [base.id])
        store_origin(db, base.id, snapshot, unsettled)
        return base.id
    same = "SELECT id FROM graphs WHERE (root, slot, options, listing) = (?, ?, ?, ?)"
    if found := db.execute(same, (*identity, state[2])).fetchone():
        return int(found[0])  # Another process has just stored the same.
    graph_id = db.execute("INSERT INTO graphs VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*identity, *state)).lastrowid
    for table in GRAPH_TABLES:
        db.execute(f"INSERT INTO stored_{table} SELECT ?, * FROM {table}", [graph_id])
    store_origin(db, graph_id or 0, snapshot, unsettled)
    delete_graphs(db, keep=_GRAPHS_PER_ROOT, root=identity[0])
    delete_graphs(db, keep=_MAX_GRAPHS)
    return graph_id or 0


def delete_graphs(db: sqlite3.Connection, *, keep: int, root: str | None = None) -> None:
    """Keeps the newest: of one root, or of all."""
    select = "SELECT id FROM graphs WHERE root = coalesce(?, root) ORDER BY stamp DESC LIMIT -1 OFFSET ?"
    for graph_id in db.execute(select, (root, keep)).fetchall():
        db.execute("DELETE FROM graphs WHERE id = ?", graph_id)
        for table in (*GRAPH_TABLES, "summaries", "origins"):
            db.execute(f"DELETE FROM stored_{table} WHERE graph = ?", graph_id)


def _differences(db: sqlite3.Connection, graph: int, snapshot: Listing) -> tuple[dict[str, str | None], bool]:
    """As in `Base`. With the same origin, the graph's list of files need not be read."""
    select = "SELECT differences FROM stored_origins WHERE (graph, origin) = (?, ?)"
    if row := db.execute(select, (graph, snapshot.origin)).fetchone():
        old = snapshot.in_origin | unmarshal(row[0])
        return {path: blob for path, blob in old.items() if blob != snapshot.blobs.get(path)}, True
    listing = _column(db, graph, "listing")
    return {path: listing.get(path) for path, _ in listing.items() ^ snapshot.blobs.items()}, False


def _column(db: sqlite3.Connection, graph: int, name: str) -> Any:
    return unmarshal(db.execute(f"SELECT {name} FROM graphs WHERE id = ?", [graph]).fetchone()[0])
