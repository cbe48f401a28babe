"""What git knows of one checkout. Paths are relative to the root."""

import os
from collections.abc import Iterable

from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.git.branches import common_ancestor
from code_kit.index.project import Project
from code_kit.paths import is_installed

DETACHED = "HEAD"


def current_branch(project: Project) -> str:
    """Read without starting git, which a hook has no time for."""
    head = read_existing(os.path.join(project.git_dir, "HEAD")) if project.git_dir else None
    ref = os.fsdecode(head or b"").strip()
    if ref.endswith("/.invalid"):  # The refs are kept in a reftable.
        return git.run(project.root, "branch", "--show-current").strip() or DETACHED
    return ref.removeprefix("ref: refs/heads/") if ref.startswith("ref: refs/heads/") else DETACHED


def arriving(project: Project) -> list[str]:
    """What the other side of a merge in progress has changed. It was judged on that side."""
    is_merging = project.git_dir and os.path.exists(os.path.join(project.git_dir, "MERGE_HEAD"))
    return committed_since(project, "HEAD", "MERGE_HEAD") if is_merging else []


def committed_since(project: Project, commit: str, tip: str = "HEAD") -> list[str]:
    """What `tip` has changed since its history parted from that of `commit`."""
    parted = common_ancestor(project, commit, tip)
    return listed_by(project, "diff-tree", "-r", parted, tip, "--") if parted else []


def listed_by(project: Project, command: str, *arguments: str) -> list[str]:
    """The files that a git command of the diff family names."""
    names = git.run(project.root, command, "-z", "--name-only", "--no-renames", *arguments)
    return own_paths(project, git.fields(names))


def own_paths(project: Project, paths: Iterable[str]) -> list[str]:
    """Of paths from the top, those that are the project's own files."""
    return [project.from_root(it) for it in paths if it and it.startswith(project.prefix) and not is_installed(it)]
