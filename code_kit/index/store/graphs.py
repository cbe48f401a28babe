"""The resolved graphs in the index: finding the nearest one to start from, and storing a new one."""

import marshal
import sqlite3
import time
from typing import NamedTuple

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index.snapshots.listing import LINK, Listing
from code_kit.index.store.database import GRAPH_TABLES, unmarshal

_NEAR_FILES = 100
_GRAPHS_PER_ROOT = 5
_MAX_GRAPHS = 40


class Base(NamedTuple):
    """A stored graph, and how a snapshot differs from the one that it was made for."""

    id: int
    stamp: int
    is_replaced: bool
    """Whether the new graph takes its place. One of another worktree or a distant branch stays, to be used again."""
    consulted: set[str]
    broken_settings: dict[str, str]
    changed: set[str]
    added_or_deleted: set[str]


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
        notes, listing = map(
            unmarshal, db.execute("SELECT notes, listing FROM graphs WHERE id = ?", [graph]).fetchone()
        )
        consulted, broken_settings = notes
        differences = listing.items() ^ snapshot.blobs.items()
        if not any(is_settings(path) or path in consulted or blob.startswith(LINK) for path, blob in differences):
            changed = {path for path, _ in differences}
            added_or_deleted = {path for path in changed if (path in listing) != (path in snapshot.blobs)}
            is_near = len(changed) <= max(_NEAR_FILES, len(listing) // 100)
            bases.append(Base(graph, stamp, is_own and is_near, consulted, broken_settings, changed, added_or_deleted))
            if is_near:
                break
    return min(bases, key=lambda base: len(base.changed), default=None)


def is_still_stored(db: sqlite3.Connection, base: Base) -> bool:
    """False once another process has stored a newer graph in its place."""
    return db.execute("SELECT 1 FROM graphs WHERE id = ? AND stamp = ?", base[:2]).fetchone() is not None


def store_graph(
    db: sqlite3.Connection,
    snapshot: Listing,
    options_key: str,
    base: Base | None,
    consulted: set[str],
    broken: dict[str, str],
) -> int:
    """Stores the graph that the connection's temporary tables hold, and gives its id."""
    identity = (ascii(snapshot.project.root), snapshot.slot, snapshot.project.prefix + options_key)
    listing = snapshot.blobs | dict.fromkeys(snapshot.unsettled, "unsettled")
    notes = (consulted | base.consulted if base else consulted, broken)
    state = (time.time_ns(), marshal.dumps(notes), marshal.dumps(listing, 2))
    if base and base.is_replaced:
        db.execute("UPDATE graphs SET stamp = ?, notes = ?, listing = ? WHERE id = ?", (*state, base.id))
        for table in GRAPH_TABLES:
            db.execute(f"DELETE FROM stored_{table} WHERE graph = ? AND source IN replaced", [base.id])
            db.execute(f"INSERT INTO stored_{table} SELECT ?, * FROM fresh_{table}", [base.id])
        return base.id
    same = "SELECT id FROM graphs WHERE (root, slot, options, listing) = (?, ?, ?, ?)"
    if found := db.execute(same, (*identity, state[2])).fetchone():
        return int(found[0])  # Another process has just stored the same.
    graph_id = db.execute("INSERT INTO graphs VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*identity, *state)).lastrowid
    for table in GRAPH_TABLES:
        db.execute(f"INSERT INTO stored_{table} SELECT ?, * FROM {table}", [graph_id])
    delete_graphs(db, keep=_GRAPHS_PER_ROOT, root=identity[0])
    delete_graphs(db, keep=_MAX_GRAPHS)
    return graph_id or 0


def delete_graphs(db: sqlite3.Connection, *, keep: int, root: str | None = None) -> None:
    """Keeps the newest: of one root, or of all."""
    select = "SELECT id FROM graphs WHERE root = coalesce(?, root) ORDER BY stamp DESC LIMIT -1 OFFSET ?"
    for graph_id in db.execute(select, (root, keep)).fetchall():
        db.execute("DELETE FROM graphs WHERE id = ?", graph_id)
        for table in (*GRAPH_TABLES, "summaries"):
            db.execute(f"DELETE FROM stored_{table} WHERE graph = ?", graph_id)
