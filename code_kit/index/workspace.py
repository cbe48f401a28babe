"""One process's use of the index: it hands out graphs, and at the end stores what they learned."""

import contextlib
import marshal
import os
import sqlite3
import time
from collections.abc import Callable
from typing import TypeVar

from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.graph.settings import Settings
from code_kit.index.project import Project
from code_kit.index.snapshots.listing import Listing
from code_kit.index.store import database as store
from code_kit.index.store.parse_cache import Blobs, Progress

T = TypeVar("T")
# Redoing this many files on each run is quicker than storing the graph anew.
_SAVE_FROM_FILES = 20
_GRAPHS_PER_ROOT = 5
_MAX_GRAPHS = 40


class Index:
    def __init__(self, project: Project, path: str | None, blobs: Blobs) -> None:
        self.project = project
        self.blobs = blobs
        self._path = path
        self._graphs: dict[tuple[int, str], IndexedGraph] = {}

    def graph(self, snapshot: Listing, settings: Settings) -> IndexedGraph:
        key = (id(snapshot), settings.key)
        if key not in self._graphs:
            self._graphs[key] = IndexedGraph(snapshot, settings, store.connect(self._path), self.blobs)
        return self._graphs[key]

    def save(self) -> None:
        """A busy, full or read-only index is left as it is: it is only a cache."""
        graphs = list(self._graphs.values())
        for graph in graphs:
            graph.db.execute("COMMIT")
        saved_slots: set[str | None] = {None}
        for graph in graphs if self._path else ():
            keeps_graph = graph.snapshot.slot not in saved_slots and _is_worth_saving(graph)
            saved_slots.add(graph.snapshot.slot)
            if keeps_graph or self.blobs.fresh:
                with contextlib.suppress(sqlite3.OperationalError):
                    self._write(graph, keeps_graph)

    def close(self) -> None:
        for graph in self._graphs.values():
            graph.db.close()

    def _write(self, graph: IndexedGraph, keeps_graph: bool) -> None:
        db = graph.db
        graph.settings_problems()  # Found before the lock is taken.
        db.execute("BEGIN IMMEDIATE")
        with db:
            if not self.blobs.trusted:
                _delete_graphs(db, [graph_id for (graph_id,) in db.execute("SELECT id FROM graphs")])
                db.execute("DELETE FROM parsed")
            self.blobs.save(db, graph.snapshot)
            if keeps_graph:
                _store_graph(graph)


def use_index(
    project: Project, work: Callable[[Index], T], *, progress: Progress | None = None, rebuild: bool = False
) -> T:
    """Runs `work`. Damage to the index shows only in mid-query, so then it runs again on a new one."""

    def attempt(path: str | None) -> T:
        with contextlib.closing(Index(project, path, Blobs(progress, trusted=not rebuild))) as index:
            result = work(index)
            index.save()
            return result

    for _ in range(2):
        try:
            return attempt(store.index_path(project))
        except sqlite3.DatabaseError:
            store.discard(store.index_path(project))
    return attempt(None)


def has_index(project: Project) -> bool:
    """Whether some graph is stored, so that a new one needs little parsing."""
    path = store.index_path(project)
    try:
        with contextlib.closing(store.connect(path if os.path.exists(path) else None)) as db:
            return db.execute("SELECT 1 FROM graphs").fetchone() is not None
    except sqlite3.DatabaseError:
        return False


def _is_worth_saving(graph: IndexedGraph) -> bool:
    redone = graph.column("SELECT count(*) FROM replaced")[0]
    return not graph.base or redone >= _SAVE_FROM_FILES


def _store_graph(graph: IndexedGraph) -> None:
    db, base, snapshot = graph.db, graph.base, graph.snapshot
    if base and not db.execute("SELECT 1 FROM graphs WHERE id = ? AND stamp = ?", base[:2]).fetchone():
        return  # Another process has stored a newer graph.
    identity = (ascii(graph.project.root), snapshot.slot, graph.project.prefix + graph.settings.key)
    consulted = graph.linker.resolver.finder.consulted | (base.consulted if base else set())
    listing = snapshot.blobs | dict.fromkeys(snapshot.unsettled, "unsettled")
    state = (time.time_ns(), marshal.dumps((consulted, graph.settings_problems())), marshal.dumps(listing, 2))
    if base and base.is_replaced:
        db.execute("UPDATE graphs SET stamp = ?, notes = ?, listing = ? WHERE id = ?", (*state, base.id))
        for table in store.GRAPH_TABLES:
            db.execute(f"DELETE FROM stored_{table} WHERE graph = ? AND source IN replaced", [base.id])
            db.execute(f"INSERT INTO stored_{table} SELECT ?, * FROM fresh_{table}", [base.id])
        return
    if graph.column(
        "SELECT 1 FROM graphs WHERE (root, slot, settings) = (?, ?, ?) AND listing = ?", (*identity, state[2])
    ):
        return  # Another process has just stored the same.
    graph_id = db.execute("INSERT INTO graphs VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*identity, *state)).lastrowid
    for table in store.GRAPH_TABLES:
        db.execute(f"INSERT INTO stored_{table} SELECT ?, * FROM {table}", [graph_id])
    newest_first = "SELECT id FROM graphs {} ORDER BY stamp DESC LIMIT -1 OFFSET {}"
    _delete_graphs(db, graph.column(newest_first.format("WHERE root = ?", _GRAPHS_PER_ROOT), identity[:1]))
    _delete_graphs(db, graph.column(newest_first.format("", _MAX_GRAPHS)))


def _delete_graphs(db: sqlite3.Connection, graph_ids: list[int]) -> None:
    for graph_id in graph_ids:
        db.execute("DELETE FROM graphs WHERE id = ?", [graph_id])
        for table in store.GRAPH_TABLES:
            db.execute(f"DELETE FROM stored_{table} WHERE graph = ?", [graph_id])
