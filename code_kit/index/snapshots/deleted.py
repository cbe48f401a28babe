"""Finds in git's history the files that a path stood for before it was deleted."""

import contextlib

from code_kit.index import git
from code_kit.index.project import as_bytes
from code_kit.index.snapshots.listing import Listing


def last_files(snapshot: Listing, path: str) -> dict[str, bytes]:
    """The files of a path that is gone, relative to the top like the path; none if git never knew it."""
    top, tip = snapshot.project.top, snapshot.commit or "HEAD"
    if not snapshot.project.git_dir:
        return {}
    if files := _files_in(top, tip, path):
        return files
    deletion = git.attempt(top, "rev-list", "--max-count=1", tip, "--", as_bytes(path))
    return _files_in(top, deletion + "^", path) if deletion else {}


def _files_in(top: str, commit: str, path: str) -> dict[str, bytes]:
    files = {}
    for entry in git.fields(git.attempt(top, "ls-tree", "-r", "-z", "--full-tree", commit, "--", as_bytes(path)) or ""):
        details, _, name = entry.partition("\t")
        files[name] = b""
        # What a deleted source imported does not matter, but what a deleted settings file said does.
        if name.endswith((".json", ".yaml")):
            with contextlib.suppress(OSError):
                files[name] = git.read_blob(top, details.split()[2])
    return files
