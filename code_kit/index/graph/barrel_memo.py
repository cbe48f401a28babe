"""One file in the cache, with what lies behind one barrel. It is checked against just the files that it is about."""

import contextlib
import os
import zlib
from collections.abc import Callable, Mapping, Set
from functools import cache, partial
from typing import NamedTuple

from code_kit.analyzer.extraction.found import Exports, is_passed_on
from code_kit.index import git, identity
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.linker import Linker
from code_kit.index.graph.loader import Loader
from code_kit.index.graph.model import GraphOptions
from code_kit.index.graph.tables import Row
from code_kit.index.memo import keep, recall
from code_kit.index.snapshots.disk import Disk
from code_kit.index.snapshots.observed import Observations, ObservedDisk, Stamps

_SLOTS = 1024


class Recalled(NamedTuple):
    """What still holds of a memo."""

    passing_nothing: set[str]
    passed_on: dict[str, list[Row]]
    """The fields of the imports that each of the other files passes on."""
    has_targets_of: Callable[[Disk], bool]
    """Whether those lead to the same files with some changes proposed."""
    exports: dict[str, Exports]


class BarrelMemos:
    def __init__(self, disk: Disk, options: GraphOptions) -> None:
        self._disk = disk
        self._options = options
        self._folder = os.path.join(disk.project.cache_dir(), "barrels")
        self._key = ascii((disk.project.root, options.key))
        self._code: set[str] = set()
        """The files of the code that made the recalled memos. This run may keep their answers without loading it."""

    def recall(self, barrel: str) -> Recalled | None:
        if not (memo := recall(*self._address(barrel))):
            return None
        old_stamps, passed_on, exports, observed, code = memo
        self._code |= code
        project, observations = self._disk.project, Observations._make(observed)
        stamps = Stamps(project)

        @cache
        def unchanged() -> set[str]:
            return {path for path, stamp in old_stamps.items() if stamp == stamps[project.from_top(path)]}

        have_same_targets = observations.still_hold(self._disk, stamps, meanwhile=unchanged)
        return Recalled(
            unchanged() - passed_on.keys(),
            passed_on if have_same_targets else {},
            cache(partial(observations.hold_with, disk=self._disk)),
            {path: Exports._make(exports[path]) for path in unchanged() & exports.keys()},
        )

    def keep(
        self, barrel: str, files: Set[str], passing_nothing: Set[str], exports: Mapping[str, Exports], since_ns: int
    ) -> None:
        """What is known of the `files` behind a barrel was read after `since_ns`. A failure only costs the memo."""
        project, stamps = self._disk.project, Stamps(self._disk.project)
        with contextlib.suppress(OSError, git.GitError), contextlib.closing(ObservedDisk(self._disk)) as disk:
            passed_on = self._passed_on(sorted(files - passing_nothing), disk)
            observed = tuple(disk.observations(since_ns))
            settled = {path: stamps.settled(project.from_top(path), since_ns) for path in files}
            own_exports = {path: tuple(exports[path]) for path in files if path in exports}
            code = self._code.union(identity.loaded_code())
            keep(*self._address(barrel), (settled, passed_on, own_exports, observed, code), reads=code)

    def _passed_on(self, paths: list[str], disk: ObservedDisk) -> dict[str, list[Row]]:
        """The imports are resolved once more, on a disk that nothing else has looked at. Raises OSError."""
        loader = Loader(disk, self._options, Linker(disk, self._options))
        rows: dict[str, list[Row]] = {path: [] for path in paths}
        with contextlib.closing(loader.tables):
            for path in loader.passing_on(paths):  # The memo must not depend on their other imports.
                whole = loader.extractions[path]
                loader.extractions[path] = whole._replace(imports=list(filter(is_passed_on, whole.imports)))
            for found in Graph(loader).passed_on(paths):
                rows[found.source].append(tuple(found))
        if any(loader.has_imports(path) and not loader.is_readable(path) for path in paths):
            raise OSError("a file could not be parsed")
        return rows

    def _address(self, barrel: str) -> tuple[str, bytes]:
        key = f"{self._key} {barrel!a}".encode()
        return os.path.join(self._folder, str(zlib.crc32(key) % _SLOTS)), key
