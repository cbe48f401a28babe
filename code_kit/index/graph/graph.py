"""The import graph of one snapshot. Each question loads the files that it is about."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from code_kit.analyzer.resolution.packages import Package
from code_kit.index.graph.loader import Loader
from code_kit.index.graph.model import Import
from code_kit.index.graph.re_exports import ReExports
from code_kit.index.graph.tables import Row
from code_kit.index.graph.where import ALL, HAS_TARGET, Condition, Files
from code_kit.notes import Note

if TYPE_CHECKING:
    from code_kit.index.snapshots.listing import Listing

# `+` keeps SQLite from merging two sorted scans, which is slower than sorting the few rows found.
IN_SOURCE_ORDER = "ORDER BY +source, position"


class Graph:
    """Paths are relative to the root. A `Workspace` gives graphs, and they last until it saves."""

    def __init__(self, loader: Loader) -> None:
        self.snapshot = loader.snapshot
        self.project = loader.snapshot.project
        self.options = loader.options
        self.resolver = loader.linker.resolver
        self.load = loader.load
        """Loads many files in one go, which is quicker than question by question."""
        self.exports = cache(loader.exports)
        self._loader = loader

    @property
    def listing(self) -> "Listing":
        listing: Listing = self.snapshot.listed()
        return listing

    @cached_property
    def re_exports(self) -> ReExports:
        return ReExports(self.exports, self.imports)

    def has_file(self, path: str) -> bool:
        return self.snapshot.is_file(self.project.from_top(path))

    def package_around(self, folder: str) -> Package | None:
        """That of the nearest package.json."""
        return self.resolver.packages.nearest(self.project.from_top(folder))

    def sources(self, files: Files = ALL) -> list[str]:
        """The source files, in no order. Nothing is parsed for this."""
        self._loader.list_files(files)
        return [source for (source,) in self._loader.tables.select("source FROM files", files)]

    def count_sources(self) -> tuple[int, int]:
        """How many there are, and how many of them are in a layer."""
        self._loader.list_files(ALL)
        return self._loader.tables.select("count(*), count(source_layer) FROM files", ALL)[0]

    def imports(self, files: Files = ALL, *conditions: Condition) -> list[Import]:
        """The imports of some files that meet all the conditions, by file and in source order."""
        return list(map(Import._make, self.rows(", ".join(Import._fields), files, *conditions, order=IN_SOURCE_ORDER)))

    def count_imports(self, files: Files = ALL, *conditions: Condition) -> int:
        return sum(count for (count,) in self.rows("count(*)", files, *conditions))

    def edges(self, files: Files = ALL, *conditions: Condition) -> list[tuple[str, str]]:
        """The importer and the target of each import that has one, in no order. It is quicker than `imports`."""
        return self.rows("source, target", files, *conditions, HAS_TARGET)

    def targets(self, files: Files = ALL, *conditions: Condition) -> set[str]:
        return {target for (target,) in self.rows("DISTINCT target", files, *conditions, HAS_TARGET)}

    def packages(self) -> list[str]:
        """The names of all that are imported, sorted. Those of the workspace and builtins count."""
        return sorted(package for (package,) in self.rows("DISTINCT package") if package)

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
        return self._loader.tables.select(f"{columns} FROM imports", files, conditions, order)
