"""The summaries in the index. Each belongs to a stored graph, and lists the files in which its own graph differed."""

import marshal
import sqlite3
from collections.abc import Iterable, Set
from typing import Any

from code_kit.index.store.database import unmarshal

_PER_GRAPH = 40


def read_summary(db: sqlite3.Connection, graph: int, key: str) -> tuple[Any, set[str]] | None:
    row = db.execute(
        "SELECT data, differing FROM stored_summaries WHERE (graph, key) = (?, ?)", (graph, key)
    ).fetchone()
    return (unmarshal(row[0]), unmarshal(row[1])) if row else None


def store_summaries(
    db: sqlite3.Connection, graph: int, values: Iterable[tuple[str, bytes]], differing: Set[str]
) -> None:
    rows = ((graph, key, marshal.dumps(set(differing)), data) for key, data in values)
    db.executemany("REPLACE INTO stored_summaries VALUES (?, ?, ?, ?)", rows)
    oldest = "SELECT rowid FROM stored_summaries WHERE graph = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    db.execute(f"DELETE FROM stored_summaries WHERE rowid IN ({oldest})", (graph, _PER_GRAPH))


def carry_over(db: sqlite3.Connection, old: int | None, new: int, changed: Set[str] | None) -> None:
    """Gives a graph those of the one that it was made from, which may have had the same id, if the change is known."""
    if changed is not None:
        rows = db.execute("SELECT key, differing, data FROM stored_summaries WHERE graph = ? ORDER BY rowid", [old])
        for key, differing, data in rows.fetchall():
            store_summaries(db, new, [(key, data)], unmarshal(differing) | changed)
    elif old == new:
        db.execute("DELETE FROM stored_summaries WHERE graph = ?", [old])
