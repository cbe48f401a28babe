"""The hooks and the workflow use the copy that the project pins, and else the one on the PATH."""

import json
import os
import shutil
import subprocess

import pytest
import yaml
from install_support import SETTINGS, only_on_path, tree
from support import CONFIG

from code_kit.cli.hosts import NAMES, host_named
from code_kit.cli.install.command_lines import is_ours, posix
from code_kit.cli.install.own_copy import LAUNCHER

PINNED = {"devDependencies": {"code-kit": "file:vendor/code-kit-1.0.0.tgz"}}
WORKFLOW = ("install", "--host", "none", "--workflow")


def add_copy(folder):
    for name in (LAUNCHER, f"{LAUNCHER}.cmd"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text('#!/bin/sh\nread -r payload; echo own "$@" "$payload"\n')
        (folder / name).chmod(0o755)


def handler(repo, name, folder=""):
    entry = next(iter(json.loads(repo.read(folder + SETTINGS[name]))["hooks"].values()))[0]
    return entry.get("hooks", [entry])[0]


def answer(repo, name, env, folder="", shell=("sh",), key=None):
    """Runs a line where its host would, after the agent has gone into src."""
    host, start = host_named(name), repo.root / folder
    line = handler(repo, name, folder)[key or host.command_key]
    env = os.environ | env | ({host.folder_variable: str(start)} if host.reads_start_folder else {})
    cwd = start if name == "gemini" else repo.root / "src"
    command = [shutil.which(shell[0]), *shell[1:], "-c", line]
    return subprocess.run(command, input="{}\n", cwd=cwd, env=env, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def env(tmp_path):
    return only_on_path(tmp_path / "bin", code_kit=False, scripts={"code-kit": "echo global"})


def test_each_host_runs_the_own_copy_and_else_the_one_on_the_path(layered, env):
    layered.write({"package.json": PINNED}).run("install", "--host", "all")
    assert {answer(layered, name, env) for name in NAMES} == {"global"}
    add_copy(layered.root)
    add_copy(layered.root / "src")
    assert [answer(layered, name, env) for name in NAMES] == [f"own hook --host {name} {{}}" for name in NAMES]
    assert "up to date" in layered.run("install", "--host", "all").stdout
    layered.run("install", "--remove")
    assert not set(SETTINGS.values()) & set(tree(layered))


def test_a_copy_that_comes_later_is_used_at_once(layered, env):
    layered.run("install", "--host", "claude", "--host", "codex")
    add_copy(layered.root)
    assert {answer(layered, name, env)[:3] for name in ("claude", "codex")} == {"own"}


@pytest.mark.parametrize("holder", ["", "web"])
def test_projects_in_subfolders_share_the_file_at_the_top(layered, env, holder):
    layered.write({CONFIG: None, f"web/{CONFIG}": {"version": 1}, f"api/{CONFIG}": {"version": 1}})
    add_copy(layered.root / holder)
    for folder in ("web", "api"):
        layered.run("install", "--host", "all", cwd=folder)
    places = [*((name, "") for name in NAMES), ("claude", "web/"), ("gemini", "web/")]
    assert {answer(layered, name, env, folder)[:3] for name, folder in places} == {"own"}


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_in_powershell(layered, env):
    layered.write({"package.json": PINNED}).run("install", "--host", "all")
    env, shell = {"PATH": env["PATH"] + os.pathsep + os.environ["PATH"]}, ("pwsh", "-NoProfile")
    lines = {"copilot": "powershell", "gemini": "command"}
    assert [answer(layered, name, env, shell=shell, key=key) for name, key in lines.items()] == ["global"] * 2
    add_copy(layered.root)
    assert [answer(layered, name, env, shell=shell, key=key)[:8] for name, key in lines.items()] == ["own hook"] * 2
    assert answer(layered, "claude", env, shell=shell).startswith("kit=")  # A block, which it prints and does not run.


def test_a_line_with_more_in_it_is_not_ours():
    for host in map(host_named, NAMES):
        line = posix(host, next(iter(host.events)), own_copy="../a/")
        assert is_ours(line) and not is_ours(f"./notify; {line}") and not is_ours(line.replace("../a/", "$(a)/"))


def test_personal_hooks_and_another_copys_doctor_run_nothing_of_the_project(layered, tmp_path):
    add_copy(layered.root)
    (layered.root / LAUNCHER).write_text(f"#!/bin/sh\n: > {tmp_path}/ran\n")
    env = only_on_path(tmp_path / "bin") | {"HOME": str(tmp_path)}
    layered.run("install", "--host", "claude", "--user", env=env)
    layered.run("install", "--host", "claude", env=env)
    assert "node_modules" not in (tmp_path / SETTINGS["claude"]).read_text()
    assert "own copy, which was not tried" in layered.run("doctor", env=env).stdout
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("lockfile", "command"),
    [("package-lock.json", "npm ci"), ("pnpm-lock.yaml", "npx --yes corepack pnpm"), ("other", "npm install")],
)
def test_the_workflow_needs_no_source(layered, lockfile, command):
    layered.write({"package.json": PINNED, lockfile: ""}).run(*WORKFLOW)
    text = layered.read(".github/workflows/code-kit.yml")
    assert yaml.safe_load(text)["jobs"]["code-kit"]["steps"][2]["run"].startswith(command) and "pip" not in text
    layered.run(*WORKFLOW, "--remove")
    assert ".github/workflows/code-kit.yml" not in tree(layered)


def test_the_workflow_changes_with_the_source_unless_it_was_edited(layered):
    path, source = ".github/workflows/code-kit.yml", ("--source", "https://example.com/a.whl")
    layered.write({"package.json": {"devDependencies": {"code-kit": "^1.0.0"}}})
    assert "--source" in layered.run(*WORKFLOW, code=2).stderr
    layered.run(*WORKFLOW, *source)
    layered.write({"package.json": {"devDependencies": {"code-kit": "file:../code-kit-1.0.0.tgz"}}})
    assert "CI cannot reach" in layered.run(*WORKFLOW).stdout and "pip" not in layered.read(path)
    layered.run(*WORKFLOW, *source)
    assert "pip install" in layered.read(path)
    layered.run(*WORKFLOW)
    edited = layered.read(path) + "# Ours.\n"
    layered.write({path: edited}).run(*WORKFLOW)
    assert layered.read(path) == edited
