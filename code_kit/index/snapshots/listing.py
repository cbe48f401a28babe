"""A snapshot that lists every file with its git blob hash."""

import hashlib
import os
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES, WITH_IMPORTS
from code_kit.files import MAX_FILE_BYTES, read_file
from code_kit.globs import Globs, split_glob
from code_kit.index import git
from code_kit.index.project import Project, as_text, on_disk
from code_kit.index.snapshots.base import Overlay, Snapshot
from code_kit.paths import is_installed

LINK = "link:"
"""Stands before the hash of a symbolic link."""


class BlobAddress(NamedTuple):
    """Where a file's content is, in a form that another process can follow."""

    top: str
    blob: str
    path: str | None = None
    """Set if the content is on disk."""
    content: bytes | None = None

    def read(self) -> tuple[bytes, str]:
        """The content and its hash, which is not `blob` if the file has changed since it was listed."""
        if self.content is not None:
            return self.content, self.blob
        if self.path is None:
            return git.read_blob(self.top, self.blob), self.blob
        content = read_file(on_disk(self.top, self.path))
        if len(content) > MAX_FILE_BYTES:
            return content, self.blob
        blob = hash_blob(content, len(self.blob))
        # With autocrlf, git hashed the file with other line ends. Those change no import.
        if blob != self.blob and hash_blob(content.replace(b"\r\n", b"\n"), len(self.blob)) == self.blob:
            blob = self.blob
        return content, blob


