"""No build of code-kit trusts what other code has cached, and two builds do not undo each other's work."""

import compileall
import os
import shutil
from pathlib import Path

import pytest
import tree_sitter_language_pack

import code_kit


class Build:
    """A copy of the package, which runs in place of the installed one."""

    def __init__(self, folder):
        self.package = shutil.copytree(code_kit.__path__[0], folder / "code_kit")
        self.env = {"PYTHONPATH": str(folder)}

    def change(self, name, old="", new="# Changed.\n"):
        (path,) = self.package.glob(name)
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
        return self

    def parsed(self, repo):
        return repo.json("index", env=self.env)["parsed"]

    def without_sources(self):
        compileall.compile_dir(self.package, legacy=True, quiet=1, force=True)
        for path in list(self.package.rglob("*.py")):
            path.unlink()
        return self


def indexes(repo):
    return list((repo.root / ".git/code-kit").glob("*.sqlite"))


@pytest.mark.parametrize("module", ["**/resolver.py", "**/worktree.py", "**/globs.py", "rules/judge.py"])
def test_an_index_is_not_used_by_other_code_of_the_same_version(layered, tmp_path, module):
    other = Build(tmp_path / "other")
    assert [layered.json("index")["parsed"], other.parsed(layered)] == [3, 0]
    assert other.change(module).parsed(layered) == 3
    assert [layered.json("index")["parsed"], other.parsed(layered)] == [0, 0]
    assert len(indexes(layered)) == 2


def test_only_a_few_builds_keep_an_index(layered, tmp_path):
    build = Build(tmp_path / "other")
    assert [build.change("**/resolver.py").parsed(layered) for _ in range(5)] == [3] * 5
    assert len(indexes(layered)) == 3


def test_builds_without_source_files_are_told_apart(layered, tmp_path):
    one = Build(tmp_path / "one").without_sources()
    other = Build(tmp_path / "other").change("**/languages.py", '".ts", ', '".ts", ".other", ').without_sources()
    assert [build.parsed(layered) for build in (one, other, one, other)] == [3, 3, 0, 0]


def test_another_version_of_the_grammars_has_an_index_of_its_own(layered, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    os.symlink(Path(tree_sitter_language_pack.__file__).parent, site / "tree_sitter_language_pack")
    (site / "tree_sitter_language_pack-0.99.dist-info").mkdir()
    assert [layered.json("index", env=env)["parsed"] for env in ({}, {"PYTHONPATH": str(site)}, {})] == [3, 3, 0]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("**/validation.py", "1 << 20", "1 << 2"), ("rules/**/*schema.json", '"const": 1', '"const": 2')],
)
def test_a_remembered_config_is_validated_again_by_changed_code(layered, tmp_path, name, old, new):
    build = Build(tmp_path / "other")
    layered.run("check", env=build.env)
    build.change(name, old, new)
    assert "is not a valid config" in layered.run("check", env=build.env, code=2).stderr
