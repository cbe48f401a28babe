"""What all snapshots share."""

import contextlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from code_kit.analyzer.languages import WITH_IMPORTS
from code_kit.analyzer.resolution.finder import is_settings
from code_kit.documents import parse_json
from code_kit.index.memo import remembered
from code_kit.index.project import Project
from code_kit.paths import join, parent

Overlay = Mapping[str, bytes | None]
"""The new content of each changed file, or None for a deleted one."""

_MAX_LINK_HOPS = 40


class Snapshot(ABC):
    """Its paths are relative to the project's `top`."""

    project: Project
    same_targets_as: Snapshot | None = None
    """The snapshot that this one was made from, if every specifier resolves in both alike."""

    @abstractmethod
    def listed(self) -> Any:
        """The same files as a `Listing`, which knows all of them."""

    @abstractmethod
    def with_changes(self, changes: Overlay) -> Snapshot: ...

    @abstractmethod
    def is_file(self, path: str) -> bool: ...

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def in_any_case(self, path: str) -> str | None: ...

    @abstractmethod
    def read(self, path: str) -> bytes:
        """Raises OSError. Of an oversized file, just enough to tell that it is."""

    @abstractmethod
    def json_files(self, glob: str) -> list[str]: ...

    @abstractmethod
    def link(self, path: str) -> str | None:
        """What the path points at, if it is a symbolic link."""

    def unless_retargeted(self, changes: Overlay) -> Snapshot | None:
        """This snapshot, if the changes are only to the content of its source files."""
        is_edit = (
            content is not None and is_plain_source(path) and self.is_file(path) and self.link(path) is None
            for path, content in changes.items()
        )
        return (self.same_targets_as or self) if all(is_edit) else None

    def json_texts(self, glob: str) -> dict[str, bytes]:
        texts = {}
        for path in self.json_files(glob):
            with contextlib.suppress(OSError):
                texts[path] = self.read(self.real(path))
        return texts

    def parse_json(self, data: bytes) -> Any:
        return parse_json(data)

    def remembered(self, function: Callable[[bytes], Any], data: bytes) -> Any:
        return remembered(self.project, function, data)

    def real(self, path: str) -> str:
        done = ""
        pending = path.split("/")[::-1]
        hops = 0
        while pending:
            done = f"{done}/{pending.pop()}" if done else pending.pop()
            target = self.link(done)
            if target is not None:
                if os.path.isabs(target):
                    target = os.path.relpath(target, os.path.join(self.project.top, parent(done))).replace(os.sep, "/")
                pending += join(parent(done), target).split("/")[::-1]
                done = ""
                hops += 1
                if hops > _MAX_LINK_HOPS:
                    return path
        return done

    def content(self, path: str) -> bytes | None:
        """The content of a file given relative to the root, or None if there is none."""
        path = self.real(self.project.from_top(path))
        return self.read(path) if self.is_file(path) else None


def is_plain_source(path: str) -> bool:
    """Whether the content of a file has no say in what any specifier resolves to."""
    return path.endswith(WITH_IMPORTS) and not is_settings(path)
