"""Copies the plugin's skills into the folders where hosts look for skills.

A record of checksums beside the copies tells one that is out of date from one that someone has edited.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from code_kit.cli.hosts.host import Host
from code_kit.cli.install.files import FileChange, as_it_is, unchanged
from code_kit.errors import UserError
from code_kit.index.project import Project

RECORD = "code-kit-skills.json"
_IN_THE_WHEEL, _IN_A_CHECKOUT = (Path(__file__).parents[up] / "skills" for up in (1, 3))
_COPY = re.compile(r"code-kit-[a-z-]+/[\w-][\w.-]*")


class SkillsFolder:
    def __init__(self, path: str, read: Callable[[str], FileChange]) -> None:
        self._path, self._read = path, read
        self._record = self._file(RECORD)
        self._checksums = _read_record(self._record)
        self.notes: list[str] = []

    def with_skills(self, *, force: bool) -> list[FileChange]:
        """With `force`, an edited file is replaced too, after a backup."""
        return self._holding(shipped_files(), force=force)

    def without_skills(self) -> list[FileChange]:
        return self._holding({}, force=False)

    def _holding(self, wanted: dict[str, bytes], *, force: bool) -> list[FileChange]:
        shipped, changes = shipped_files(), []
        checksums = {name: _checksum(content) for name, content in wanted.items()}
        for name in sorted(shipped.keys() | self._checksums.keys()):
            file, new = self._file(name), wanted.get(name)
            ours = (self._checksums.get(name), _checksum(shipped.get(name)))
            if _checksum(file.old) == _checksum(new):
                changes.append(file)
            elif file.old is None or _checksum(file.old) in ours:
                changes.append(file._replace(new=new))
            elif force and new:
                changes += [self._backup(name, file), file._replace(new=new)]
            else:
                way_out = "To replace it and keep a backup, add --force." if new else "Delete it if you do not need it."
                self.notes.append(f"{file.name} is not as code-kit wrote it, so it was left alone. {way_out}")
                checksums[name] = self._checksums.get(name)  # It is updated again once the edit is undone.
        return [*changes, self._recording(checksums) if wanted else self._record._replace(new=None)]

    def _recording(self, checksums: dict[str, str | None]) -> FileChange:
        if checksums == self._checksums:
            return self._record
        return self._record._replace(new=json.dumps(checksums, indent=2).encode() + b"\n")

    def _backup(self, name: str, file: FileChange) -> FileChange:
        names = (f"{name}.bak{number if number > 1 else ''}" for number in count(1))
        return next(backup for backup in map(self._file, names) if backup.old is None)._replace(new=file.old)

    def _file(self, name: str) -> FileChange:
        return self._read(os.path.join(self._path, name))


def skills_folders(project: Project, hosts: list[Host], *, is_personal: bool) -> list[SkillsFolder]:
    """Each folder once, even if several hosts read it or a link leads to it."""

    def read(path: str) -> FileChange:
        return unchanged(path, path) if is_personal else as_it_is(project, path)

    paths = (host.personal_skills_folder() if is_personal else project.absolute(host.skills_folder) for host in hosts)
    return [SkillsFolder(path, read) for path in {os.path.realpath(path): path for path in paths}.values()]


def shipped_files() -> dict[str, bytes]:
    """By their paths in a skills folder. Each name gets a prefix, since hosts have their own `init` and `review`."""
    return {f"code-kit-{path.parent.name}/{path.name}": _prefixed(path.read_text("utf-8")) for path in _originals()}


def _originals() -> list[Path]:
    folder = _IN_THE_WHEEL if _IN_THE_WHEEL.is_dir() else _IN_A_CHECKOUT
    return sorted(folder.glob("*/[!.]*"))


def _prefixed(text: str) -> bytes:
    return re.sub(r"\A---\nname: ", r"\g<0>code-kit-", text).replace("`code-kit:", "`code-kit-").encode()


def _checksum(content: bytes | None) -> str | None:
    """git may give a file other line ends on disk than in a commit."""
    return None if content is None else hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _read_record(record: FileChange) -> dict[str, str | None]:
    """It is committed, so anyone may have written it: it can name only files in code-kit's own folders."""
    try:
        checksums = json.loads(b"{}" if record.old is None else record.old)
    except ValueError:
        checksums = None
    if not isinstance(checksums, dict) or not all(map(_COPY.fullmatch, checksums)):
        raise UserError(f"{record.name} is damaged, so nothing was written. Restore or delete it, and run this again.")
    return checksums
