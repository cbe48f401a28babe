"""Repositories as they are. In each, the hook, the working tree and the commit must tell the same violation."""

import os
import subprocess

import pytest
from hook_support import Agent
from support import CONFIG, LAYERS, Repo

ORDER = "src/domain/order.ts"
BAD = "import '../db/client';\n"
FOUND = [("layer", ORDER, "src/db/client.ts")]
FILES = {ORDER: "", "src/db/client.ts": ""}


def test_no_commits_yet(repo):
    repo.configure(layers=LAYERS).write(FILES | {ORDER: BAD})
    assert repo.violations("verify", code=1) == FOUND


def test_detached_head(layered):
    layered.git("checkout", "-q", "--detach")
    assert layered.write({ORDER: BAD}).commit().violations("verify", code=1) == FOUND


def test_a_merge_conflict_in_progress(layered):
    layered.git("switch", "-qc", "other")
    layered.write({ORDER: BAD}).commit().git("switch", "-q", "main")
    layered.write({ORDER: "import './mine';\n"}).commit()
    assert subprocess.run(["git", "merge", "other"], cwd=layered.root, capture_output=True).returncode == 1
    assert layered.violations() == FOUND
    assert "merge conflict" in layered.run("verify", "--staged", code=2).stderr


def test_a_sparse_checkout_is_judged_whole(layered):
    layered.write({ORDER: BAD}).commit().git("sparse-checkout", "set", "--sparse-index", ".claude", "src/ui")
    assert not (layered.root / ORDER).exists()
    assert layered.violations() == FOUND
    assert Agent(layered).write("src/ui/page.ts", BAD).refusal


def test_a_partial_clone(layered, tmp_path):
    layered.write({ORDER: BAD}).commit().write({ORDER: ""}).commit().git("config", "uploadpack.allowFilter", "true")
    layered.git("clone", "-q", "--filter=blob:none", layered.root.as_uri(), tmp_path / "partial")
    assert Repo(tmp_path / "partial", git=False).violations("baseline", "--at", "HEAD~") == FOUND


def test_submodules_and_nested_repositories_are_counted_and_skipped(layered):
    for name in ("added", "untracked"):
        Repo(layered.root / "src/domain" / name).write({"a.ts": "import '../../db/client';"}).commit()
    layered.git("add", "src/domain/added")
    report = layered.json("baseline")
    assert report["violations"] == []
    assert report["unchecked"]["nestedRepositories"] == ["src/domain/added", "src/domain/untracked"]


def test_sha256_objects(tmp_path):
    repo = Repo(tmp_path, git=False)
    repo.git("init", "-q", "--object-format=sha256", "-b", "main")
    repo.configure(layers=LAYERS).write(FILES).commit().write({ORDER: BAD})
    assert repo.violations() == FOUND
    assert repo.commit().json("index")["parsed"] == 0
    assert repo.violations("baseline", "--at", "HEAD") == FOUND


def test_autocrlf(layered):
    layered.write({ORDER: "\n" + BAD}).commit().git("config", "core.autocrlf", "true")
    layered.write({ORDER: None}).git("checkout", ORDER)
    assert b"\r\n" in (layered.root / ORDER).read_bytes()
    assert [found["line"] for found in layered.json("baseline")["violations"]] == [2]
    assert layered.json("index")["parsed"] == 0


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_files_that_git_is_told_not_to_look_at(layered, flag):
    layered.git("update-index", flag, ORDER)
    assert layered.violations() == []
    assert layered.write({ORDER: BAD}).violations() == FOUND


def test_an_edit_within_the_same_second_that_keeps_the_size(layered):
    for _ in range(3):
        layered.write({ORDER: BAD.replace("../db", "./abc")}).git("add", "-A")
        stamp = (layered.root / ORDER).stat().st_mtime_ns
        assert layered.violations() == []
        os.utime(layered.write({ORDER: BAD}).root / ORDER, ns=(stamp, stamp))
        os.utime(layered.root / ".git/index", ns=(stamp, stamp))
        assert layered.violations() == FOUND


def test_a_config_in_a_subfolder_uses_the_settings_above_it(repo):
    files = {
        "package.json": {"workspaces": ["libs/*"]},
        "tsconfig.json": {"compilerOptions": {"paths": {"@db/*": ["./app/src/db/*"]}}},
        "libs/log/package.json": {"name": "log"},
        "libs/log/index.ts": "",
        f"app/{CONFIG}": {"version": 1, "layers": LAYERS},
        "app/src/db/client.ts": "",
    }
    repo.write(files).commit()
    assert Agent(repo).write(f"app/{ORDER}", "import '@db/client';").refusal
    repo.write({f"app/{ORDER}": "import '@db/client';\nimport 'log';"})
    assert repo.violations("verify", cwd="app/src", code=1) == FOUND
    assert repo.json("imports", "domain", cwd="app/src")["imports"][1]["to"] == "../libs/log/index.ts"
    assert f"file=app/{ORDER}," in repo.run("verify", "--format", "github", cwd="app", code=1).stdout


def test_symbolic_links_and_their_loops(layered):
    for name, target in {"loop": "loop", "up": "..", "linked.ts": "../db/client.ts"}.items():
        (layered.root / "src/domain" / name).symlink_to(target)
    text = "import './loop/a';\nimport './up/domain/up/domain/linked';\n"
    assert Agent(layered).write(ORDER, text).refusal
    assert layered.write({ORDER: text}).violations() == FOUND
    assert layered.commit().violations("baseline", "--at", "HEAD") == FOUND


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("a b", "a b"),
        ("a\nb", "a\nb"),
        ("-rf", "-rf"),
        (":(x)*", ":(x)*"),
        ("café", "café"),
        ("caf\udce9", "caf\\xe9"),
        ("'\"\x1b[0m", "'\"\x1b[0m"),
    ],
)
def test_any_file_name(layered, name, shown):
    path = f"src/domain/{name}.ts"
    found = [("layer", f"src/domain/{shown}.ts", "src/db/client.ts")]
    assert layered.violations("precheck", path, stdin=BAD, code=1) == found
    assert layered.write({path: BAD}).violations() == found
    assert "\x1b" not in layered.run("baseline").stdout
    assert len(layered.json("imports", path)["imports"]) == 1
    layered.run("baseline", "--write")
    layered.commit().git("--literal-pathspecs", "mv", path, "src/domain/plain.ts")
    layered.commit().run("verify", "--base", "HEAD~")


def test_the_variables_of_a_git_hook_retarget_nothing(layered, tmp_path):
    other = Repo(tmp_path / "other").commit()
    inherited = {"GIT_DIR": str(other.root / ".git"), "GIT_INDEX_FILE": str(other.root / ".git/index")}
    assert layered.write({ORDER: BAD}).commit().violations("baseline", "--at", "HEAD", env=inherited) == FOUND


def test_a_ref_is_never_an_option(layered):
    for option in ("--at", "--base"):
        layered.run("verify", f"{option}=--output=owned", code=2)
    assert not (layered.root / "owned").exists()


def test_node_modules_is_never_a_source(layered):
    layered.write({"src/domain/node_modules/a/index.js": "require('../../../db/client')"})
    assert layered.violations() == layered.commit().violations() == layered.violations("baseline", "--at", "HEAD") == []
