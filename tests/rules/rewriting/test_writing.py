import errno
import os
import signal

import pytest
from rewriting_support import all_files

from code_kit.analyzer.editing.edits import Edit
from code_kit.errors import UserError
from code_kit.index.project import locate
from code_kit.rules.rewriting.rewrite import FileEdits
from code_kit.rules.rewriting.writing import write

REWRITE = {path: FileEdits(b"old", [Edit(0, 3, b"new" * size)]) for path, size in (("a.ts", 1), ("x/b.ts", 2000))}
MOVE = ("x", "y/z")


@pytest.fixture
def files(repo):
    return all_files(repo.write(dict.fromkeys(REWRITE, "old")).commit())


def assert_refused(repo, files, cause):
    with pytest.raises(UserError, match=f"Nothing was changed: .*{cause}"):
        write(locate(str(repo.root)), REWRITE, MOVE)
    assert all_files(repo) == files


def test_a_file_that_does_not_fit_on_the_disk(repo, files):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(UserError, match=r"Nothing was changed: x/b\.ts cannot be written"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            write(locate(str(repo.root)), REWRITE, MOVE)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert all_files(repo) == files


def test_a_failure_after_the_first_file_is_undone(repo, files, monkeypatch):
    def replace(source, destination, real=os.replace):
        if destination.endswith("b.ts"):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(source, destination)

    monkeypatch.setattr(os, "replace", replace)
    assert_refused(repo, files, "No space left")


def test_a_failure_of_git_is_undone(repo, files):
    assert_refused(repo.write({".git/index.lock": ""}), files, "index.lock")


def test_a_file_that_was_edited_meanwhile_is_not_overwritten(repo, files):
    assert_refused(repo.write({"x/b.ts": "other"}), files | {"x/b.ts": b"other"}, "edited in the meantime")


@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="Signals cannot be held back here.")
@pytest.mark.usefixtures("files")
def test_ctrl_c_waits_until_all_is_written(repo, monkeypatch):
    def replace(source, destination, real=os.replace):
        signal.raise_signal(signal.SIGINT)
        real(source, destination)

    (repo.root / "a.ts").chmod(0o755)
    monkeypatch.setattr(os, "replace", replace)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write(locate(str(repo.root)), REWRITE, MOVE)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert all_files(repo) == {"a.ts": b"new", "y": False, "y/z": False, "y/z/b.ts": b"new" * 2000}
    assert os.access(repo.root / "a.ts", os.X_OK)
