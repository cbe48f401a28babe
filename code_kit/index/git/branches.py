"""Finds the commit where a branch left its base."""

import os
import re
lazy import shlex

from code_kit.errors import UserError
from code_kit.globs import Globs
from code_kit.index import git
from code_kit.index.project import Project

_LOCAL, _ORIGIN = "refs/heads/", "refs/remotes/origin/"


def merge_base(project: Project, base: str | None = None, tip: str | None = None) -> str | None:
    """The merge base of `tip` (or HEAD) with `base` (or the default branch).

    None only where no base can exist. A base that is merely missing from this clone raises UserError.
    """
    top = project.top
    if not project.git_dir or not project.common_dir:
        if base:
            raise UserError(f"There is no {base!r} outside a git repository. Leave out the base.")
        return None
    is_shallow = os.path.exists(os.path.join(project.common_dir, "shallow"))
    name, commit = (base, git.find_commit(top, base)) if base is not None else _default_base(project, is_shallow)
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


def _default_base(project: Project, is_shallow: bool) -> tuple[str, str | None]:
    """The name and the commit of the first of the likely default branches that exists."""
    refs = _refs(project, _ORIGIN + "main", _LOCAL + "main", _ORIGIN + "HEAD", "refs/remotes/*/HEAD")
    refs = refs or _refs(project, _ORIGIN + "master", "refs/remotes/*/main", "refs/remotes/*/master")
    refs = refs or _guessed_refs(project, is_shallow)
    return next(((ref.split("/", 2)[-1], commit) for ref, commit in refs.items()), ("", None))


def _guessed_refs(project: Project, is_shallow: bool) -> dict[str, str]:
    """For a repository that was not cloned, and so has no origin/HEAD.

    A branch that is compared with itself hides what it has committed, and CI may have fetched no other. So the one
    that is checked out counts only if the history began on it, or there is no remote.
    """
    top, first = project.top, _first_branches(project)
    usual = ["master", *filter(None, [git.attempt(top, "config", "init.defaultBranch")])]
    current, head = git.attempt(top, "branch", "--show-current"), git.find_commit(top, "HEAD")
    is_alone = not is_shallow and not git.run(top, "remote")
    for name in [*usual, *first, "trunk", "develop", "development"]:
        refs = _refs(project, _ORIGIN + name, f"refs/remotes/*/{name}", _LOCAL + name)
        is_fetched_tip = name not in first and not is_alone and refs.get(_ORIGIN + name) == head
        is_checked_out = name == current or is_fetched_tip or (not current and head in refs.values())
        if is_checked_out and name not in usual:
            refs.pop(_LOCAL + name, None)
        if refs and (not is_checked_out or name in first or is_alone):
            return refs
    return {}


def _first_branches(project: Project) -> list[str]:
    """Those on which a commit without a parent was made here, the oldest first, as far as the reflogs remember."""
    entries = git.attempt(project.top, "log", "--walk-reflogs", "--branches", "--format=%gd %gs", "--") or ""
    return re.findall(r"(?m)^(\S+)@\{\S*\} commit \(initial\)", entries)[::-1]


def _refs(project: Project, *patterns: str) -> dict[str, str]:
    """The commit of each ref that matches, in the order of the patterns."""
    listed = git.run(project.top, "for-each-ref", "--format=%(refname) %(objectname)", *patterns)
    commits = dict(line.rsplit(" ", 1) for line in listed.split("\n") if line)
    # git also lists the refs below a pattern, such as main/fix.
    return {ref: commits[ref] for pattern in patterns for ref in filter(Globs([pattern], below=False), commits)}


def _how_to_fetch(top: str, base: str | None, is_shallow: bool) -> str:
    remotes = git.run(top, "remote").split()
    remote = next((name for name in remotes if (base or "").startswith(name + "/")), None)
    branch = (base or "").removeprefix(f"{remote}/")
    remote = remote or ("origin" if "origin" in remotes or not remotes else remotes[0])
    missing = (
        f"The base {base!r} is not in this clone."
        if base
        else "This clone has no main, master or other default branch."
    )
    fetch = ["git", "fetch", "--unshallow", remote] if is_shallow else ["git", "fetch", remote]
    if not base and not is_shallow and not git.run(top, "for-each-ref", "--count=1", "refs/remotes"):
        return f"{missing} Run: {shlex.join(fetch)} (or push the default branch, or name a base with --base)"
    if not base:
        # Only the remote knows what its default branch is called.
        every_branch = shlex.join([*fetch, f"+refs/heads/*:refs/remotes/{remote}/*"])
        set_head = shlex.join(["git", "remote", "set-head", remote, "--auto"])
        return f"{missing} Run: {every_branch} && {set_head} (or name a base with --base)"
    if any(mark in branch for mark in "~^@") or (len(branch) >= 7 and set(branch) <= set("0123456789abcdef")):
        return f"{missing} Check its spelling, or run: {shlex.join(fetch)}"
    command = shlex.join([*fetch, f"{branch}:refs/remotes/{remote}/{branch}"])
    then = "" if base == f"{remote}/{branch}" else f" and name the base as {shlex.quote(f'{remote}/{branch}')}"
    return f"{missing} Run: {command}{then}"
