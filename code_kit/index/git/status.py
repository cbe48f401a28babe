"""Asks git for the state of the working tree. It is started early, so that git runs while Python imports."""

import contextlib
import os
from collections.abc import Iterator

from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.git import index_copy
from code_kit.index.project import Project
lazy from code_kit.index.git.checkout import arriving, own_paths

_OPTIONS = ("-c", "core.untrackedCache=true", "-c", "status.showUntrackedFiles=all", *index_copy.OPTIONS)
_STATUS = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")


class Status:
    """The running git commands."""

    def __init__(self, project: Project, private_index: str | None) -> None:
        self.private_index = private_index
        self.kept_entries = private_index and index_copy.place_for_entries(project, private_index)
        """The file in which the tracked files may be kept. While it is there, git is not asked for them."""
        self.changed = git.start(project.top, *_OPTIONS, *_STATUS, "--ignore-submodules=all", env=_env(private_index))
        is_kept = self.kept_entries and os.path.exists(self.kept_entries)
        self.tracked = None if is_kept else list_tracked(project, private_index)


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
        for process in filter(None, (running.tracked, running.changed)):
            process.terminate()
            process.wait()
        index_copy.release(running.private_index)


def start(project: Project, *, private: bool = True) -> Status:
    if private and project.top in _started:
        return _started.pop(project.top)
    return Status(project, index_copy.copy_of_index(project) if private else None)


def list_tracked(project: Project, private_index: str | None) -> git.Process:
    return git.start(project.top, "ls-files", "-z", "--stage", "-v", env=_env(private_index))


def uncommitted(project: Project) -> list[str]:
    """Changed, staged, new and deleted files, from the root, without those that a merge in progress brings in."""
    status = git.run(project.root, *_STATUS, "--ignore-submodules=dirty", ".") if project.git_dir else ""
    paths = own_paths(project, (entry[3:] for entry in git.fields(status) if not entry.endswith("/")))
    return sorted(set(paths).difference(arriving(project)))


def _env(private_index: str | None) -> dict[str, str]:
    return {"GIT_INDEX_FILE": private_index, "GIT_OPTIONAL_LOCKS": "1"} if private_index else {}
