"""After a checkout, an edit within the index's own second that keeps the size is still seen."""

import os
import time

import pytest

from code_kit.index.git import index_copy
from code_kit.index.project import locate
from code_kit.index.snapshots.worktree import working_tree


@pytest.mark.parametrize("asks_at_once", [True, False])
def test_edits_within_the_second_of_the_index(repo, monkeypatch, asks_at_once):
    monkeypatch.setattr(index_copy, "_VOUCH_FROM_FILES", 2)
    project = locate(repo.root)

    def edited():
        return [path for path, blob in working_tree(project).blobs.items() if blob != original]

    time.sleep(1.02 - time.time() % 1)
    repo.write({f"{name}.ts": "old" for name in "abcdef"})
    time.sleep(0.02)
    repo.git("add", "-A")
    original = repo.git("rev-parse", ":a.ts")
    before = os.stat(repo.root / "b.ts")
    repo.write({"a.ts": "new", "b.ts": "new"})
    os.utime(repo.root / "b.ts", ns=(before.st_atime_ns, before.st_mtime_ns))
    if asks_at_once:
        assert sorted(edited()) == ["a.ts", "b.ts"]
    repo.write({"c.ts": "new"})
    time.sleep(1.02 - time.time() % 1)
    assert sorted(edited()) == sorted(edited()) == ["a.ts", "b.ts", "c.ts"]
    copy, entries = sorted(os.listdir(repo.root / ".git/code-kit/git-index"))
    assert entries == copy + ".entries"


def test_the_untracked_cache_hides_no_file_made_in_the_second_of_the_index(repo):
    repo.git("config", "core.untrackedCache", "true")
    repo.git("config", "status.showUntrackedFiles", "all")
    names = [f"src/f{number}.ts" for number in range(700)]
    repo.write(dict.fromkeys(names, ""))
    moment = 1_700_000_000 * 10**9
    for name in (*names, "src"):
        os.utime(repo.root / name, ns=(moment, moment))
    repo.commit().git("status")
    repo.git("config", "core.trustctime", "false")
    repo.write({"src/new.ts": ""})
    for name in ("src", ".git/index"):
        os.utime(repo.root / name, ns=(moment, moment))
    assert "new.ts" in repo.git("--no-optional-locks", "status", "--short")
    assert working_tree(locate(repo.root)).is_file("src/new.ts")
