import json

import pytest
from hook_support import HOSTS, Agent
from support import CONFIG, LAYERS, Repo

ORDER = "src/domain/order.ts"
BAD = "import { client } from '../db/client';\nexport const order = 1;\n"


@pytest.mark.parametrize("host", HOSTS)
def test_a_session_from_start_to_stop(layered, host):
    agent = Agent(layered, host)
    assert "Layer db (src/db/**) may import only domain." in agent.send("start").context
    assert agent.shell("ls", "after").is_silent
    assert agent.send("stop").is_silent
    layered.write({ORDER: BAD})
    told = agent.shell("./generate", "after")
    assert f"{ORDER}:1" in (told.refusal or told.context)
    assert agent.shell("ls", "after").is_silent
    layered.commit()
    assert f"{ORDER}:1" in agent.send("stop").refusal


def test_what_was_there_at_the_start_does_not_block(layered):
    layered.write({ORDER: BAD})
    agent = Agent(layered)
    agent.send("start")
    assert agent.send("stop").is_silent
    assert Agent(layered, session="not recorded").send("stop").refusal
    layered.commit().git("mv", ORDER, "src/domain/renamed.ts")
    layered.write(
        {path: layered.read(path).replace("/order", "/renamed") for path in ("src/db/client.ts", "src/ui/page.ts")}
    )
    assert agent.send("stop").is_silent
    assert Agent(layered, session="not recorded").send("stop").is_silent


def test_a_resumed_session_keeps_its_start(layered):
    agent = Agent(layered)
    agent.send("start")
    layered.write({ORDER: BAD})
    agent.send("start", source="compact")
    assert agent.send("stop").refusal


def test_baselined_violations_and_tightened_rules_do_not_block(layered):
    agent = Agent(layered)
    agent.send("start")
    layered.write({ORDER: BAD}).run("baseline", "--write")
    layered.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mayImport": []}])
    reply = agent.send("stop")
    assert not reply.refusal
    assert "was changed during this session" in reply.notice


def test_an_alias_that_changes_under_other_files_is_caught(layered):
    def alias(folder):
        return {"tsconfig.json": {"compilerOptions": {"paths": {"@x/*": [f"./src/{folder}/*"]}}}}

    layered.write({ORDER: "import '@x/client';\n", "src/domain/client.ts": ""} | alias("domain")).commit()
    layered.write(alias("db"))
    assert ORDER in Agent(layered).write("tsconfig.json", "", "after").refusal


def test_it_lets_go_after_three_reports_without_progress(layered):
    layered.write({ORDER: BAD, "src/domain/other.ts": BAD})
    agent = Agent(layered)
    assert all(agent.send("stop").refusal for _ in range(2))
    layered.write({"src/domain/other.ts": ""})
    assert all(agent.send("stop", stop_hook_active=True).refusal for _ in range(3))
    last = agent.send("stop", stop_hook_active=True)
    assert not last.refusal
    assert not last.context
    assert "3 times without progress" in last.notice
    assert agent.send("stop", hook_event_name="SubagentStop", agent_id="other").refusal


def test_without_a_place_to_count_it_blocks_once(layered):
    layered.write({ORDER: BAD})
    nowhere = {"CODE_KIT_CACHE_DIR": str(layered.root / ORDER / "cache")}
    assert Agent(layered).send("stop", env=nowhere).refusal
    assert not Agent(layered).send("stop", env=nowhere, stop_hook_active=True).refusal


def test_a_stop_covers_the_worktrees_that_the_agent_wrote_to(layered, tmp_path):
    layered.git("worktree", "add", "-q", tmp_path / "other")
    Repo(tmp_path / "other", git=False).write({ORDER: BAD})
    agent = Agent(layered)
    assert agent.write(tmp_path / "other" / ORDER, BAD, "after").refusal
    assert ORDER in agent.send("stop").refusal


def test_a_broken_or_deleted_config_is_not_silent(layered):
    agent = Agent(layered)
    agent.send("start")
    layered.write({CONFIG: "{"})
    assert "not valid JSON" in agent.send("stop").refusal
    layered.write({CONFIG: None})
    assert "deleted during this session" in agent.send("stop").notice


@pytest.mark.parametrize("kind", ["start", "stop"])
def test_outside_a_configured_project_it_does_nothing(repo, kind):
    assert Agent(repo).send(kind).is_silent
    assert not (repo.root / ".git/code-kit").exists()


def test_a_repository_without_commits(repo):
    repo.configure(layers=LAYERS).write({ORDER: BAD})
    assert Agent(repo).send("stop").refusal


def test_a_host_that_also_runs_claude_codes_hooks_is_checked_once(layered):
    layered.write({ORDER: BAD})
    payload = json.dumps(Agent(layered, "cursor").payload("stop"))
    assert layered.run("hook", "--host", "claude", stdin=payload).stdout
    layered.run("install", "--host", "cursor")
    assert not layered.run("hook", "--host", "claude", stdin=payload).stdout
    assert Agent(layered, "cursor").send("stop").refusal


