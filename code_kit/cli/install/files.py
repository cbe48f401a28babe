"""A change to a file: worked out first, shown as a diff, and only then made."""

import contextlib
import difflib
import os
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.errors import UserError
from code_kit.files import read_user_file, write_user_file
from code_kit.index.project import Project


class FileChange(NamedTuple):
    """None stands for no file."""

    path: str
    name: str
    """Relative to the root, but absolute for a personal file."""
    old: bytes | None
    new: bytes | None

    @property
    def action(self) -> str:
        if self.old == self.new:
            return "unchanged"
        return "create" if self.old is None else "delete" if self.new is None else "update"

    def diff(self) -> Iterator[str]:
        old, new = ((content or b"").decode("utf-8-sig", "replace").splitlines() for content in (self.old, self.new))
        names = ("/dev/null" if content is None else self.name for content in (self.old, self.new))
        return difflib.unified_diff(old, new, next(names), next(names), lineterm="")

    def make(self) -> None:
        if self.action == "delete":
            try:
                os.remove(self.path)
            except OSError as error:
                raise UserError(f"{self.name} could not be deleted: {error.strerror}.") from None
            with contextlib.suppress(OSError):
                os.rmdir(os.path.dirname(self.path))  # Left empty, it would pass for a host in use.
        elif self.action != "unchanged":
            write_user_file(self.path, self.name, self.new or b"")


def as_it_is(project: Project, path: str) -> FileChange:
    name = os.path.relpath(path, project.root).replace(os.sep, "/")
    if not os.path.realpath(path).startswith(os.path.join(project.top, "")):
        raise UserError(f"{name} is a link to a place outside the repository. Replace the link with a file.")
    return unchanged(path, name)


def unchanged(path: str, name: str) -> FileChange:
    content = read_user_file(path, name)
    return FileChange(path, name, content, content)
