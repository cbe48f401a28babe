"""Asks git for the state of the working tree. It is started early, so that git runs while Python imports."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.git import index_copy
from code_kit.index.git.checkout import arriving, own_paths
from code_kit.index.project import Project

_OPTIONS = ("-c", "core.untrackedCache=true", "-c", "status.showUntrackedFiles=all", *index_copy.OPTIONS)
_STATUS = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")


class Status(NamedTuple):
    """Two running git commands."""

    tracked: git.Process
    changed: git.Process
    private_index: str | None


_started: dict[str, Status] = {}


def prefetch(project: Project) -> None:
    if project.git_dir:
        with contextlib.suppress(UserError):
            _started[project.top] = start(project)


@contextlib.contextmanager
def prefetching(project: Project) -> Iterator[None]:
    prefetch(project)
    try:
        yield
    finally:
        abandon()


def abandon() -> None:
    """Ends a prefetch that nothing took up."""
    while _started:
        running = _started.popitem()[1]
        for process in (running.tracked, running.changed):
            process.terminate()
            process.wait()
        index_copy.release(running.private_index)


def start(project: Project, *, private: bool = True) -> Status:
    if private and project.top in _started:
        return _started.pop(project.top)
    index = index_copy.copy_of_index(project) if private else None
    env = {"GIT_INDEX_FILE": index, "GIT_OPTIONAL_LOCKS": "1"} if index else {}
    changed = git.start(project.top, *_OPTIONS, *_STATUS, "--ignore-submodules=all", env=env)
    return Status(git.start(project.top, "ls-files", "-z", "--stage", "-v", env=env), changed, index)


def uncommitted(project: Project) -> list[str]:
    """Changed, staged, new and deleted files, from the root, without those that a merge in progress brings in."""
    status = git.run(project.root, *_STATUS, "--ignore-submodules=dirty", ".") if project.git_dir else ""
    paths = own_paths(project, (entry[3:] for entry in git.fields(status) if not entry.endswith("/")))
    return sorted(set(paths).difference(arriving(project)))
