import json
import re

import pytest
from install_support import SETTINGS, only_on_path, tree
from support import LAYERS, Repo

from code_kit.documents import parse_json

CLAUDE = SETTINGS["claude"]
LINT = {"type": "command", "command": "npm run lint"}
OLD = {"type": "command", "command": "/home/me/bin/code-kit hook", "timeout": 5}


def hooks(repo, host="claude"):
    return parse_json((repo.root / SETTINGS[host]).read_bytes())["hooks"]


def test_each_host_gets_its_own_shape_once_and_remove_takes_it_away(layered):
    before = tree(layered)
    output = layered.run("install", "--host", "all").stdout
    installed = tree(layered)
    assert installed.keys() - before.keys() == set(SETTINGS.values())
    assert all(f"+++ {path}" in output for path in SETTINGS.values())
    assert list(hooks(layered)) == [
        "SessionStart",
        "PreToolUse",
        "PostToolUse",
        "Stop",
        "SubagentStop",
        "SubagentStart",
        "PostToolUseFailure",
    ]
    assert "commandWindows" in hooks(layered, "codex")["Stop"][0]["hooks"][0]
    assert hooks(layered, "gemini")["BeforeTool"][0]["matcher"] == "^(write_file|replace|run_shell_command)$"
    assert json.loads(layered.read(SETTINGS["cursor"]))["version"] == 1
    assert {"bash", "powershell", "timeoutSec"} <= hooks(layered, "copilot")["agentStop"][0].keys()
    assert not any(re.search(rb'[ "=]/', installed[path]) for path in SETTINGS.values())  # No absolute path.
    assert "Everything is up to date." in layered.run("install").stdout
    assert tree(layered) == installed
    layered.run("install", "--remove")
    assert tree(layered) == before
    assert "There is nothing to remove." in layered.run("install", "--remove").stdout


def test_a_dry_run_shows_the_diff_and_writes_nothing(layered):
    before = tree(layered)
    (file,) = layered.json("install", "--host", "codex", "--dry-run")["files"]
    assert (file["path"], file["action"]) == (SETTINGS["codex"], "create")
    assert '+    "PreToolUse": [' in file["diff"]
    assert tree(layered) == before


def test_hosts_are_found_in_the_project_then_on_the_path(layered, tmp_path):
    def found(env):
        return layered.json("install", "--dry-run", env=env)["hosts"]

    with_codex = only_on_path(tmp_path / "codex", scripts={"codex": "exit 1"})
    assert found(only_on_path(tmp_path / "none")) == ["claude"]
    assert found(with_codex) == ["codex"]
    layered.write({"GEMINI.md": "", ".cursor/rules/a.mdc": ""})
    assert found(with_codex) == ["gemini", "cursor"]
    assert "one of: claude, codex, copilot." in layered.run("install", "--dry-run").stdout


@pytest.mark.parametrize(
    "original",
    [
        json.dumps({"env": {"NAME": "é"}, "hooks": {"Stop": [{"hooks": [LINT]}]}}, indent=4),
        json.dumps({"permissions": {"allow": []}}, indent="\t").replace("\n", "\r\n") + "\r\n",
        '\ufeff{\n  // Why.\n  "list": [1.50, "é"], /* More. */\n  "url": "https://example.com" // Last.\n}\n',
        '{\n  "model": "a",\n}\n',
    ],
)
def test_everything_else_in_a_file_stays(layered, original):
    layered.write({CLAUDE: original}).run("install")
    text = (layered.root / CLAUDE).read_bytes().decode()
    rest = iter(text)
    assert all(character in rest for character in original)
    assert ("\r\n" in original) == (text.count("\r\n") == text.count("\n"))
    step = original.split("\n")[1].removesuffix(original.split("\n")[1].lstrip())
    assert f'\n{step * 2}"PreToolUse": [' in text
    layered.run("install", "--remove")
    assert (layered.root / CLAUDE).read_bytes().decode() == original


