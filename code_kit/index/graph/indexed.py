"""Starts a graph from a stored one, and redoes only what the differences between their snapshots can affect."""

import marshal
import sqlite3
from collections.abc import Collection, Iterator
from typing import Any

from code_kit.analyzer.extraction.found import TypeUse
from code_kit.analyzer.languages import dialect_of
from code_kit.analyzer.resolution.finder import change_keys
from code_kit.index.graph.linker import Linker
from code_kit.index.graph.loader import Loader, Parser
from code_kit.index.graph.model import GraphOptions
from code_kit.index.graph.summaries import Stored, Summaries
from code_kit.index.graph.tables import Tables
from code_kit.index.graph.where import Condition, Files
from code_kit.index.snapshots.listing import Listing
from code_kit.index.store.database import unmarshal
from code_kit.index.store.graphs import Settings, delete_graphs, find_base, is_still_stored, store_graph, store_origin
from code_kit.index.store.parse_cache import ParseCache
from code_kit.index.store.parsing import IMPORTS, TYPE_USES
from code_kit.index.store.summaries import carry_over, read_summary, store_summaries

_MAY_PASS_ON = Condition("pending OR passes_on")
_MIN_TO_FIT = 200
_SAVE_FROM_FILES = 20  # Redoing fewer on each run is quicker than storing the graph anew.


class IndexedLoader(Loader):
    snapshot: Listing

    def __init__(
        self,
        snapshot: Listing,
        options: GraphOptions,
        linker: Linker,
        db: sqlite3.Connection,
        parsed: ParseCache,
        summaries_read: dict[object, Stored | None],
    ) -> None:
        """Loaders share the `summaries_read`, as many start from the same stored graph."""
        self._base = base = find_base(db, snapshot, options.key) if parsed.trusted else None
        super().__init__(snapshot, options, linker, Tables(db, base.id if base else None))
        self._parsed = parsed
        self._summaries_read = summaries_read
        prefix = snapshot.project.prefix
        stale = self._affected_by(base.old_blobs) if base else snapshot.blobs
        max_changed = max(_MIN_TO_FIT, len(snapshot.blobs) // 10)
        self._changed = set(map(snapshot.project.from_root, stale)) if base and len(stale) <= max_changed else None
        """None if they are too many to fit a summary to."""
        self.summaries = Summaries(self._stored_summary, max_changed, is_lasting=snapshot.slot is not None)
        if base:
            self._broken_settings = base.settings.broken
            linker.resolver.finder.consulted |= base.settings.consulted
            linker.resolver.finder.kept |= base.settings.kept
            self.tables.hide_stored(path[len(prefix) :] for path in stale if path.startswith(prefix))
        sources = [path[len(prefix) :] for path in stale if snapshot.has_imports(path) and path in snapshot.blobs]
        self.tables.list_files((path, options.layer_of(path)) for path in sources)

    def list_files(self, files: Files) -> None:
        """All are listed from the start."""

    def passing_on(self, paths: Collection[str]) -> Collection[str]:
        return [source for (source,) in self.tables.select("source FROM files", paths, [_MAY_PASS_ON])]

    def parsed_for(self, path: str, part: str, parse: Parser) -> Any:
        listed = self.snapshot.project.from_top(path)
        key = f"{self.snapshot.blobs.get(listed)}.{dialect_of(path)}.{part}"
        if data := self._parsed.find(self.tables.db, [key]).get(key):
            return unmarshal(data)
        result = super().parsed_for(path, part, parse)
        if listed not in self.snapshot.unsettled:
            self._parsed.fresh[key] = marshal.dumps(result)
        return result

    def type_uses(self, paths: list[str]) -> Iterator[tuple[str, list[TypeUse]]]:
        # An import may be asked for its `loads` after its graph was saved, when the index is closed.
        return self._results(paths, TYPE_USES) if self.tables.is_open else super().type_uses(paths)

    def is_worth_storing(self) -> bool:
        """A new summary counts, as otherwise each later run would fit it to the same changes again."""
        replaced = self.tables.db.execute("SELECT count(*) FROM replaced").fetchone()[0]
        return not self._base or replaced >= _SAVE_FROM_FILES or bool(replaced and self.summaries.made)

    @property
    def is_mostly_new(self) -> bool:
        """Whether no stored graph is near enough for its summaries to be fitted."""
        return self._changed is None

    def has_learned(self) -> bool:
        """Whether there is something to store, even without the graph."""
        return bool(self.summaries.made or (self._base and self.snapshot.origin and not self._base.has_same_origin))

    def store(self, *, with_graph: bool) -> None:
        """Ends reading, and stores what was parsed and summarized."""
        db, base = self.tables.db, self._base
        broken_settings = self.broken_settings() if with_graph else {}  # Found before the lock is taken.
        summaries = self.summaries.to_store()
        unsettled = set(map(self.snapshot.project.from_root, self.snapshot.unsettled))
        db.execute("COMMIT")
        db.execute("BEGIN IMMEDIATE")
        with db:
            if not self._parsed.trusted:
                delete_graphs(db, keep=0)
                db.execute("DELETE FROM parsed")
            self._parsed.save(db, self.snapshot)
            is_current = not base or is_still_stored(db, base)
            if is_current and with_graph:
                finder = self.linker.resolver.finder
                settings = Settings(finder.consulted, broken_settings, finder.kept)
                stored = store_graph(db, self.snapshot, self.options.key, base, settings)
                carry_over(db, base.id if base else None, stored, self._changed)
                store_summaries(db, stored, summaries, unsettled)
            elif is_current and base:
                if self.snapshot.origin:
                    store_origin(db, base.id, self.snapshot, base.old_blobs)
                if self._changed is not None:
                    loaded = {source for (source,) in db.execute("SELECT source FROM replaced")}
                    store_summaries(db, base.id, summaries, self._changed | loaded | unsettled)
        self._parsed.trusted = True

    def _stored_summary(self, key: str) -> Stored | None:
        if not self._base or self._changed is None or not self.tables.is_open:
            return None
        if (address := (self._base.id, self._base.stamp, key)) not in self._summaries_read:
            self._summaries_read[address] = read_summary(self.tables.db, self._base.id, key)
        found = self._summaries_read[address]
        return found and (found[0], found[1] | self._changed)

    def _extractions(self, sources: list[str]) -> Iterator[tuple[str, Any, Any, Any]]:
        if self._base:
            self.tables.hide_stored(sources)
        for path, (found, problems, directive) in self._results(sources, IMPORTS):
            yield path, found, problems, directive

    def _results(self, sources: list[str], part: str) -> Iterator[tuple[str, Any]]:
        prefix = self.snapshot.project.prefix
        for path, data in self._parsed.results(self.tables.db, self.snapshot, [prefix + it for it in sources], part):
            yield path[len(prefix) :], unmarshal(data)

    def _affected_by(self, old_blobs: dict[str, str | None]) -> set[str]:
        """The changed files, and those with an import that may now have another target."""
        added_or_deleted = (path for path, blob in old_blobs.items() if blob is None or path not in self.snapshot.blobs)
        probing = self.tables.files_that_probed({key for path in added_or_deleted for key in change_keys(path)})
        return {*old_blobs, *(self.snapshot.project.prefix + path for path in probing)}
