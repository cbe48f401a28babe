"""Whose change to the config or the baseline takes effect. The hook runs in this process, as there are many calls."""

import io
import json
import os
import re
import subprocess
from contextlib import redirect_stdout
from types import SimpleNamespace
from unittest import mock

import pytest
from hook_support import Agent, Reply
from support import BASELINE, CONFIG, LAYERS, Repo

from code_kit.cli.hook_entry import HookCall

ORDER, NEW = "src/domain/order.ts", "src/domain/new.ts"
BAD = "import '../db/client';\n"
LOOSER = [LAYERS[0] | {"mayImport": ["db"]}, *LAYERS[1:]]
TIGHTER = [*LAYERS[:2], LAYERS[2] | {"mayImport": []}]
GROWN = {"version": 1, "violations": [{"rule": "layer", "from": NEW, "to": "src/db/client.ts"}]}
LOOSEN = f"cp ../looser.json {CONFIG}"
KEPT = "keeps the earlier rules in force"


class Session(Agent):
    def send(self, kind, tool=None, arguments=None, **fields):
        payload = json.dumps(self.payload(kind, tool, arguments) | fields).encode()
        with (
            mock.patch("sys.stdin", SimpleNamespace(buffer=io.BytesIO(payload))),
            redirect_stdout(io.StringIO()) as out,
        ):
            HookCall(self.host, is_personal=False).run()
        assert "not checked" not in out.getvalue()
        return Reply(SimpleNamespace(stdout=out.getvalue(), stderr=""))

    def run(self, script):
        assert not self.shell(script).refusal
        sh(self.repo, script)
        return self.shell(script, "after")

    def is_held_to_the_rules(self):
        return bool(self.write(NEW, BAD).refusal)


def sh(repo, script):
    subprocess.run(["sh", "-ec", script], cwd=repo.root, check=True, capture_output=True)


def started(repo):
    configs = {"looser": {"version": 1, "layers": LOOSER}, "tighter": {"version": 1, "layers": TIGHTER}, "grown": GROWN}
    repo.write({f"../{name}.json": content for name, content in configs.items()})
    agent = Session(repo)
    agent.send("start")
    return agent


@pytest.fixture
def agent(layered):
    return started(layered)


@pytest.mark.parametrize(
    "script",
    [
        LOOSEN,
        f"{LOOSEN} && git commit -qam Loosen",
        f"git switch -qc a && {LOOSEN} && git commit -qam Loosen && git switch -q main && git merge -q a",
        "cp ../looser.json .c*/c*t.json",
        f"rm {CONFIG}",
        f"(cat ../looser.json) > {CONFIG}",
        f"echo '{{' | cat > x; mv x {CONFIG}",
        f"mkdir src/.claude && cp ../looser.json src/{CONFIG}",
        f"cp ../grown.json {BASELINE}",
    ],
)
def test_the_agents_loosening_has_no_effect_and_must_be_put_back(agent, script):
    told = agent.run(script)
    assert KEPT in told.refusal
    assert "To accept the change" in told.notice
    assert agent.is_held_to_the_rules()
    assert agent.write("src/ui/new.ts", "").is_silent
    assert agent.run("git status; touch notes").is_silent
    agent.send("start", source="compact")
    agent.repo.write({NEW: BAD})
    assert all(words in agent.send("stop").refusal for words in (KEPT, f"{NEW}:1"))
    agent.run(f"rm {NEW}; " + re.search("Put it back: (.*)", told.refusal)[1])
    assert agent.send("stop").is_silent


def test_a_deleted_config_in_a_subfolder_still_holds(repo):
    agent = started(Repo(repo.root / "web", git=False).configure(layers=LAYERS).commit())
    assert KEPT in agent.run("rm -r .claude").refusal
    assert agent.is_held_to_the_rules()
    assert KEPT in agent.send("stop").refusal


def test_it_holds_outside_git(tmp_path):
    agent = started(Repo(tmp_path / "plain", git=False).configure(layers=LAYERS))
    assert KEPT in agent.run(f"rm {CONFIG}").refusal
    assert agent.is_held_to_the_rules()


def test_it_holds_in_a_worktree_that_the_same_command_made(agent):
    assert agent.run("git worktree add -q ../a && cd ../a").is_silent
    assert KEPT in agent.run(f"git worktree add -q ../b && cd ../b && {LOOSEN}").refusal
    assert agent.write(f"../b/{NEW}", BAD).refusal
    agent.run("git worktree remove -f ../b")
    assert agent.send("stop").is_silent


