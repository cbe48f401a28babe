"""Runs git, without ever taking its index lock."""

import contextlib
import os
import re
from functools import cache
lazy import subprocess

from code_kit.errors import UserError
from code_kit.index.project import as_text

# A git hook exports these, and they would point every call at the hook's repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE")
# These would change what a path means, or fill a pipe that nobody reads.
_DISTURBING = ("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_TRACE")
_LEFT_OUT = frozenset(_INHERITED + _DISTURBING)
# git's defaults for the user settings that change what `log` and `diff` print, or make them fail.
_DEFAULTS = (
    *("log.showSignature=false", "log.follow=false", "log.showRoot=true", "log.diffMerges=separate"),
    *("diff.relative=false", "diff.ignoreSubmodules=untracked", f"diff.orderFile={os.devnull}"),
    *("i18n.logOutputEncoding=UTF-8", "color.diff=false"),
)
_WITH_DEFAULTS = [word for setting in _DEFAULTS for word in ("-c", setting)]
_LOWEST_VERSION = (2, 30)
"""The first whose `rev-parse` takes `--end-of-options`."""
_FATAL = 128
type Process = subprocess.Popen[bytes]
_blob_readers: dict[tuple[int, str], Process] = {}


class GitError(UserError):
    """One command failed. Where git cannot work at all, a plain UserError says so, and no caller passes over that."""


def start(folder: str, *arguments: str | bytes, env: dict[str, str] | None = None) -> Process:
    environment = {key: value for key, value in os.environ.items() if key not in _LEFT_OUT}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0", **(env or {})}
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", "-C", folder, *_WITH_DEFAULTS, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, env=environment
        )
    except FileNotFoundError:
        raise UserError("This is a git repository, but git is not on the PATH. Install git.") from None


def finish(process: Process, stdin: bytes | None = None, *, succeeds: tuple[int, ...] = (0,)) -> bytes:
    output, errors = process.communicate(stdin)
    if process.returncode >= _FATAL or process.returncode not in succeeds:
        _require_working_git(process)
    if process.returncode not in succeeds:
        raise GitError(f"git failed: {as_text(errors).strip() or f'exit code {process.returncode}'}")
    return output


def run(folder: str, *arguments: str | bytes, stdin: bytes | None = None) -> str:
    """What git printed. Raises GitError."""
    return as_text(finish(start(folder, *arguments), stdin))


def attempt(folder: str, *arguments: str | bytes) -> str | None:
    """What git printed, stripped, or None if it failed."""
    try:
        return run(folder, *arguments).strip()
    except GitError:
        return None


def fields(output: str) -> list[str]:
    """The entries of output that was asked for with `-z`."""
    return output.split("\0")[:-1]


def find_commit(folder: str, ref: str) -> str | None:
    named = (
        attempt(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
        if ref and "\0" not in ref
        else None
    )
    return named and attempt(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", named + "^{commit}")


def stop(process: Process) -> None:
    """Ends a process that may still run, and leaves nothing of it behind."""
    with contextlib.suppress(OSError), process:
        process.kill()


def read_blob(folder: str, blob: str) -> bytes:
    """Raises OSError if the repository lacks the blob."""
    # A process that is in use is taken out of the list, so that no two threads share one.
    key = (os.getpid(), folder)
    process = _blob_readers.pop(key, None) or start(folder, "cat-file", "--batch")
    assert process.stdin and process.stdout
    process.stdin.write(blob.encode() + b"\n")
    process.stdin.flush()
    header = process.stdout.readline().split()
    content = process.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None
    if content is None or _blob_readers.setdefault(key, process) is not process:
        stop(process)
    if content is None:
        raise OSError("its content is missing from this clone")
    return content


def stop_blob_reader(folder: str) -> None:
    if process := _blob_readers.pop((os.getpid(), folder), None):
        stop(process)


def _require_working_git(failed: Process) -> None:
    """Raises UserError if a command failed for want of a newer git, or as git will not open the repository."""
    assert isinstance(failed.args, list)
    folder = failed.args[2]
    if failed.returncode >= _FATAL:
        probe = start(folder, "rev-parse", "--git-dir")
        errors = as_text(probe.communicate()[1]).strip().removeprefix("fatal: ").replace("\t", "  ")
        if probe.returncode and "--no-index" not in failed.args:
            raise UserError(f"git will not open this repository: {errors}")
    found = re.search(r"(\d+)\.(\d+)", _version())
    if found and (int(found[1]), int(found[2])) < _LOWEST_VERSION:
        lowest = ".".join(map(str, _LOWEST_VERSION))
        raise UserError(f"code-kit needs git {lowest} or later, and the PATH has {_version()}. Upgrade git.")


@cache
def _version() -> str:
    return as_text(start(os.sep, "version").communicate()[0]).strip()
