"""Spares graphs without the index from reading hundreds of files for one import of a barrel.

The index could tell what lies behind it, but only after git has listed the whole tree.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import partial

from code_kit.analyzer.extraction.found import Exports
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph.barrel_memo import BarrelMemos, Recalled
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import GraphOptions, Import
from code_kit.index.graph.re_exports import ReExports
from code_kit.index.graph.tables import Row
from code_kit.index.snapshots.disk import Disk

_KEEP_FROM_WORK = 30  # In files read and imports resolved. Less is as quick to do again as to check.
_WORK_OF_A_PARSE = 10


class KnownBarrels:
    """Serves the graphs of one question: those of the working tree, and of changes proposed to it."""

    def __init__(self, disk: Disk, options: GraphOptions) -> None:
        self._memos = BarrelMemos(disk, options)
        self._passing_nothing: set[str] = set()
        self._recalled: dict[str, Recalled] = {}
        """By each file whose imports it holds."""
        self._exports: dict[str, Exports] = {}
        self._asked: list[tuple[list[str], list[Import]]] = []
        """Each batch of files that was asked about, in order, with the imports that they pass on."""
        self._work: Counter[str] = Counter()
        """What had to be done for each file, as no memo held it."""

    def re_exports(self, graph: Graph, snapshot: Disk, given: Iterable[str]) -> ReExports:
        """`given` are the files whose imports the graph does not take from its snapshot."""
        differing = {*given, *map(graph.project.from_root, snapshot.changes)}
        passed_on = partial(self._passed_on_in, graph, snapshot, differing)
        return ReExports(partial(self._exports_in, graph, differing), passed_on)

    def save(self, since_ns: int) -> None:
        """No graph read a file before `since_ns`."""
        if self._work.total() < _KEEP_FROM_WORK:
            return
        for barrel, files in self._barrels():
            # Work counts for one barrel only, or many that lead to the same files would each be resolved again.
            if sum(self._work.pop(path, 0) for path in files) >= _KEEP_FROM_WORK:
                self._memos.keep(barrel, files, self._passing_nothing, self._exports, since_ns)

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

    def _passed_on_in(self, graph: Graph, snapshot: Disk, differing: Set[str], paths: list[str]) -> list[Import]:
        on_disk = [path for path in paths if path not in differing]
        imports: list[Import] = []
        unknown = [path for path in paths if path in differing]
        for path in (path for path in on_disk if path not in self._passing_nothing):
            if (rows := self._recalled_rows(path, snapshot)) is None:
                unknown.append(path)
            else:
                imports += map(graph.import_from, rows)
        if unknown:
            imports += (fresh := graph.passed_on(unknown))
            counts = Counter(found.source for found in fresh)
            for path in (path for path in unknown if path not in differing and path not in self._recalled):
                self._work[path] += 1 + counts[path]
                if not counts[path] and graph.is_readable(path):
                    self._passing_nothing.add(path)
        self._asked.append((on_disk, imports))
        return imports

    def _recalled_rows(self, path: str, snapshot: Disk) -> list[Row] | None:
        """None if they have to be worked out."""
        if path not in self._recalled and (memo := self._memos.recall(path)):
            self._passing_nothing |= memo.passing_nothing
            self._recalled |= dict.fromkeys(memo.passed_on, memo)
            self._exports |= memo.exports
        memo = self._recalled.get(path)
        return memo.passed_on[path] if memo and memo.has_targets_of(snapshot) else None

    def _exports_in(self, graph: Graph, differing: Set[str], path: str) -> Exports:
        if path in self._exports and path not in differing:
            return self._exports[path]
        exports = graph.exports(path)
        if path not in differing and graph.is_readable(path):
            self._exports[path] = exports
            self._work[path] += _WORK_OF_A_PARSE
        return exports