def test_the_sessions_project_is_checked_wherever_the_shell_has_gone(layered, tmp_path):
    layered.write({ORDER: BAD})
    away = {"cwd": str(tmp_path), "env": {"CLAUDE_PROJECT_DIR": str(layered.root)}}
    assert Agent(layered).send("stop", **away).refusal
    assert Agent(layered).shell("./generate", "after", **away).refusal
    layered.git("worktree", "add", "-q", tmp_path / "other")
    assert Agent(layered, session="two").send("stop", **away | {"cwd": str(tmp_path / "other")}).is_silent


def test_committing_hides_nothing_in_a_worktree_made_during_the_session(layered, tmp_path):
    agent = Agent(layered)
    agent.send("start")
    layered.git("worktree", "add", "-q", tmp_path / "other")
    other = Repo(tmp_path / "other", git=False).write({ORDER: BAD})
    agent.write(other.root / ORDER, BAD, "after")
    other.commit()
    reply = agent.send("stop")
    assert ORDER in reply.refusal
    assert not reply.notice


def test_a_subagent_answers_for_what_came_after_its_own_start(layered):
    agent = Agent(layered)
    layered.write({ORDER: BAD})
    agent.send("start", hook_event_name="SubagentStart", agent_id="reader")
    assert agent.send("stop").refusal
    assert agent.send("stop", hook_event_name="SubagentStop", agent_id="reader").is_silent
    layered.write({"src/ui/page.ts": BAD})
    assert agent.send("stop", hook_event_name="SubagentStop", agent_id="reader").refusal


def test_the_person_hears_of_new_violations_that_the_baseline_excuses(layered):
    agent = Agent(layered)
    agent.send("start")
    layered.write({ORDER: BAD}).run("baseline", "--write")
    reply = agent.send("stop")
    assert not reply.refusal
    assert ORDER in reply.notice


def test_a_warning_that_a_write_causes_in_another_file_is_told(layered):
    layered.configure(layers=[LAYERS[0] | {"mode": "warn"}, *LAYERS[1:]])
    layered.write({ORDER: "import '../all';\n", "src/all.ts": ""}).commit()
    layered.write({"src/all.ts": "export * from './db/client';\n", "src/domain/own.ts": BAD})
    assert ORDER in Agent(layered).write("src/all.ts", "", "after").context
    assert "own.ts" not in Agent(layered, session="two").write("src/domain/own.ts", BAD, "after").context


def test_swapping_one_problem_for_another_and_back_is_no_progress(layered):
    agent = Agent(layered)
    refusals = [layered.write({ORDER: f"import '../db/{name}';"}) and agent.send("stop").refusal for name in "ab" * 5]
    assert list(map(bool, refusals)) == [True] * 8 + [False] * 2


def test_what_the_agent_makes_unjudgeable_blocks_the_stop_but_no_tool(layered):
    agent = Agent(layered.write({"src/ui/page.ts": "import '@unknown/old';\nimport './missing';\n"}))
    agent.send("start")
    assert agent.send("stop").is_silent
    layered.write({"src/domain/order.ts": None, "tsconfig.json": "{"})
    assert not agent.shell("./generate", "after").refusal
    refusal = agent.send("stop").refusal
    assert all(path in refusal for path in ("src/db/client.ts:1", "tsconfig.json"))
    assert "./missing" not in refusal


@pytest.mark.parametrize("event", ["after", "stop"])
def test_an_unchanged_tree_is_not_judged_again(layered, event):
    def call():
        env = {"PYTHONPROFILEIMPORTTIME": "1"}
        reply = agent.shell("ls", "after", env=env) if event == "after" else agent.send("stop", env=env)
        return "code_kit.rules.judge" in reply.stderr, bool(reply.refusal or reply.context)

    agent = Agent(layered)
    agent.send("start")
    layered.write({ORDER: layered.read(ORDER) + "\n"})
    assert [call(), call()] == [(True, False), (False, False)]
    layered.write({ORDER: BAD})
    assert call() == (True, True)


@pytest.mark.parametrize(
    ("rules", "files", "is_judged", "is_refused"),
    [
        ({}, {ORDER: "export const order = 2;"}, False, False),
        ({}, {ORDER: "import './missing';"}, True, True),
        ({}, {"src/other.json": "{}"}, True, False),
        ({"unreachable": {"entries": "src/*/*"}}, {"src/alone.ts": ""}, True, True),
    ],
)
def test_a_stop_does_not_repeat_what_was_checked_after_the_last_tool(layered, rules, files, is_judged, is_refused):
    agent = Agent(layered.configure(layers=LAYERS, **rules).commit())
    agent.send("start")
    layered.write(files)
    assert agent.shell("./generate", "after").is_silent
    reply = agent.send("stop", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ("code_kit.rules.judge" in reply.stderr, bool(reply.refusal)) == (is_judged, is_refused)
