"""Keeps what lies behind large barrels for graphs without the index, which would read hundreds of files for an import.

The index could tell, but only after git has listed the whole tree. A memo is checked against just its own files.
"""

import contextlib
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import cache, partial
from typing import Any

from code_kit.analyzer.extraction.found import Exports, is_passed_on
from code_kit.index import git, identity
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.linker import Linker
from code_kit.index.graph.loader import Loader
from code_kit.index.graph.model import GraphOptions, Import
from code_kit.index.graph.re_exports import ReExports
from code_kit.index.graph.tables import Row
from code_kit.index.memo import keep, recall
from code_kit.index.snapshots.disk import Disk
from code_kit.index.snapshots.observed import Observations, ObservedDisk, Stamps

_SLOTS = 1024
_KEEP_FROM_WORK = 30  # In files read and imports resolved. Less is as quick to do again as to check.
_WORK_OF_A_PARSE = 10


class BarrelMemos:
    """Serves the graphs of one question: those of the working tree, and of changes proposed to it."""

    def __init__(self, disk: Disk, options: GraphOptions) -> None:
        self._disk = disk
        self._options = options
        self._folder = os.path.join(disk.project.cache_dir(), "barrels")
        self._key = ascii((disk.project.root, options.key))
        self._code: set[str] = set()
        """The files of the code that made the recalled memos. This run may keep their answers without loading it."""
        self._passing_nothing: set[str] = set()
        self._passed_on: dict[str, tuple[list[Row], Observations]] = {}
        """The imports that a file passes on, and what their targets rest on."""
        self._exports: dict[str, Exports] = {}
        self._asked: list[tuple[list[str], list[Import]]] = []
        """Each batch of files that was asked about, in order, with the imports that they pass on."""
        self._work: Counter[str] = Counter()
        """What had to be done for each file, as no memo held it."""

    def re_exports(self, graph: Graph, given: Iterable[str]) -> ReExports:
        """`given` are the files whose imports the graph does not take from their content."""
        assert isinstance(graph.snapshot, Disk)
        differing = {*given, *map(graph.project.from_root, graph.snapshot.changes)}
        return ReExports(partial(self._exports_in, graph, differing), partial(self._passed_on_in, graph, differing))

    def save(self, since_ns: int) -> None:
        """No graph read a file before `since_ns`."""
        for barrel, files in self._barrels() if self._work.total() >= _KEEP_FROM_WORK else ():
            # Work counts for one barrel only, or many that lead to the same files would each be resolved again.
            if sum(self._work.pop(path, 0) for path in files) >= _KEEP_FROM_WORK:
                with contextlib.suppress(OSError, git.GitError), contextlib.closing(ObservedDisk(self._disk)) as disk:
                    memo, code = self._memo_of(files, disk, since_ns), self._code.union(identity.loaded_code())
                    keep(*self._address(barrel), (*memo, code), reads=code)

    def _barrels(self) -> Iterator[tuple[str, set[str]]]:
        """Each file that was not reached through another, with all that were asked about from there on."""
        targets: dict[str, set[str]] = {}
        barrels, reached = set[str](), set[str]()
        for paths, imports in self._asked:
            barrels |= set(paths) - reached
            targets |= {path: set() for path in paths if path not in targets}
            for found in imports:
                if found.target and found.source in targets:
                    targets[found.source].add(found.target)
                    reached.add(found.target)
        return ((barrel, reachable([barrel], targets) & targets.keys()) for barrel in sorted(barrels))

    def _passed_on_in(self, graph: Graph, differing: Set[str], paths: list[str]) -> list[Import]:
        on_disk = [path for path in paths if path not in differing]
        imports: list[Import] = []
        unknown = [path for path in paths if path in differing]
        for path in on_disk:
            if (rows := self._rows_in(graph, path)) is None:
                unknown.append(path)
            elif rows:
                imports += map(graph.import_from, rows)
        if unknown:
            imports += (fresh := graph.passed_on(unknown))
            counts = Counter(found.source for found in fresh)
            for path in (path for path in unknown if path not in differing and path not in self._passed_on):
                self._work[path] += 1 + counts[path]
                if not counts[path] and graph.is_readable(path):
                    self._passing_nothing.add(path)
        self._asked.append((on_disk, imports))
        return imports

    def _rows_in(self, graph: Graph, path: str) -> list[Row] | None:
        """None if they have to be worked out."""
        if path not in self._passing_nothing and path not in self._passed_on:
            self._recall(path)
        if path in self._passed_on:
            rows, observations = self._passed_on[path]
            assert isinstance(graph.snapshot, Disk)
            return rows if observations.survive(graph.snapshot, self._disk) else None
        return [] if path in self._passing_nothing else None

    def _exports_in(self, graph: Graph, differing: Set[str], path: str) -> Exports:
        if path in self._exports and path not in differing:
            return self._exports[path]
        exports = graph.exports(path)
        if path not in differing and graph.is_readable(path):
            self._exports[path] = exports
            self._work[path] += _WORK_OF_A_PARSE
        return exports

    def _recall(self, barrel: str) -> None:
        if not (memo := recall(*self._address(barrel))):
            return
        by_file, observations, project = memo[0], Observations._make(memo[1]), self._disk.project
        self._code |= memo[2]
        stamps = Stamps(project)

        @cache
        def unchanged() -> list[str]:
            return [path for path, (stamp, _, _) in by_file.items() if stamp == stamps[project.from_top(path)]]

        have_same_targets = observations.hold_on(self._disk, stamps, meanwhile=unchanged)
        for path in unchanged():
            _, rows, exports = by_file[path]
            if rows is None:
                self._passing_nothing.add(path)
            elif have_same_targets:
                self._passed_on[path] = rows, observations
            if exports:
                self._exports[path] = Exports._make(exports)

    def _memo_of(self, files: set[str], disk: ObservedDisk, since_ns: int) -> Any:
        """The imports are resolved once more, on a disk that nothing else has looked at. Raises OSError."""
        project, passing = disk.project, sorted(files - self._passing_nothing)
        loader = Loader(disk, self._options, Linker(disk, self._options))
        rows: dict[str, list[Row]] = {path: [] for path in passing}
        with contextlib.closing(loader.tables):
            for path in loader.passing_on(passing):  # The memo must not depend on their other imports.
                whole = loader.extractions[path]
                loader.extractions[path] = whole._replace(imports=list(filter(is_passed_on, whole.imports)))
            for found in Graph(loader).passed_on(passing):
                rows[found.source].append(tuple(found))
        if any(loader.has_imports(path) and not loader.is_readable(path) for path in passing):
            raise OSError("a file could not be read")
        now = Stamps(project)
        stamps = {path: now.settled(project.from_top(path), since_ns) for path in files}
        by_file = {path: (stamp, rows.get(path), tuple(self._exports.get(path, ()))) for path, stamp in stamps.items()}
        return by_file, tuple(disk.observations(since_ns))

    def _address(self, barrel: str) -> tuple[str, bytes]:
        key = f"{self._key} {barrel!a}".encode()
        return os.path.join(self._folder, str(zlib.crc32(key) % _SLOTS)), key