def test_older_entries_are_updated_and_others_keep_their_matcher(layered):
    older = {
        "PreToolUse": [{"matcher": "Edit", "hooks": [LINT, OLD]}],
        "PostToolUse": [{"matcher": "Edit", "hooks": [OLD | {"statusMessage": "Checking"}]}, {"hooks": [OLD]}],
        "Stop": [{"hooks": [OLD | {"timeout": 9000}]}],
        "Notification": [{"hooks": [OLD]}],
    }
    layered.write({CLAUDE: {"hooks": older}}).run("install")
    now = hooks(layered)
    assert now["PreToolUse"][0] == {"matcher": "Edit", "hooks": [LINT]}
    (after,) = now["PostToolUse"]
    assert after["matcher"] == now["PreToolUse"][1]["matcher"] != "Edit"
    assert after["hooks"][0]["statusMessage"] == "Checking"
    assert after["hooks"][0]["timeout"] > 5
    assert now["Stop"][0]["hooks"][0]["timeout"] == 9000
    assert "Notification" not in now
    assert "/home/me" not in layered.read(CLAUDE)
    assert "Everything is up to date." in layered.run("install").stdout


def test_a_command_built_around_the_hook_is_left_alone(layered):
    own = [{"hooks": [{"type": "command", "command": "uv run code-kit hook"}]}]
    assert "a command of your own" in layered.write({CLAUDE: {"hooks": {"Stop": own}}}).run("install").stdout
    assert hooks(layered)["Stop"] == own
    layered.run("install", "--remove")
    assert hooks(layered) == {"Stop": own}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n"a": }', "line 2"),
        ("[]", "not a JSON object"),
        ('{"hooks": []}', '"hooks" is not an object'),
        ('{"hooks": {"stop": {}}}', '"hooks.stop" is not a list'),
        ('{"version": 2}', "version"),
        ("{}".encode("utf-16"), "UTF-8"),
    ],
)
def test_if_one_file_cannot_be_parsed_none_is_written(layered, content, cause):
    before = tree(layered.write({SETTINGS["cursor"]: content}))
    error = layered.run("install", "--host", "all", code=2).stderr
    assert SETTINGS["cursor"] in error
    assert cause in error
    assert tree(layered) == before


def test_a_link_out_of_the_repository_is_not_written_through(layered, tmp_path):
    (tmp_path / "personal.json").write_text("{}")
    (layered.root / CLAUDE).symlink_to(tmp_path / "personal.json")
    assert "outside the repository" in layered.run("install", code=2).stderr
    assert (tmp_path / "personal.json").read_text() == "{}"


def test_timeouts_leave_room_for_the_projects_commands(layered):
    checks = [{"name": "slow", "files": "**", "run": ["a", "b"], "timeoutSeconds": 4000}]
    layered.configure(lead={"paths": []}, checks=checks, postEdit=[{"files": "**", "run": ["a"] * 30}])
    layered.run("install", "--host", "gemini")
    assert hooks(layered, "gemini")["AfterAgent"][0]["hooks"][0]["timeout"] > 8_050_000
    assert hooks(layered, "gemini")["AfterTool"][0]["hooks"][0]["timeout"] > 1_800_000


def test_a_config_in_a_subfolder_is_installed_wherever_a_host_may_look(repo):
    Repo(repo.root / "web", git=False).configure(layers=LAYERS)
    repo.run("install", "--host", "claude", "--host", "copilot", cwd="web")
    assert tree(repo).keys() == {"web/.claude/code-kit.json", CLAUDE, f"web/{CLAUDE}", SETTINGS["copilot"]}


def test_it_works_outside_git_and_says_what_is_missing(tmp_path):
    folder = Repo(tmp_path / "plain", git=False)
    output = folder.run("install", env=only_on_path(tmp_path / "bin", code_kit=False)).stdout
    assert all(words in output for words in ("code-kit init", "not on the PATH here"))


def test_personal_hooks_go_where_each_host_looks_and_nowhere_in_the_project(layered, tmp_path):
    home = Repo(tmp_path / "home", git=False).write({CLAUDE: {"model": "a"}})
    env = {"HOME": str(home.root), "CODEX_HOME": str(home.root / "elsewhere")}
    before = tree(layered), tree(home)
    assert "Commit" not in layered.run("install", "--user", "--host", "all", env=env).stdout
    files = {CLAUDE, "elsewhere/hooks.json", SETTINGS["gemini"], SETTINGS["cursor"], ".copilot/hooks/code-kit.json"}
    assert tree(home).keys() == files
    assert all(b" --user " in content for content in tree(home).values())
    assert "Everything is up to date." in layered.run("install", "--user", "--host", "all", env=env).stdout
    layered.run("install", "--user", "--remove", env=env)
    assert (tree(layered), tree(home)) == before
    assert "--workflow" in layered.run("install", "--user", "--workflow", env=env, code=2).stderr
