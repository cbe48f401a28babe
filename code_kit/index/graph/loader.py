"""Fills a graph's tables straight from a snapshot's files, as questions ask for them."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from code_kit.analyzer.extraction.found import Extraction, TypeUse, failed, is_passed_on
from code_kit.analyzer.languages import SOURCES, WITH_IMPORTS, dialect_of
from code_kit.analyzer.resolution.finder import is_settings
from code_kit.batches import BATCH
from code_kit.index.graph.linker import Linker
from code_kit.index.graph.model import GraphOptions
from code_kit.index.graph.summaries import Summaries
from code_kit.index.graph.tables import Row, Tables
from code_kit.index.graph.where import ALL, LOADED, Condition, Files
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.store.database import GRAPH_TABLES
from code_kit.paths import parent
lazy from code_kit.analyzer.extraction.extract import extract, may_pass_on
lazy from code_kit.analyzer.extraction.uses import used_only_as_types

Parser = Callable[[bytes, str], Any]
"""Takes the content and the dialect of a file."""

_PENDING = Condition("pending = 1")


class Loader:
    """It keeps nothing, and costs the same in a repository of any size. `IndexedLoader` adds the index."""

    def __init__(self, snapshot: Snapshot, options: GraphOptions, linker: Linker, tables: Tables | None = None) -> None:
        self.snapshot = snapshot
        self.options = options
        self.linker = linker
        self.tables = tables or Tables()
        self.extractions: dict[str, Extraction] = {}
        """Those of the files that were read. One that is put here first is not read."""
        self.opened_ns = time.time_ns()
        self.summaries = Summaries()
        self._done: set[str | Condition] = {LOADED}
        self._failed: set[str] = set()
        self._broken_settings: dict[str, str] | None = None

    def load(self, files: Files) -> None:
        asked = {files} if isinstance(files, Condition) else set(files)
        if ALL not in self._done and not asked <= self._done:
            self.list_files(files)
            if sources := sorted(source for (source,) in self.tables.select("source FROM files", files, [_PENDING])):
                self._link(self._extractions(sources))
            self._done |= asked

    def list_files(self, files: Files) -> None:
        """Makes sure that the table of files holds these, as far as they are sources."""
        if files is not LOADED:
            paths = self.snapshot.listed().files() if isinstance(files, Condition) else files
            self.tables.list_files((path, self.options.layer_of(path)) for path in paths if self.has_imports(path))

    def passing_on(self, paths: Collection[str]) -> Collection[str]:
        """At least those that may export a name that they import. The imports of the others need not be resolved."""

        def is_candidate(path: str) -> bool:
            try:
                return path in self.extractions or self._parse(path, lambda source, _: may_pass_on(source))
            except OSError:
                return False

        sources = self._extractions([path for path in paths if self.has_imports(path) and is_candidate(path)])
        return [path for path, found, _, _ in sources if any(map(is_passed_on, found))]

    def has_imports(self, path: str) -> bool:
        listed = self.snapshot.project.from_top(path)
        is_inside = path.endswith(WITH_IMPORTS) and not path.startswith("../")
        return is_inside and self.snapshot.is_file(listed) and self.snapshot.link(listed) is None

    def is_readable(self, path: str) -> bool:
        """Whether it has imports, and no attempt to read or parse it has failed, as the next one need not."""
        return path not in self._failed and self.has_imports(path)

    def parsed_for(self, path: str, part: str, parse: Parser) -> Any:
        """What a function makes of a file. `part` names the function, whose result is plain data. Raises OSError."""
        return self._parse(path, parse)

    def type_uses(self, paths: list[str]) -> Iterator[tuple[str, list[TypeUse]]]:
        """For each source file, the statements whose names it uses only as types."""
        for path in paths:
            try:
                yield path, self._parse(path, used_only_as_types)
            except OSError:
                yield path, []

    def broken_settings(self) -> dict[str, str]:
        """What is wrong with each broken tsconfig, package.json or workspace file."""
        if self._broken_settings is None:
            resolver, project = self.linker.resolver, self.snapshot.project
            for path in filter(is_settings, self.snapshot.listed().paths):
                if path.startswith(project.prefix) or project.prefix.startswith(parent(path)):
                    resolver.check_settings(path)
            problems = sorted(resolver.finder.problems.items())
            self._broken_settings = {project.from_root(path): why for path, why in problems}
        return self._broken_settings

    def _parse(self, path: str, parse: Parser) -> Any:
        try:
            return parse(self.snapshot.read(self.snapshot.project.from_top(path)), dialect_of(path))
        except OSError:
            self._failed.add(path)
            raise

    def _extractions(self, sources: list[str]) -> Iterator[tuple[str, Any, Any, Any]]:
        """Each file with the fields of its extraction."""
        for path in sources:
            try:
                if path not in self.extractions:
                    self.extractions[path] = self._parse(path, extract)
                yield path, *self.extractions[path]
            except OSError as error:
                yield path, *failed(error)

    def _link(self, extractions: Iterable[tuple[str, Any, Any, Any]]) -> None:
        rows: dict[str, list[Row]] = {table: [] for table in GRAPH_TABLES}
        for source, found, problems, directive in extractions:
            probed, unmatched = self.linker.link(source, found, directive, rows["imports"])
            layer, passes_on = self.options.layer_of(source) or 0, any(map(is_passed_on, found))
            rows["files"].append((source, layer, +source.endswith(SOURCES), 0, +passes_on, probed))
            if problems or unmatched:
                problems = sorted([*problems, *unmatched], key=lambda problem: problem[0])
                rows["problems"] += ((source, position, *problem) for position, problem in enumerate(problems))
            if len(rows["files"]) == BATCH:
                self._flush(rows)
        self._flush(rows)

    def _flush(self, rows: dict[str, list[Row]]) -> None:
        for table, values in rows.items():
            self.tables.insert(table, values)
            values.clear()
