"""What was parsed, by blob hash and dialect. Branches, worktrees and commits all share it."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from code_kit.analyzer.languages import dialect_of
from code_kit.batches import batches
from code_kit.index.snapshots.listing import Listing
from code_kit.index.store.database import marks
from code_kit.index.store.parsing import parse_all

Progress = Callable[[Iterator[Any], int], Iterable[Any]]
"""Passes on the results of so many files, and may show how far they have come."""

_SPARE_BLOBS = 10_000


class ParseCache:
    def __init__(self, progress: Progress | None) -> None:
        self.trusted = True
        """False while the index is rebuilt."""
        self.fresh: dict[str, bytes] = {}
        self.parsed = 0
        """How many files this process had to parse."""
        self.deadline: float | None = None
        """When to give up parsing and raise TimeoutError, by `time.monotonic`."""
        self._progress = progress

    def results(
        self, db: sqlite3.Connection, snapshot: Listing, paths: list[str], part: str
    ) -> Iterator[tuple[str, bytes]]:
        """Each path with one marshalled part of what parsing it gives: IMPORTS or TYPE_USES."""
        missing: dict[str, list[str]] = {}
        for batch in batches(paths):
            keys = [f"{snapshot.blobs[path]}.{dialect_of(path)}{part}" for path in batch]
            known = self.find(db, keys)
            for path, key in zip(batch, keys, strict=True):
                if key in known:
                    yield path, known[key]
                else:
                    missing.setdefault(key, []).append(path)
        yield from self._parse(snapshot, list(missing.values()), part)

    def _parse(self, snapshot: Listing, twins: list[list[str]], part: str) -> Iterator[tuple[str, bytes]]:
        """Parses the first of each list of files that were listed with the same content."""
        jobs = [(snapshot.address(same[0]), dialect_of(same[0]), part) for same in twins]
        results = self._progress(parse_all(jobs), len(jobs)) if self._progress else parse_all(jobs)
        for position, (blob, data) in results:
            (address, dialect, _), same = jobs[position], twins[position]
            if blob:
                self.fresh[f"{blob}.{dialect}{part}"] = data
            if self.deadline is not None and time.monotonic() > self.deadline:
                raise TimeoutError
            if blob == address.blob:
                self.parsed += len(same)
                yield from ((path, data) for path in same)
            else:  # The file is unreadable or has just changed, which says nothing about its former twins.
                self.parsed += 1
                snapshot.unsettled.add(same[0])
                yield same[0], data
                yield from self._parse(snapshot, [[path] for path in same[1:]], part)

    def find(self, db: sqlite3.Connection, keys: Sequence[str]) -> dict[str, bytes]:
        found = {key: self.fresh[key] for key in keys if key in self.fresh}
        if self.trusted:
            found.update(db.execute(f"SELECT key, data FROM parsed WHERE key IN ({marks(keys)})", keys))
        return found

    def save(self, db: sqlite3.Connection, snapshot: Listing) -> None:
        """Stores what is new. Beyond three times the snapshot's files, the oldest blobs outside it go."""
        db.executemany("INSERT OR IGNORE INTO parsed VALUES (?, ?)", self.fresh.items())
        self.fresh.clear()
        excess = db.execute("SELECT count(*) FROM parsed").fetchone()[0] - 2 * len(snapshot.blobs) - _SPARE_BLOBS
        if excess > len(snapshot.blobs):
            in_use = set(snapshot.blobs.values())
            rows = db.execute("SELECT rowid, key FROM parsed ORDER BY rowid")
            unused = [(rowid,) for rowid, key in rows if key.partition(".")[0] not in in_use]
            db.executemany("DELETE FROM parsed WHERE rowid = ?", unused[:excess])
