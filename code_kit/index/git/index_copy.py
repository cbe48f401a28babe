"""A private copy of git's index. In it git may note what it found, to speed up the next call, with no lock taken."""

import contextlib
import os
import re

from code_kit.files import write_atomically
from code_kit.index import git
from code_kit.index.project import Project, short_name

OPTIONS = ("-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}")
"""Keep git from writing or running anything else when it writes the copy."""

_SECOND = 10**9
_ONE_USE = ".once"
_UNTRACKED_CACHE = b"UNTR"
_MAX_FILES = 64
_VOUCH_FROM_FILES = 300


def copy_of_index(project: Project) -> str | None:
    """None where there is no index, or no room for a copy. `release` it after use."""
    assert project.git_dir
    folder = os.path.join(project.cache_dir(), "git-index")
    worktree = short_name(project.git_dir)
    with contextlib.suppress(OSError, git.GitError), open(os.path.join(project.git_dir, "index"), "rb") as real:
        stat = os.fstat(real.fileno())
        name = f"{worktree}-{stat.st_mtime_ns}-{stat.st_ino}-{stat.st_size}"
        path = os.path.join(folder, name)
        if not os.path.exists(path):
            path = _copy(project, real.read(), path, stat.st_mtime_ns)
            _drop_old_copies(folder, worktree, name)
        return path
    return None


def place_for_entries(project: Project, path: str) -> str | None:
    """A file that goes when the copy does. In a sparse checkout, what git lists depends on the disk too."""
    return None if path.endswith(_ONE_USE) or project.is_sparse() else path + ".entries"


def release(path: str | None, *, is_damaged: bool = False) -> None:
    if path and (is_damaged or path.endswith(_ONE_USE)):
        with contextlib.suppress(OSError):
            os.remove(path)


def _copy(project: Project, data: bytes, path: str, written_ns: int) -> str:
    """git compares times in seconds, so it reads every file again that dates from the same second as its index.

    After a checkout those are thousands. Their nanoseconds prove most of them unchanged, and a copy that is dated
    a second later makes git take that word.
    """
    second = written_ns // _SECOND
    if data.count((second % 2**32).to_bytes(4)) < 2 * _VOUCH_FROM_FILES:  # An entry holds two times.
        write_atomically(path, data, mtime_ns=written_ns)
        return path
    next_second = (second + 1) * _SECOND
    draft = f"{path}.{os.getpid()}{_ONE_USE}"
    write_atomically(draft, data)
    is_over = os.stat(draft).st_mtime_ns >= next_second
    os.utime(draft, ns=(next_second, next_second))
    env = {"GIT_INDEX_FILE": draft}
    entries = git.finish(git.start(project.top, "ls-files", "-z", "--stage", "--debug", env=env))
    # git would take the same word for the folders in its untracked cache, of which nothing is proved.
    if (doubtful := _doubtful(project, entries, written_ns)) or _UNTRACKED_CACHE in data:
        # An entry that is put in anew has no times, so git reads its file.
        without_cache = ("-c", "core.untrackedCache=false", "update-index", "--no-untracked-cache")
        update = git.start(project.top, *OPTIONS, *without_cache, "-z", "--index-info", env=env)
        git.finish(update, b"".join(entry + b"\0" for entry in doubtful))
        os.utime(draft, ns=(next_second, next_second))
    if not is_over:  # A file may yet change within that second, so the proof holds for this run alone.
        return draft
    os.replace(draft, path)
    return path


def _doubtful(project: Project, entries: bytes, written_ns: int) -> list[bytes]:
    """The entries from the index's own second whose files may have changed since git saw them."""
    times = re.findall(rb"\n(\d+ \w+ \d\t([^\0]*))\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)", b"\n" + entries)
    if len(times) != entries.count(b"\0"):
        raise git.GitError("git ls-files --debug has changed its format")
    top, second = os.fsencode(project.top) + b"/", b"%d" % (written_ns // _SECOND)
    doubtful = []
    for entry, path, changed_s, changed_ns, modified_s, modified_ns in times:
        if modified_s == second:
            seen = (int(changed_s) * _SECOND + int(changed_ns), int(modified_s) * _SECOND + int(modified_ns))
            with contextlib.suppress(OSError):  # git sees for itself that a file is gone.
                stat = os.lstat(top + path)
                if (stat.st_ctime_ns, stat.st_mtime_ns) != seen or max(seen) >= written_ns:
                    doubtful.append(entry)
    return doubtful


def _drop_old_copies(folder: str, worktree: str, current: str) -> None:
    with contextlib.suppress(OSError):
        for rank, entry in enumerate(sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_ctime)):
            if not entry.name.startswith(current) and (entry.name.startswith(worktree) or rank >= _MAX_FILES):
                os.remove(entry.path)
