"""Where a project is on disk. Found without starting git, because a hook has no time for that."""

import os
import re
from posixpath import relpath
from typing import NamedTuple
lazy import zlib

lazy from platformdirs import user_cache_dir

from code_kit.paths import join

CONFIG_PATH = ".claude/code-kit.json"
BASELINE_PATH = ".claude/code-kit.baseline.json"


class Project(NamedTuple):
    """Users see paths relative to `root`. Snapshots start at `top`, as settings may lie above the root."""

    root: str
    top: str
    """The top of the git working tree, or the root outside git."""
    prefix: str
    """The way from the top to the root, with a final slash, or empty."""
    git_dir: str | None
    common_dir: str | None
    """The git folder that all worktrees share."""

    def from_top(self, path: str) -> str:
        return join(self.prefix[:-1], path) if self.prefix else path

    def from_root(self, path: str) -> str:
        if path.startswith(self.prefix):
            return path[len(self.prefix) :]
        return relpath(f"{self.top}/{path}", f"{self.top}/{self.prefix}")

    def relative(self, path: str, cwd: str = ".") -> str:
        """A path that a user or an agent gave, relative to the root, with `..` and symbolic links resolved."""
        relative = os.path.relpath(os.path.realpath(os.path.join(cwd, path)), self.root).replace(os.sep, "/")
        return "" if relative == "." else as_text(os.fsencode(relative))

    def absolute(self, path: str) -> str:
        return on_disk(self.root, path)

    def is_sparse(self) -> bool:
        return bool(self.git_dir and os.path.exists(os.path.join(self.git_dir, "info", "sparse-checkout")))

    def cache_dir(self) -> str:
        override = os.environ.get("CODE_KIT_CACHE_DIR")
        if self.common_dir and not override:
            return os.path.join(self.common_dir, "code-kit")
        if not override:
            override = user_cache_dir("code-kit")
        return os.path.join(os.path.abspath(override), short_name(self.common_dir or self.root))


def locate(start: str = ".") -> Project:
    """The project around a folder: the nearest one with a config, else the git working tree, else the folder."""
    start = folder = os.path.realpath(start)
    root = None
    while True:
        if root is None and os.path.lexists(os.path.join(folder, CONFIG_PATH)):
            root = folder
        if git_dir := _git_dir(folder):
            root = root or folder
            prefix = as_text(os.fsencode(root[len(folder) :].replace(os.sep, "/").strip("/")))
            return Project(root, folder, prefix and prefix + "/", git_dir, _pointed_to(git_dir, "commondir") or git_dir)
        folder, name = os.path.split(folder)
        if not name:
            return Project(root or start, root or start, "", None, None)


def as_text(path: bytes) -> str:
    r"""Bytes that are not UTF-8 become `\xff`, which SQLite, JSON and terminals can all hold."""
    return path.decode(errors="backslashreplace")


def as_bytes(path: str) -> bytes:
    data = path.encode(errors="surrogateescape")
    return re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), data) if "\\x" in path else data


def on_disk(folder: str, path: str) -> str:
    return f"{folder}/{path if path.isascii() and chr(92) not in path else os.fsdecode(as_bytes(path))}"


def short_name(path: str) -> str:
    """A file name that stands for a path."""
    data = os.fsencode(path)
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def _git_dir(folder: str) -> str | None:
    git_dir = _pointed_to(folder, ".git") or os.path.join(folder, ".git")
    return git_dir if os.path.lexists(os.path.join(git_dir, "HEAD")) else None


def _pointed_to(folder: str, name: str) -> str | None:
    """Follows a file that holds a path, as `.git` and `commondir` do in a linked worktree."""
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return os.path.realpath(os.path.join(folder, os.fsdecode(file.read().removeprefix(b"gitdir: ").strip())))
    except OSError, ValueError:
        return None
