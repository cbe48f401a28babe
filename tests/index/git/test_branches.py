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
