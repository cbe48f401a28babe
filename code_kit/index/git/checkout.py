"""What git knows of one checkout. Paths are relative to the root."""

import os
from collections.abc import Iterable

from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.git.branches import common_ancestor
from code_kit.index.project import Project, as_text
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
    return _differing(project, parted, tip, "--") if parted else []


def changed_by(project: Project, commit: str) -> list[str]:
    return _differing(project, "--no-commit-id", "--root", "-c", commit, "--")


def ever_added(project: Project, base: str, tip: str) -> list[str]:
    """The files that any commit between the two adds. A merge adds those that none of its parents has."""
    commits = git.run(project.top, "rev-list", f"{base}..{tip}", "--").encode()
    return _differing(project, "--stdin", "--no-commit-id", "--root", "-c", "--diff-filter=A", stdin=commits)


def with_new_mode(project: Project, base: str, tip: str | None, *, staged: bool) -> list[str]:
    """The files whose mode differs from that in `base`: in `tip`, in what is staged, or else in the working tree."""
    if tip:
        arguments = ["diff-tree", "-r", base, tip]
    else:
        arguments = ["diff-index", "--cached", base] if staged else ["diff-index", base]
    options = ("-z", "--raw", "--no-renames", "--diff-filter=MT", "--ignore-submodules=all", "--")
    env = index_being_committed(project) if staged else {}
    fields = git.fields(as_text(git.finish(git.start(project.top, *arguments, *options, env=env))))
    modes = (entry.removeprefix(":").split()[:2] for entry in fields[::2])
    return own_paths(project, (path for (old, new), path in zip(modes, fields[1::2], strict=True) if old != new))


def index_being_committed(project: Project) -> dict[str, str]:
    """`git commit -a` and `git commit PATH` stage into a temporary index, and name it to their hooks."""
    index = os.environ.get("GIT_INDEX_FILE")
    return {"GIT_INDEX_FILE": os.path.join(project.top, index)} if index else {}


def own_paths(project: Project, paths: Iterable[str]) -> list[str]:
    """Of paths from the top, those that are the project's own files."""
    return [project.from_root(it) for it in paths if it and it.startswith(project.prefix) and not is_installed(it)]


def _differing(project: Project, *arguments: str, stdin: bytes | None = None) -> list[str]:
    names = git.run(project.top, "diff-tree", "-r", "-z", "--name-only", "--no-renames", *arguments, stdin=stdin)
    return own_paths(project, git.fields(names))