def test_a_team_does_not_lose_its_lead(layered):
    agent = started(layered.configure(layers=LAYERS, lead={"paths": ["docs/**"]}).commit())
    assert KEPT in agent.run(f"cp ../tighter.json {CONFIG}").refusal
    assert "owned by nobody" in agent.write("src/ui/new.ts", "").refusal


def test_an_edit_may_put_the_files_back_unasked(agent):
    original = agent.repo.read(CONFIG)
    agent.run(f"{LOOSEN}; cp ../grown.json {BASELINE}")
    assert agent.write(CONFIG, original).is_silent
    assert agent.write(BASELINE, json.dumps(GROWN)).refusal


def test_the_agent_may_tighten_the_rules_but_not_go_back(agent):
    assert KEPT not in (agent.run(f"cp ../tighter.json {CONFIG}").refusal or "")
    assert agent.write("src/ui/new.ts", "import '../domain/order';").refusal
    assert KEPT in agent.run(f"git checkout -q {CONFIG}").refusal


def test_the_agent_may_set_up_a_project_that_had_no_rules(repo):
    agent = started(repo.write({NEW: BAD, "src/db/client.ts": ""}).commit())
    assert agent.run(f"mkdir .claude; cp ../tighter.json {CONFIG}").is_silent
    assert agent.run(f"cp ../grown.json {BASELINE}").is_silent
    assert KEPT in agent.run(f"sed -i s/new.ts/other.ts/ {BASELINE}").refusal


def test_the_baseline_may_follow_a_renamed_file(layered):
    layered.write({NEW: BAD + "export const some = 'content';\n"}).run("baseline", "--write")
    agent = started(layered.commit())
    assert agent.run(f"git mv {NEW} src/domain/moved.ts; sed -i s/new.ts/moved.ts/ {BASELINE}").is_silent


def test_dropping_the_persons_uncommitted_rule_is_loosening(agent):
    agent.repo.configure(layers=TIGHTER)
    assert KEPT in agent.run("git stash -q").refusal


def test_the_persons_change_takes_effect(agent):
    agent.run(f"cat {CONFIG}; touch notes")
    agent.repo.configure(layers=LOOSER).write({BASELINE: GROWN})
    assert not agent.is_held_to_the_rules()
    assert agent.run("git stash -qu").is_silent
    assert agent.run("git stash pop -q").is_silent
    assert not agent.send("stop").refusal


@pytest.mark.parametrize("script", ["sleep 60", None])
def test_the_persons_change_during_a_call_that_cannot_have_made_it_takes_effect(agent, script):
    for kind in ("before", "after"):
        reply = agent.shell(script, kind) if script else agent.write("notes", "", kind)
        agent.repo.configure(layers=LOOSER)
    assert reply.is_silent
    assert not agent.is_held_to_the_rules()


@pytest.mark.parametrize("approval", [f"touch -d tomorrow {CONFIG}", "git commit -qam Agreed"])
def test_the_person_can_accept_the_agents_change(agent, approval):
    agent.run(LOOSEN)
    sh(agent.repo, approval)
    assert not agent.is_held_to_the_rules()
    assert not agent.send("stop").refusal


def test_the_agent_and_a_formatter_cannot(agent):
    agent.run(LOOSEN)
    agent.run(f"touch -d tomorrow {CONFIG}; git commit -qam Agreed")
    agent.run("git switch -qc before HEAD~")
    agent.run("git switch -q main")
    agent.repo.write({CONFIG: json.dumps(json.loads(agent.repo.read(CONFIG)), indent=2)})
    assert agent.is_held_to_the_rules()


def test_a_change_of_attributes_is_no_consent(agent):
    agent.run(LOOSEN)
    sh(agent.repo, f"chmod g+w {CONFIG}")
    assert agent.is_held_to_the_rules()


@pytest.mark.parametrize(("mode", "is_held"), [("default", False), ("bypassPermissions", True)])
def test_an_edit_takes_effect_only_if_the_person_was_asked(agent, mode, is_held):
    agent.write(CONFIG, '{"version": 1}', permission_mode=mode)
    agent.repo.configure(layers=LOOSER)  # The person may alter the edit while approving it.
    agent.write(CONFIG, agent.repo.read(CONFIG), "after")
    assert agent.is_held_to_the_rules() == is_held


