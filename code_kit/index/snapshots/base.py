"""What all snapshots share."""

import contextlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from code_kit.documents import parse_json
from code_kit.index.memo import remembered
from code_kit.index.project import Project
from code_kit.paths import join, parent

Changes = Mapping[str, bytes | None]
"""The new content of each changed file, or None for a deleted one."""

_MAX_LINK_HOPS = 40


class Snapshot(ABC):
    """Its paths are relative to the project's `top`."""

    project: Project

    @abstractmethod
    def is_file(self, path: str) -> bool: ...

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def read(self, path: str) -> bytes:
        """Raises OSError. Of an oversized file, just enough to tell that it is."""

    @abstractmethod
    def json_files(self, glob: str) -> list[str]: ...

    @abstractmethod
    def link(self, path: str) -> str | None:
        """What the path points at, if it is a symbolic link."""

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


def is_installed(path: str) -> bool:
    return "/node_modules/" in "/" + path
