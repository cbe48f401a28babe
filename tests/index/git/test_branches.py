import shlex

import pytest
from support import Repo

from code_kit.errors import UserError
from code_kit.index.git.branches import merge_base
from code_kit.index.project import locate


def base_of(repo):
    return merge_base(locate(str(repo.root)))


@pytest.mark.parametrize("remote", [None, "added", "origin", "upstream"])
@pytest.mark.parametrize("name", ["master", "trunk", "live/shop"])
def test_the_default_branch_is_found_without_a_remote_head(repo, tmp_path, name, remote):
    repo.git("switch", "-qc", name)
    start = repo.commit().git("rev-parse", "HEAD")
    if remote:
        repo.git("init", "-q", "--bare", tmp_path / "bare")
        repo.git("remote", "add", remote, tmp_path / "bare")
    if remote in ("origin", "upstream"):
        repo.git("push", "-q", remote, name)
    if name == "master" or remote in ("origin", "upstream"):
        assert base_of(repo) == start
    repo.git("switch", "-qc", "feature")
    assert base_of(repo.commit()) == start
    repo.git("switch", "-q", "--detach")
    assert base_of(repo) == start


@pytest.mark.parametrize("name", ["master", "develop"])
def test_a_fetched_branch_is_not_taken_for_its_own_base(repo, tmp_path, name):
    repo.commit().git("switch", "-qc", "develop")
    runner = Repo(tmp_path / "runner")
    runner.git("remote", "add", "origin", repo.commit().root)
    runner.git("fetch", "-q", "origin", "develop")
    runner.git("switch", "-qc", name, "FETCH_HEAD")
    with pytest.raises(UserError, match="git fetch origin"):
        base_of(runner)


@pytest.mark.parametrize("cloned", ["next", "feature"])
def test_the_fetch_that_a_shallow_clone_is_told_finds_a_default_branch_of_any_name(repo, tmp_path, cloned):
    repo.git("switch", "-qc", "next")
    start = repo.commit().git("rev-parse", "HEAD")
    repo.git("switch", "-qc", "feature")
    repo.commit().git("switch", "-q", "next")
    repo.git("clone", "-q", "--depth=1", "--branch", cloned, repo.root.as_uri(), tmp_path / "shallow")
    clone = Repo(tmp_path / "shallow", git=False)
    with pytest.raises(UserError) as refusal:
        base_of(clone)
    for step in str(refusal.value).partition("Run: ")[2].partition(" (")[0].split(" && "):
        clone.git(*shlex.split(step)[1:])
    assert base_of(clone) == start
