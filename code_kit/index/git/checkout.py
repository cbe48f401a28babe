"""What git knows of one checkout. Paths are relative to the root."""

import os
from collections.abc import Iterable

from code_kit.files import read_existing
from code_kit.index.project import Project
from code_kit.index.snapshots.base import is_installed

DETACHED = "HEAD"


def current_branch(project: Project) -> str:
    """Read without starting git, which a hook has no time for."""
    head = read_existing(os.path.join(project.git_dir, "HEAD")) if project.git_dir else None
    ref = os.fsdecode(head or b"").strip()
    if ref.endswith("/.invalid"):  # The refs are kept in a reftable.
        return _git(project, "branch", "--show-current").strip() or DETACHED
    return ref.removeprefix("ref: refs/heads/") if ref.startswith("ref: refs/heads/") else DETACHED


def uncommitted(project: Project) -> list[str]:
    """Changed, staged, new and deleted files, without those that a merge in progress brings in."""
    if not project.git_dir:
        return []
    status = _git(project, "status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=dirty", ".")
    paths = _from_root(project, (entry[3:] for entry in status.split("\0") if not entry.endswith("/")))
    return sorted(set(paths).difference(arriving(project)))


def arriving(project: Project) -> list[str]:
    """What the other side of a merge in progress has changed. It was judged on that side."""
    is_merging = project.git_dir and os.path.exists(os.path.join(project.git_dir, "MERGE_HEAD"))
    return committed_since(project, "HEAD", "MERGE_HEAD") if is_merging else []


def committed_since(project: Project, commit: str, tip: str = "HEAD") -> list[str]:
    """What `tip` has changed since its history parted from that of `commit`."""
    from code_kit.index import git

    parted = git.attempt(project.top, "merge-base", commit, tip)
    return listed_by(project, "diff-tree", "-r", parted, tip, "--") if parted else []


def listed_by(project: Project, command: str, *arguments: str) -> list[str]:
    """The files that a git command of the diff family names."""
    return _from_root(project, _git(project, command, "-z", "--name-only", "--no-renames", *arguments).split("\0"))


def is_ignored(project: Project, path: str) -> bool:
    from code_kit.index import git

    if not project.git_dir:
        return False
    process = git.start(project.root, "check-ignore", "--", "./" + path, env={"GIT_LITERAL_PATHSPECS": "0"})
    return bool(git.finish(process, succeeds=(0, 1, 128)))


def _git(project: Project, *arguments: str) -> str:
    from code_kit.index import git

    return git.run(project.root, *arguments)


def _from_root(project: Project, paths: Iterable[str]) -> list[str]:
    return [
        project.from_root(path) for path in paths if path and path.startswith(project.prefix) and not is_installed(path)
    ]
