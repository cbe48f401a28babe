"""Writes a planned change: all of it or none."""

import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.project import Project, as_bytes
from code_kit.paths import parent, upwards
from code_kit.rules.rewriting.rewrite import FileEdits, Rewrite


def write(project: Project, rewrite: Rewrite, move: tuple[str, str] | None = None) -> None:
    """Edits the files and then makes the move, from its old to its new path. Raises UserError.

    Every new content is on disk before the first file is replaced, and undoing a step only renames, so it needs no
    space.
    """
    path = ""
    with _uninterrupted():
        try:
            with ExitStack() as cleanup, ExitStack() as undo:
                # The copies must not lie in what is moved, and must be on the files' own file system.
                folder = tempfile.mkdtemp(prefix=".code-kit-", dir=project.root)
                cleanup.callback(_remove_unless_needed, folder)
                staged = []
                for number, (path, file) in enumerate(rewrite.items()):
                    staged.append(_staged(project, path, file, os.path.join(folder, str(number))))
                for path, (real, copy) in zip(rewrite, staged, strict=True):  # noqa: B007
                    _keep_original(real, copy + ".old")
                    undo.callback(_restore, real, copy + ".old")
                    os.replace(copy, real)
                if move:
                    path = move[0]
                    _move(project, *move, undo)
                undo.pop_all()
                cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        except OSError as error:
            raise UserError(
                f"Nothing was changed: {path or project.root} cannot be written: {error.strerror}."
            ) from None


def _staged(project: Project, path: str, file: FileEdits, copy: str) -> tuple[str, str]:
    real = os.path.realpath(project.absolute(path))
    with open(real, "r+b") as original:  # Opened for writing, so that a read-only file is refused.
        if original.read() != file.old:
            raise UserError(f"Nothing was changed: {path} was edited in the meantime. Run the command again.")
        status = os.fstat(original.fileno())
    with open(copy, "wb") as new:
        new.write(file.new)
    os.chmod(copy, status.st_mode)
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(copy, status.st_uid, status.st_gid)
    return real, copy


def _keep_original(real: str, kept: str) -> None:
    """A link leaves the file in its place, so that no reader and no crash finds it missing."""
    try:
        os.link(real, kept)
    except OSError:
        os.rename(real, kept)


def _restore(real: str, kept: str) -> None:
    if os.path.exists(real) and os.path.samefile(real, kept):
        os.remove(kept)
        return
    try:
        os.replace(kept, real)
    except OSError as error:
        raise UserError(f"{real} could not be restored: {error.strerror}. Its content is in {kept}.") from None


def _remove_unless_needed(folder: str) -> None:
    """An original that could not be put back stays."""
    if os.path.isdir(folder) and not any(name.endswith(".old") for name in os.listdir(folder)):
        shutil.rmtree(folder, ignore_errors=True)


def _move(project: Project, old: str, new: str, undo: ExitStack) -> None:
    for folder in map(project.absolute, reversed(list(upwards(parent(new))))):
        if not os.path.isdir(folder):
            os.mkdir(folder)
            undo.callback(os.rmdir, folder)
    source, destination = project.absolute(old), project.absolute(new)
    if os.path.lexists(destination) and old.lower() != new.lower():
        raise UserError(f"Nothing was changed: {new} has appeared in the meantime, and is never overwritten.")
    if not project.git_dir or not git.run(project.root, "ls-files", "--", as_bytes(old)):
        os.rename(source, destination)
        return
    try:
        git.run(project.root, "mv", "--", as_bytes(old), as_bytes(new))
    except git.GitError as error:
        if not os.path.lexists(source):  # git renames first, and writes its index after that.
            os.rename(destination, source)
        raise UserError(f"Nothing was changed: {error}") from None


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C back until the end, also from git. Where that cannot be done, it undoes what was written."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    held = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)
