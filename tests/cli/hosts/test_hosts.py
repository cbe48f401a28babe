"""What is particular to each host."""

import json

import pytest
from hook_support import Agent, Reply
from support import CONFIG, LAYERS, Repo

from code_kit.cli.hooks.events import native_path

ORDER = "src/domain/order.ts"
BAD = "import '../db/client';\n"
NO_GIT = {"PATH": "/nonexistent"}


@pytest.mark.parametrize(("mode", "decision"), [("acceptEdits", "ask"), ("bypassPermissions", "deny"), ("new", "deny")])
def test_claude_code_is_asked_only_in_a_mode_that_asks(layered, mode, decision):
    assert Agent(layered, permission_mode=mode).write(CONFIG, '{"version": 1}').decision == decision


@pytest.mark.parametrize(("host", "fields"), [("codex", {}), ("claude", {"hook_event_name": "PostToolUseFailure"})])
def test_a_report_after_a_tool_does_not_replace_its_output(layered, host, fields):
    reply = Agent(layered.write({ORDER: BAD}), host).shell("./generate", "after", **fields)
    assert reply.decision is None
    assert f"{ORDER}:1" in reply.context


def test_gemini_finds_a_file_by_the_end_of_its_path(layered):
    agent = Agent(layered.write({"src/db/order.ts": "", "src/db/deep/order.ts": "export const"}), "gemini")
    for path in ("order.ts", "domain/order.ts", f"@{ORDER}"):
        assert f"{ORDER}:1" in agent.edit(path, "export const", BAD + "export const").refusal
    assert agent.write("order.ts", BAD).is_silent


@pytest.mark.parametrize("host", ["claude", "codex", "copilot"])
def test_a_subagent_is_told_the_rules_and_answers_only_for_new_work(layered, host):
    Agent(layered.write({ORDER: BAD}), host).send("start")
    subagent = Agent(layered, host, is_subagent=True)
    assert subagent.shell("./generate", "after").is_silent
    assert subagent.send("stop").is_silent
    assert "Layer domain" in subagent.send("start").context
    layered.write({"src/ui/page.ts": BAD})
    assert ORDER not in subagent.send("stop").refusal


def test_a_copilot_subagents_own_subagent_is_in_the_same_session(layered):
    Agent(layered.write({ORDER: BAD}), "copilot").send("start")
    Agent(layered, "copilot", is_subagent=True, agentId="outer").send("start")
    assert Agent(layered, "copilot", "outer", is_subagent=True).send("stop").is_silent


def test_copilots_arguments_may_be_a_string(layered):
    assert Agent(layered, "copilot").send("before", "create", json.dumps({"path": ORDER, "file_text": BAD})).refusal


@pytest.mark.parametrize(("host", "env"), [("codex", {}), ("claude", {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})])
def test_a_notice_that_the_host_may_not_show_goes_to_the_agent_too(layered, host, env):
    agent = Agent(layered, host)
    assert "not checked" in agent.write(ORDER, BAD, env=NO_GIT | env).context
    assert "not checked" in agent.send("stop", env=NO_GIT | env).refusal
    assert not agent.send("stop", env=NO_GIT | env, stop_hook_active=True).refusal


def test_copilot_shows_a_notice_as_progress(layered):
    reply = Agent(layered, "copilot").send("stop", env=NO_GIT)
    assert reply.json["type"] == "progress"
    assert "not checked" in reply.json["message"]


@pytest.mark.parametrize("key", ["patch", "contents", None])
def test_cursor_applies_patches(layered, key):
    patch = f"*** Begin Patch\n*** Add File: src/domain/new.ts\n+{BAD}*** End Patch\n"
    assert Agent(layered, "cursor").send("before", "ApplyPatch", {key: patch} if key else patch).refusal
    assert "ApplyPatch" in layered.run("install", "--host", "cursor", "--dry-run").stdout


def test_cursor_has_each_root_of_its_workspace_checked(layered, tmp_path):
    other = Repo(tmp_path / "other").configure(layers=LAYERS[:1]).commit()
    roots = [str(tmp_path), str(other.root), str(layered.root)]
    agent = Agent(layered, "cursor", workspace_roots=roots, cwd="")
    told = agent.send("start").context
    assert all(f"each write in {root} against" in told for root in roots[1:])
    layered.write({ORDER: BAD})
    assert f"{ORDER}:1" in agent.send("stop").refusal


def test_cursor_does_not_restart_an_agent_that_was_stopped(layered):
    agent = Agent(layered.write({ORDER: BAD}), "cursor")
    assert agent.send("stop", status="aborted").is_silent
    assert agent.send("stop").refusal


def test_a_drive_may_be_spelled_with_a_slash_in_front():
    assert list(map(native_path, ["/c:/Users/a", "C:\\Users", "/c/a"])) == ["c:/Users/a", "C:/Users", "/c/a"]


def test_of_two_sources_only_the_first_to_send_a_payload_is_answered(layered):
    host = "codex"
    payload = json.dumps(Agent(layered.write({ORDER: BAD}), host).payload("stop"))
    calls = [[], ["--user"], ["--user"], []]
    replies = [Reply(layered.run("hook", "--host", host, *flags, stdin=payload)) for flags in calls]
    assert [bool(reply.refusal) for reply in replies] == [True, False, True, False]
