"""Notes what was looked at in the working tree, so that a later run can tell quickly whether it would see the same."""

import os
from collections.abc import Callable
from typing import NamedTuple

from code_kit.index.project import Project, on_disk
from code_kit.index.snapshots.base import is_plain_source
from code_kit.index.snapshots.disk import Disk
from code_kit.index.snapshots.ignores import IgnoreRules
from code_kit.paths import parent, upwards

Stamp = tuple[int, int, int, int] | None
"""Changes when a file does, or the list of a folder's entries. None if there is no such thing."""

UNSETTLED = (0, 0, 0, 0)
"""Equals no stamp."""
SETTLES_IN_NS = 2 * 10**9  # Some file systems count time so coarsely. Within it, a second change may keep the stamp.


class Stamps(dict[str, Stamp]):
    """By path from the top. Each is taken when it is first asked for."""

    def __init__(self, project: Project) -> None:
        self._top = project.top

    def __missing__(self, path: str) -> Stamp:
        try:
            info = os.stat(on_disk(self._top, path))
            self[path] = info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino
        except OSError, ValueError:  # A specifier can hold what no path can.
            self[path] = None
        return self[path]

    def settled(self, path: str, read_since_ns: int) -> Stamp:
        """One that stands for what was read, or else UNSETTLED."""
        stamp = self[path]
        return UNSETTLED if stamp and max(stamp[:2]) >= read_since_ns - SETTLES_IN_NS else stamp


class Observations(NamedTuple):
    folders: dict[str, tuple[Stamp, str]]
    """Each with its entries."""
    files: dict[str, Stamp]
    """Those that were read."""
    ignored: dict[str, bool]
    searches: dict[tuple[str, str], list[str]]
    """The files of some name below a folder."""

    def still_hold(self, disk: Disk, stamps: Stamps, meanwhile: Callable[[], object]) -> bool:
        """`disk` is the working tree as it is, with no changes proposed. `meanwhile` may run while git works."""
        for folder, (stamp, entries) in self.folders.items():
            if stamp != stamps[folder] and entries != _entries_as_text(disk, folder):
                return False
        disk.ignores.ask_about(self.ignored, meanwhile)  # git fails for a path whose folder has become a link.
        return (
            all(stamp == stamps[path] for path, stamp in self.files.items())
            and self.ignored.items() <= disk.ignores.answers.items()
            and all(found == disk.all_below(*search) for search, found in self.searches.items())
        )

    def hold_with(self, proposed: Disk, disk: Disk) -> bool:
        """Whether they hold with some changes too, given that they do on the `disk`."""
        return not any(
            path in self.files
            or not is_plain_source(path)
            or (not proposed.same_targets_as and self._may_notice(path, disk))
            for path in proposed.changes
        )

    def _may_notice(self, added_or_deleted: str, disk: Disk) -> bool:
        looked_at, own = set(map(str.lower, self.folders)), parent(added_or_deleted)  # See `in_any_case`.
        return any(it.lower() in looked_at and (it == own or not disk.is_folder(it)) for it in upwards(own))


class ObservedDisk(Disk):
    """`close` it after use."""

    def __init__(self, disk: Disk) -> None:
        super().__init__(disk.project, IgnoreRules(disk.project), disk.listed)
        self._read: set[str] = set()

    def read(self, path: str) -> bytes:
        self._read.add(path)
        try:
            return super().read(path)
        except OSError as error:
            self._note(error)
            raise

    def observations(self, since_ns: int) -> Observations:
        """Nothing was looked at before `since_ns`, by `time.time_ns`. Raises OSError if a look has failed."""
        if self._failure:
            raise self._failure
        stamps = Stamps(self.project)
        folders = {it: (stamps.settled(it, since_ns), _entries_as_text(self, it)) for it in self._folders}
        files = {path: stamps.settled(path, since_ns) for path in self._read}
        return Observations(folders, files, self.ignores.answers, self._searches)

    def close(self) -> None:
        self.ignores.close()


def _entries_as_text(disk: Disk, folder: str) -> str:
    """Saving a file often replaces it, which changes the folder's stamp but not this."""
    return "\0".join(f"{name}/{_kind(entry)}" for name, entry in sorted(disk.entries(folder).items()))


def _kind(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return "link " + os.readlink(entry.path)
    return "file" if entry.is_file() else "folder" if entry.is_dir() else ""
