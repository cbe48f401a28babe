"""The import graph of one snapshot. Each question loads the files that it is about."""

import contextlib
from collections.abc import Callable
from functools import cached_property
from typing import Any

from code_kit.analyzer.extraction.found import Exports
from code_kit.analyzer.loads import IF_USED
from code_kit.analyzer.resolution.packages import Package
from code_kit.index.graph.dropped import DroppedImports
from code_kit.index.graph.loader import Loader
from code_kit.index.graph.model import Import
from code_kit.index.graph.re_exports import ReExports
from code_kit.index.graph.tables import Row
from code_kit.index.graph.where import (
    ALL,
    AS_WRITTEN,
    HAS_TARGET,
    IS_DROPPED,
    OF_A_PACKAGE,
    PASSED_ON,
    Condition,
    Files,
)
from code_kit.notes import Note
lazy from code_kit.analyzer.extraction.exports import read_exports
lazy from code_kit.index.snapshots.listing import Listing

# `+` keeps SQLite from merging two sorted scans, which is slower than sorting the few rows found.
IN_SOURCE_ORDER = "ORDER BY +source, position"
_NO_STYLESHEET = Condition("is_source")


class Graph:
    """Paths are relative to the root. A `Workspace` gives graphs, and they last until it saves."""

    def __init__(self, loader: Loader, re_exports_of: Callable[[Graph], ReExports] | None = None) -> None:
        """`re_exports_of` is given where some answers may be remembered from earlier runs."""
        self.snapshot = loader.snapshot
        self.project = loader.snapshot.project
        self.options = loader.options
        self.resolver = loader.linker.resolver
        self.load = loader.load
        """Loads many files in one go, which is quicker than question by question."""
        self.files_that_probed = loader.tables.files_that_probed
        self.passing_on = loader.passing_on
        self.parsed_for = loader.parsed_for
        self.is_readable = loader.is_readable
        self.summaries = loader.summaries
        self.shared: dict[object, Any] = {}
        """What queries work out once for this graph, each under a key of its own."""
        self._exports: dict[str, Exports] = {}
        self._loader = loader
        self._re_exports_of = re_exports_of
        self._dropped = dropped = DroppedImports(loader)
        loader.tables.db.create_function("is_dropped", 3, dropped.was_found)

        class ImportOfGraph(Import):
            __slots__ = ()

            def _is_dropped(self) -> bool:
                return dropped.is_dropped(self.source, self.line, self.specifier)

        self.import_from = ImportOfGraph._make
        """Takes the fields of an import."""

    @property
    def listing(self) -> Listing:
        listing: Listing = self.snapshot.listed()
        return listing

    @cached_property
    def re_exports(self) -> ReExports:
        return self._re_exports_of(self) if self._re_exports_of else ReExports(self.exports, self.passed_on)

    def passed_on(self, paths: list[str]) -> list[Import]:
        """The imports that some files may export again. `re_exports` keeps the answers."""
        return self.imports(self.passing_on(paths), PASSED_ON)

    def exports(self, path: str) -> Exports:
        if path not in self._exports:
            self._exports[path] = Exports([], {}, [], False)
            if self._loader.has_imports(path):
                with contextlib.suppress(OSError):
                    fields = self.parsed_for(path, "exports", lambda *file: tuple(read_exports(*file)))
                    self._exports[path] = Exports(*fields)
        return self._exports[path]

    def exports_read(self) -> set[str]:
        """The files whose exports have been asked for."""
        return set(self._exports)

    def has_file(self, path: str) -> bool:
        return self.snapshot.is_file(self.project.from_top(path))

    def package_around(self, folder: str) -> Package | None:
        """That of the nearest package.json."""
        return self.resolver.packages.nearest(self.project.from_top(folder))

    def sources(self, files: Files = ALL) -> list[str]:
        """The source files, in no order. Nothing is parsed for this."""
        return self.importers(files, _NO_STYLESHEET)

    def importers(self, files: Files = ALL, *conditions: Condition) -> list[str]:
        """Likewise, with the stylesheets."""
        self._loader.list_files(files)
        return [source for (source,) in self._loader.tables.select("source FROM files", files, conditions)]

    def count_sources(self) -> tuple[int, int]:
        """How many there are, and how many of them are in a layer."""
        self._loader.list_files(ALL)
        return self._loader.tables.count_sources()

    def imports(self, files: Files = ALL, *conditions: Condition) -> list[Import]:
        """The imports of some files that meet all the conditions, by file and in source order."""
        rows = self.rows(", ".join(Import._fields), files, *conditions, order=IN_SOURCE_ORDER)
        return list(map(self.import_from, rows))

    def prepare_loads(self, imports: list[Import]) -> list[Import]:
        """Gives the same imports, whose `loads` now costs nothing more."""
        self._dropped.find(found.source for found in imports if found.provisional_loads == IF_USED)
        return imports

    def count_imports(self, files: Files = ALL, *conditions: Condition) -> int:
        return sum(count for (count,) in self.rows("count(*)", files, *conditions, AS_WRITTEN))

    def edges(self, files: Files = ALL, *conditions: Condition) -> list[tuple[str, str]]:
        """The importer and the target of each import that has one, in no order. It is quicker than `imports`."""
        return self.rows("source, target", files, *conditions, HAS_TARGET)

    def targets(self, files: Files = ALL, *conditions: Condition) -> set[str]:
        return {target for (target,) in self.rows("DISTINCT target", files, *conditions, HAS_TARGET)}

    def packages(self) -> list[str]:
        """The names of all that are imported, sorted. Those of the workspace and builtins count."""

        def an_importer_of_each(files: Files) -> dict[str, str]:
            return dict(self.rows("package, min(source)", files, OF_A_PACKAGE, order="GROUP BY package"))

        def fit(stored: dict[str, str], changed: set[str]) -> dict[str, str] | None:
            known = {name: source for name, source in stored.items() if source not in changed}
            known |= an_importer_of_each(changed)
            return known if known.keys() >= stored.keys() else None

        return sorted(self.summaries.get("packages", lambda: an_importer_of_each(ALL), fit))

    def problems(self, files: Files = ALL) -> list[Note]:
        """What could not be read or understood in some files."""
        self.load(files)
        rows = self._loader.tables.select("source, line, kind, detail FROM problems", files, order=IN_SOURCE_ORDER)
        return list(map(Note._make, rows))

    def settings_problems(self) -> list[Note]:
        return [Note(path, 0, "settings", problem) for path, problem in self._loader.broken_settings().items()]

    def all_problems(self) -> list[Note]:
        in_sources = self.problems()  # Resolving may come across more settings files.
        return self.settings_problems() + in_sources

    def rows(self, columns: str, files: Files = ALL, *conditions: Condition, order: str = "") -> list[Row]:
        """For queries in index/ alone: columns in SQL, which may call the first condition's function `function0`."""
        self.load(files)
        select = self._loader.tables.select
        cheap = [condition for condition in conditions if IS_DROPPED not in condition.sql]
        if IS_DROPPED in columns or len(cheap) < len(conditions):
            undecided = Condition("provisional_loads = ?", (IF_USED,))
            self._dropped.find(
                source for (source,) in select("DISTINCT source FROM imports", files, [*cheap, undecided])
            )
        return select(f"{columns} FROM imports", files, conditions, order)
