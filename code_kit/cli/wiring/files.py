"""A change to a file: worked out first, shown as a diff, and only then made."""

import contextlib
import difflib
import os
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.errors import UserError
from code_kit.index.atomic import write_atomically
from code_kit.index.project import Project


class FileChange(NamedTuple):
    """None stands for no file."""

    path: str
    name: str
    """Relative to the root."""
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
        try:
            if self.action == "delete":
                os.remove(self.path)
                with contextlib.suppress(OSError):
                    os.rmdir(os.path.dirname(self.path))  # Left empty, it would pass for a host in use.
            elif self.action != "unchanged":
                write_atomically(self.path, self.new or b"", durable=True)
        except OSError as error:
            raise UserError(f"{self.name} could not be written, and is unchanged: {error.strerror}.") from None


def as_it_is(project: Project, path: str) -> FileChange:
    name = os.path.relpath(path, project.root).replace(os.sep, "/")
    if not os.path.realpath(path).startswith(os.path.join(project.top, "")):
        raise UserError(f"{name} is a link to a place outside the repository. Replace the link with a file.")
    try:
        with open(path, "rb") as file:
            content = file.read()
    except FileNotFoundError:
        return FileChange(path, name, None, None)
    except OSError as error:
        raise UserError(f"{name} cannot be read: {error.strerror}.") from None
    return FileChange(path, name, content, content)
