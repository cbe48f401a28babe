import json

import pytest
from hook_support import Agent
from install_support import SETTINGS, only_on_path, tree
from support import BASELINE, CONFIG, LAYERS, Repo

from code_kit.cli.doctor.sample_write import make_sample_write
from code_kit.index.project import locate
from code_kit.index.workspace import Workspace
from code_kit.rules.config.model import Config


@pytest.fixture
def env(tmp_path):
    return only_on_path(tmp_path / "bin")


def said(repo, status, **options):
    checks = repo.json("doctor", **options)["checks"]
    return "\n".join(f"{check['subject']}: {check['message']}" for check in checks if check["status"] == status)


def test_each_host_refuses_a_made_up_write_and_nothing_is_written(layered, env):
    layered.run("install", "--host", "all")
    before = tree(layered)
    output = layered.run("doctor", env=env).stdout
    assert output.count("src/db/client.ts importing ../ui/page.ts is refused") == len(SETTINGS)
    assert output.count("has never called the hook here") == len(SETTINGS)
    assert output.endswith(f"0 problems, {len(SETTINGS)} warnings.\n")
    assert tree(layered) == before


def test_no_other_hook_and_none_of_the_projects_commands_runs(layered, env):
    run = "echo > ran"
    own = [{"hooks": [{"type": "command", "command": line}]} for line in (run, f"{run}; code-kit hook")]
    layered.configure(
        layers=LAYERS,
        lead={"paths": ["**"]},
        postEdit=[{"files": "**", "run": run}],
        checks=[{"name": "all", "files": "**", "run": run}],
    )
    layered.write({SETTINGS["claude"]: {"hooks": {"PreToolUse": own[:1], "SessionStart": own}}}).run("install")
    before = tree(layered)
    assert "a command of your own" in said(layered, "warning", env=env)
    assert tree(layered) == before


@pytest.mark.parametrize("script", [None, "echo 'Usage: code-kit check' >&2; exit 1", "exit 0"])
def test_a_missing_broken_or_silent_program_is_a_problem(layered, tmp_path, script):
    layered.run("install", "--host", "cursor")
    env = only_on_path(tmp_path / "bin", code_kit=False, scripts=script and {"code-kit": script})
    problems = said(layered, "problem", env=env, code=1)
    assert "preToolUse" in problems
    assert "did not catch the sample" in problems


def test_missing_outdated_and_disabled_hooks_are_problems(layered, env):
    assert "Run: code-kit install" in said(layered, "problem", env=env, code=1)
    layered.run("install", "--host", "claude")
    settings = json.loads(layered.read(SETTINGS["claude"]))
    del settings["hooks"]["Stop"]
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 1
    layered.write({SETTINGS["claude"]: settings | {"disableAllHooks": True}, SETTINGS["gemini"]: "{"})
    problems = said(layered, "problem", env=env, code=1)
    assert all(words in problems for words in ("Stop: missing", "PreToolUse: out of date", "hooks off", "gemini: "))


def test_the_config_the_baseline_and_the_index_are_checked(layered, env, tmp_path):
    layered.write({"src/domain/new.ts": "import '../db/client';\n", "GEMINI.md": ""})
    (tmp_path / "file").touch()
    warnings = said(layered, "warning", env=env | {"CODE_KIT_CACHE_DIR": str(tmp_path / "file")}, code=1)
    assert all(words in warnings for words in ("baseline --write", "CODE_KIT_CACHE_DIR", "--host gemini"))
    assert f"baseline: {BASELINE} cannot be used" in said(layered.write({BASELINE: "{"}), "problem", env=env, code=1)
    assert "not a valid config" in said(layered.write({CONFIG: "{}"}), "problem", env=env, code=1)
    assert "code-kit init" in said(layered.write({CONFIG: None}), "problem", env=env, code=1)


def test_a_sample_project_stands_in_where_the_rules_refuse_nothing(repo, env):
    Repo(repo.root / "web", git=False).configure().run("install", "--host", "codex")
    assert "a write in a sample project is refused" in said(repo, "ok", env=env, cwd="web")


@pytest.mark.parametrize(
    ("rules", "specifier"),
    [
        ({"layers": [{"name": "all", "paths": ["**"], "mayImport": [], "denyPackages": ["@aws/*"]}]}, "@aws/sample"),
        ({"modules": [{"paths": ["src/*"], "independent": True}]}, "../ui/page.ts"),
        ({"undeclaredPackages": {}}, "code-kit-doctor-sample"),
        ({"layers": [layer | {"mode": "warn"} for layer in LAYERS]}, None),
    ],
)
def test_a_refusal_is_made_up_from_whichever_rule_blocks(layered, rules, specifier):
    with Workspace(locate(layered.write({"package.json": {}}).root)) as workspace:
        write = make_sample_write(workspace, Config(rules))
    assert (write and write.specifier) == specifier


def test_a_refusal_that_may_be_for_ownership_is_not_credited_to_the_import(layered, tmp_path):
    layered.configure(layers=LAYERS, lead={"paths": ["docs/**"]}).run("install")
    assert "and a write to src/" in said(layered, "ok", env=only_on_path(tmp_path / "bin"))


def test_only_a_real_call_shows_that_a_host_loads_the_hooks(layered, env):
    layered.run("install", "--host", "codex")
    layered.run("doctor", env=env)
    assert "until each person trusts it in /hooks" in said(layered, "warning", env=env)
    Agent(layered, "codex").shell("ls")
    output = layered.run("doctor", env=env).stdout
    assert "Codex last called the hook here on 2" in output
    assert output.endswith("0 problems, 0 warnings.\n")


def test_personal_hooks_count_and_are_tried(layered, env, tmp_path):
    env |= {"HOME": str(tmp_path / "home")}
    layered.run("install", "--user", "--host", "gemini", env=env)
    assert f"{tmp_path}/home/.gemini/settings.json: all 4 hooks answer" in said(layered, "ok", env=env)
