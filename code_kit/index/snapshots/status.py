"""Asks git for the state of the working tree. It is started early, so that git runs while Python imports."""

import contextlib
import os
from typing import NamedTuple

from code_kit.index import git
from code_kit.index.atomic import write_atomically
from code_kit.index.project import Project, short_name

_SETTINGS = ("core.untrackedCache=true", "status.showUntrackedFiles=all", "core.splitIndex=false")
_STATUS = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")


class Status(NamedTuple):
    """Two running git commands."""

    tracked: git.Process
    changed: git.Process
    private_index: str | None


_started: dict[str, Status] = {}


def prefetch(project: Project) -> None:
    if project.git_dir:
        with contextlib.suppress(git.GitError):
            _started[project.top] = start(project)


def abandon() -> None:
    """Ends a prefetch that nothing took up."""
    while _started:
        for process in _started.popitem()[1][:2]:
            process.terminate()
            process.wait()


def start(project: Project, *, private: bool = True) -> Status:
    if private and project.top in _started:
        return _started.pop(project.top)
    index = _private_index(project) if private else None
    env = {"GIT_INDEX_FILE": index, "GIT_OPTIONAL_LOCKS": "1"} if index else {}
    changed = git.start(project.top, *(word for setting in _SETTINGS for word in ("-c", setting)), *_STATUS, env=env)
    return Status(git.start(project.top, "ls-files", "-z", "--stage", "-v", env=env), changed, index)


def _private_index(project: Project) -> str | None:
    """A copy of git's index. In it git may note what it found, to speed up the next call, with no lock taken."""
    assert project.git_dir
    folder = os.path.join(project.cache_dir(), "git-index")
    worktree = short_name(project.git_dir)
    try:
        with open(os.path.join(project.git_dir, "index"), "rb") as real:
            stat = os.fstat(real.fileno())
            name = f"{worktree}-{stat.st_mtime_ns}-{stat.st_ino}-{stat.st_size}"
            path = os.path.join(folder, name)
            if not os.path.exists(path):
                # git tells an edit within the same second by the time of the index, so the copy keeps it.
                write_atomically(path, real.read(), mtime_ns=stat.st_mtime_ns)
                _drop_old_copies(folder, worktree, name)
        return path
    except OSError:
        return None


def _drop_old_copies(folder: str, worktree: str, current: str) -> None:
    copies = sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_ctime)
    for rank, entry in enumerate(copies):
        if not entry.name.startswith(current) and (entry.name.startswith(worktree) or rank >= 32):
            with contextlib.suppress(OSError):
                os.remove(entry.path)
