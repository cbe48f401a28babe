"""Finds the commit where a branch left its base."""

import os
import shlex

from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.project import Project


def merge_base(project: Project, base: str | None = None, tip: str | None = None) -> str | None:
    """The merge base of `tip` (or HEAD) with `base` (or origin/main, main, or the remote's default branch).

    None only where no base can exist. A base that is merely missing from this clone raises UserError.
    """
    top = project.top
    if not project.git_dir or not project.common_dir:
        if base:
            raise UserError(f"There is no {base!r} outside a git repository. Leave out the base.")
        return None
    is_shallow = os.path.exists(os.path.join(project.common_dir, "shallow"))
    name, commit = (base, git.find_commit(top, base)) if base is not None else _default_base(top)
    # A shallow clone of one branch takes that branch for the remote's default, whether or not there is a main.
    if base is None and is_shallow and name.endswith("/HEAD") and commit == git.find_commit(top, tip or "HEAD"):
        commit = None
    if not commit:
        if base is None and not is_shallow and not git.run(top, "remote"):
            return None
        raise UserError(_how_to_fetch(top, base, is_shallow))
    # While a merge is being committed, what it brings in is part of the branch.
    is_merging = not tip and os.path.exists(os.path.join(project.git_dir, "MERGE_HEAD"))
    found = common_ancestor(project, commit, *(["HEAD", "MERGE_HEAD"] if is_merging else [tip or "HEAD"]))
    if not found:
        way_out = "Run: git fetch --unshallow" if is_shallow else "Name the branch that this one started from."
        raise UserError(f"This {'shallow ' if is_shallow else ''}clone has no commit in common with {name}. {way_out}")
    return found


def common_ancestor(project: Project, commit: str, *tips: str) -> str | None:
    return git.attempt(project.top, "merge-base", commit, *tips)


def _default_base(top: str) -> tuple[str, str | None]:
    wanted = ("refs/remotes/origin/main", "refs/heads/main", "refs/remotes/origin/HEAD")
    listed = git.run(top, "for-each-ref", "--format=%(refname) %(objectname)", *wanted, "refs/remotes/*/HEAD")
    commits = dict(line.split() for line in listed.splitlines())
    ref = next((ref for ref in (*wanted, *commits) if ref in commits and (ref in wanted or ref.endswith("/HEAD"))), "")
    return ref.split("/", 2)[-1], commits.get(ref)


def _how_to_fetch(top: str, base: str | None, is_shallow: bool) -> str:
    remotes = git.run(top, "remote").split()
    remote = next((name for name in remotes if (base or "").startswith(name + "/")), None)
    branch = (base or "main").removeprefix(f"{remote}/")
    remote = remote or ("origin" if "origin" in remotes or not remotes else remotes[0])
    missing = (
        f"The base {base!r} is not in this clone." if base else "This clone has no origin/main, main or default branch."
    )
    fetch = ["git", "fetch", "--unshallow", remote] if is_shallow else ["git", "fetch", remote]
    if any(mark in branch for mark in "~^@") or (len(branch) >= 7 and set(branch) <= set("0123456789abcdef")):
        return f"{missing} Check its spelling, or run: {shlex.join(fetch)}"
    command = shlex.join([*fetch, f"{branch}:refs/remotes/{remote}/{branch}"])
    then = "" if base == f"{remote}/{branch}" else f" and name the base as {shlex.quote(f'{remote}/{branch}')}"
    return f"{missing} Run: {command}{then if base else ' (or name another with --base)'}"