class Listing(Snapshot):
    def __init__(self, project: Project, blobs: dict[str, str], slot: str | None, hash_length: int) -> None:
        self.project = project
        self.blobs = blobs
        self.slot = slot
        """Under which name the index keeps this snapshot's graph, if at all."""
        self.hash_length = hash_length
        self.commit: str | None = None
        """The commit whose history leads here, if it is not HEAD."""
        self.links: set[str] = set()
        self.only_in_git: set[str] | None = None
        """The files that cannot be read from disk; None for all of them."""
        self.converted: dict[str, str] = {}
        """git's hash of each unchanged file that a filter converts. `blobs` has that of its content on disk."""
        self.contents: dict[str, bytes] = {}
        self.nested_repositories: list[str] = []
        self.unsettled: set[str] = set()
        """Files that turned out not to have their listed content, or could not be read."""
        self.origin: str | None = None
        """Stands for the entries of the git index that it was made from, if it was."""
        self.in_origin: dict[str, str | None] = {}
        """The blob there, if any, of each path that was `put` since. Comparing two listings needs only these."""
        self._targets: dict[str, str] = {}

    def listed(self) -> Listing:
        return self

    def is_file(self, path: str) -> bool:
        return path in self.blobs

    def is_folder(self, path: str) -> bool:
        return not path or any(self.below(path + "/"))

    def in_any_case(self, path: str) -> str | None:
        return self._by_lower_case.get(path)

    def is_source(self, path: str) -> bool:
        return path.endswith(SOURCES) and path.startswith(self.project.prefix) and path not in self.links

    def has_imports(self, path: str) -> bool:
        """Whether it is a source file or a stylesheet."""
        return path.endswith(WITH_IMPORTS) and path.startswith(self.project.prefix) and path not in self.links

    def below(self, prefix: str) -> Iterator[str]:
        return _with_prefix(self.paths, prefix)

    def files(self) -> list[str]:
        """Every file below the root, relative to it."""
        prefix = self.project.prefix
        return [path[len(prefix) :] for path in self.below(prefix)] if prefix else self.paths

    def differing_from(self, other: Listing) -> set[str]:
        """The paths that git would list as changed between the two."""
        own, others = (side.blobs | side.converted if side.converted else side.blobs for side in (self, other))
        return {path for path, _ in own.items() ^ others.items()}

    def digest(self) -> str:
        """Differs whenever a file does."""
        paths = sorted(self.in_origin) if self.origin else self.blobs
        text = "\0".join([self.origin or "", *paths, *(self.blobs.get(path, "") for path in paths)])
        return hashlib.sha1(text.encode(errors="surrogatepass")).hexdigest()

    def matches_any(self, globs: Globs, endings: tuple[str, ...] = ("",)) -> bool:
        """Whether a file matches globs that are relative to the root."""
        prefix = self.project.prefix
        paths = (path for folder in globs.folders() for path in self.below(prefix + folder[:-1]))
        return any(globs(path[len(prefix) :]) for path in paths if path.endswith(endings))

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.blobs)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self.paths}

    @cached_property
    def _json_paths(self) -> list[str]:
        return [path for path in self.paths if path.endswith(".json")]

    def json_files(self, glob: str) -> list[str]:
        folder, rest = split_glob(glob)
        return list(filter(Globs([glob], below=False), _with_prefix(self._json_paths, folder if rest else glob)))

    def address(self, path: str) -> BlobAddress:
        in_git = self.only_in_git is None or path in self.only_in_git
        blob = self.blobs[path].removeprefix(LINK)
        return BlobAddress(self.project.top, blob, None if in_git else path, self.contents.get(path))

    def read(self, path: str) -> bytes:
        address = self.address(path)
        self.unsettled.add(path)
        content, blob = address.read()
        if blob == address.blob:
            self.unsettled.remove(path)
        return content

    def link(self, path: str) -> str | None:
        if path in self.links and path not in self._targets:
            address = self.address(path)
            try:
                target = os.readlink(os.fsencode(on_disk(address.top, path))) if address.path else address.read()[0]
            except OSError:  # Without core.symlinks, git checks a link out as a plain file.
                target = address._replace(path=None).read()[0]
            self._targets[path] = as_text(target)
        return self._targets.get(path)

    def real(self, path: str) -> str:
        return super().real(path) if path.startswith(self._link_prefixes) else path

    @cached_property
    def _link_prefixes(self) -> tuple[str, ...]:
        return tuple(self.links)

    def with_changes(self, changes: Overlay) -> Listing:
        changed = Listing(self.project, dict(self.blobs), None, self.hash_length)
        changed.commit, changed.only_in_git = self.commit, self.only_in_git
        changed.same_targets_as = self.unless_retargeted(changes)
        changed.nested_repositories = self.nested_repositories
        changed.links = self.links - changes.keys()
        changed.contents = dict(self.contents)
        changed.origin, changed.in_origin = self.origin, dict(self.in_origin)
        for path, content in changes.items():
            changed.put(path, None if content is None else hash_blob(content, self.hash_length))
            if content is not None:
                changed.contents[path] = content
        return changed

    def put(self, path: str, blob: str | None) -> None:
        """Adds or replaces a file, or with None removes it."""
        self.in_origin.setdefault(path, self.blobs.get(path))
        if blob is None:
            self.blobs.pop(path, None)
        else:
            self.blobs[path] = blob

    def add_entry(self, path: str, mode: str, blob: str) -> None:
        """Takes in an entry of a git tree or index."""
        self.blobs.pop(path, None)
        if mode == "160000":
            self.nested_repositories.append(path)
        elif mode == "120000" and not is_installed(path + "/"):
            self.blobs[path] = LINK + blob
            self.links.add(path)
        elif not is_installed(path + "/"):
            self.blobs[path] = blob


def hash_blob(content: bytes, length: int) -> str:
    """The hash that git would give the content, in a repository whose hashes have `length` digits."""
    return (hashlib.sha256 if length == 64 else hashlib.sha1)(b"blob %d\0%b" % (len(content), content)).hexdigest()


def _with_prefix(paths: list[str], prefix: str) -> Iterator[str]:
    rest = (paths[index] for index in range(bisect_left(paths, prefix), len(paths)))
    return takewhile(lambda path: path.startswith(prefix), rest)
