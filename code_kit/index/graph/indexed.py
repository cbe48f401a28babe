"""A graph that starts from a stored one, and redoes only what the differences between their snapshots can affect."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from code_kit.analyzer.languages import dialect_of
from code_kit.analyzer.resolution.finder import change_keys, is_settings
from code_kit.index.graph.graph import Graph, batches, marks
from code_kit.index.graph.settings import Settings
from code_kit.index.snapshots.listing import LINK, Listing
from code_kit.index.store.parse_cache import Blobs, unmarshal
from code_kit.paths import parent

if TYPE_CHECKING:
    from code_kit.analyzer.extraction.exports import Exports

_NEAR_FILES = 100
_MAX_SQL_KEYS = 12  # Beyond this, one pass in Python beats a search of every row for each key.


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


class IndexedGraph(Graph):
    snapshot: Listing

    def __init__(self, snapshot: Listing, settings: Settings, db: sqlite3.Connection, blobs: Blobs) -> None:
        self.base = _find_base(db, snapshot, settings) if blobs.trusted else None
        super().__init__(snapshot, settings, db, self.base.id if self.base else 0)
        self.blobs = blobs
        self._complete: set[str] = set()
        self.broken_settings = self.base.broken_settings if self.base else None
        stale = self.base.changed | self._affected_by(self.base.added_or_deleted) if self.base else snapshot.blobs
        skip = len(self.project.prefix)
        if self.base:
            self._replace(path[skip:] for path in stale if path.startswith(self.project.prefix))
        sources = [path[skip:] for path in stale if snapshot.is_source(path) and path in snapshot.blobs]
        db.executemany(
            "INSERT INTO fresh_files VALUES (?, ?, 1, '')", ((path, settings.layer_of(path)) for path in sources)
        )

    def load(self, paths: Iterable[str]) -> int:
        if "1" in self._complete:
            return 0
        select = "SELECT source FROM files WHERE pending AND source IN ({})"
        return self._load(
            [path for batch in batches(list(set(paths))) for path in self.column(select.format(marks(batch)), batch)]
        )

    def load_where(self, condition: str = "1") -> None:
        """Loads every file whose row in `files` meets an SQL condition; by default, all."""
        if not self._complete & {"1", condition}:
            self._load(self.column(f"SELECT source FROM files WHERE pending AND {condition}"))
            self._complete.add(condition)

    def settings_problems(self) -> dict[str, str]:
        """What is wrong with each broken tsconfig, package.json or workspace file."""
        if self.broken_settings is None:
            resolver, prefix = self.linker.resolver, self.project.prefix
            for path in filter(is_settings, self.snapshot.paths):
                if path.startswith(prefix) or prefix.startswith(parent(path)):
                    resolver.check_settings(path)
            self.broken_settings = {
                self.project.from_root(path): why for path, why in sorted(resolver.finder.problems.items())
            }
        return self.broken_settings

    def _load(self, sources: list[str]) -> int:
        if sources:
            sources.sort()
            if self.base:
                self._replace(sources)
            self.add(self._extractions(sources))
        return len(sources)

    def _extractions(self, sources: list[str]) -> Iterator[tuple[str, Any, Any]]:
        prefix = self.project.prefix
        for path, data in self.blobs.extractions(self.db, self.snapshot, [prefix + source for source in sources]):
            found, problems = unmarshal(data)
            yield path[len(prefix) :], found, problems

    def _read_exports(self, path: str) -> "Exports":
        from code_kit.analyzer.extraction.exports import Exports

        listed = self.project.from_top(path)
        key = f"{self.snapshot.blobs[listed]}.{dialect_of(path)}.exports"
        if data := self.blobs.find(self.db, [key]).get(key):
            return Exports(*unmarshal(data))
        exports = super()._read_exports(path)
        if listed not in self.snapshot.unsettled:
            self.blobs.fresh[key] = marshal.dumps(tuple(exports))
        return exports

    def _replace(self, sources: Iterable[str]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO replaced VALUES (?)", ((source,) for source in sources))

    def _affected_by(self, added_or_deleted: set[str]) -> set[str]:
        """The unchanged files with an import that may now have another target."""
        keys = {key for path in added_or_deleted for key in change_keys(path)}
        if len(keys) > _MAX_SQL_KEYS:
            rows = self.db.execute("SELECT source, probed FROM files WHERE probed != ''")
            sources = [source for source, probed in rows if not keys.isdisjoint(probed[1:-1].split("/"))]
        else:
            condition = " OR ".join(["instr(probed, ?)"] * len(keys)) or "0"
            sources = self.column(f"SELECT source FROM files WHERE {condition}", [f"/{key}/" for key in keys])
        return {self.project.prefix + source for source in sources}


def _find_base(db: sqlite3.Connection, snapshot: Listing, settings: Settings) -> Base | None:
    """The nearest stored graph that was resolved under the same settings files. Another worktree's will do."""
    project = snapshot.project
    candidates = db.execute(
        "SELECT id, stamp, root = :root AND slot = :slot AS is_own FROM graphs WHERE settings = :settings "
        "ORDER BY is_own DESC, root = :root DESC, stamp DESC LIMIT 6",
        {"root": ascii(project.root), "slot": snapshot.slot or "work", "settings": project.prefix + settings.key},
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