@pytest.mark.parametrize(
    "script",
    [
        "git switch -q other",
        "git pull -q --rebase . other",
        "git merge -q --no-edit other",
        "git merge --no-commit other",
    ],
)
def test_what_git_brings_takes_effect(agent, script):
    sh(agent.repo, f"git switch -qc other; {LOOSEN}; cp ../grown.json {BASELINE}; git add -A; git commit -qm Loosen")
    sh(agent.repo, "git switch -q main; git commit -qm Diverge --allow-empty")
    assert KEPT not in (agent.run(script).refusal or "")
    assert not agent.is_held_to_the_rules()
    assert KEPT in agent.run(f"rm {CONFIG}").refusal


def test_a_loosening_does_not_ride_on_a_checkout(agent):
    sh(agent.repo, f"git switch -qc other; cp ../tighter.json {CONFIG}; git commit -qam Tighten; git switch -q main")
    assert KEPT in agent.run(f"git switch -q other; {LOOSEN}").refusal
    assert agent.write("src/ui/new.ts", "import '../domain/order';").refusal


def test_another_hook_during_the_call_does_not_take_the_change_for_the_persons(agent):
    agent.shell("./generate")
    sh(agent.repo, LOOSEN)
    agent.write("notes", "", agent_id="other")
    assert KEPT in agent.shell("./generate", "after").refusal
    assert agent.send("stop", hook_event_name="SubagentStop", agent_id="other").is_silent


@pytest.mark.parametrize(("seconds_later", "is_held"), [(0, True), (60, False)])
def test_a_call_whose_end_is_not_reported_made_only_a_prompt_change(agent, seconds_later, is_held):
    agent.shell(LOOSEN)
    (noted,) = agent.repo.root.glob(".git/code-kit/sessions/*/open-call-*")
    os.utime(noted, (noted.stat().st_mtime - seconds_later - 1,) * 2)
    sh(agent.repo, LOOSEN)
    assert agent.is_held_to_the_rules() == is_held


def test_a_merge_conflict_in_the_config_is_for_the_agent_to_resolve(agent):
    sh(agent.repo, f"git switch -qc other; {LOOSEN}; git commit -qam Loosen; git switch -q main")
    sh(agent.repo, f"cp ../tighter.json {CONFIG}; git commit -qam Tighten")
    told = agent.run("git merge other || true").refusal
    assert "until its config is mended" in told
    assert KEPT not in told


TAGGED = {"src/domain/project.json": {"tags": ["pure"]}, "src/db/package.json": {"nx": {"tags": ["io"]}}}
RETAGGED = "changed tags that the import rules go by"


@pytest.fixture
def tagging(layered):
    return started(layered.write(TAGGED).configure(forbid=[{"name": "r", "from": "tag:pure", "to": "tag:io"}]).commit())


@pytest.mark.parametrize(
    "script",
    [
        "sed -i.bak s/pure/x/ src/domain/project.json",
        "rm src/domain/project.json",
        "sed -i.bak s/io/x/ src/db/package.json && git commit -qam Retag",
    ],
)
def test_a_tag_that_a_command_changes_must_be_put_back(tagging, script):
    told = tagging.run(script)
    assert RETAGGED in told.refusal and "To accept the change" in told.notice
    assert RETAGGED in tagging.send("stop").refusal
    path = re.search("go by, in (.*):", told.refusal)[1]
    tagging.run(f"cp {re.search('The earlier file is at (.*)', told.refusal)[1]} {path}")
    assert tagging.send("stop").is_silent and tagging.is_held_to_the_rules()


def test_other_changes_to_a_manifest_with_tags_take_effect(tagging):
    repo = tagging.repo
    assert tagging.run("""sed -i.bak 's/{/{"name": "a", /' src/domain/project.json""").is_silent
    repo.commit().git("switch", "-qc", "theirs")
    repo.write({"src/db/package.json": {"nx": {"tags": ["io", "more"]}}}).commit().git("switch", "-q", "main")
    assert tagging.run("git merge -q theirs").is_silent
    repo.write({"src/domain/project.json": {"tags": ["pure", "by-the-person"]}})
    assert tagging.run("touch notes").is_silent
    assert RETAGGED not in (tagging.run("git mv src/db src/store").refusal or "")
