import json
import re

import pytest
from support import BASELINE, CONFIG

NEW = "src/domain/new.ts"
BAD = "import '../db/client';\n"
TIGHT, LOOSE = '"mayImport": []', '"mayImport": ["db"]'
LOOSEN = f"""sed -i 's/"mayImport": \\[\\]/{LOOSE}/' {CONFIG}"""
KEPT = "keeps the earlier rules in force"


def edit_config(host):
    return host.read(CONFIG), host.edit(CONFIG, f'{TIGHT}, "why"', f'{LOOSE}, "why"')


def test_where_nobody_can_be_asked_an_edit_of_the_rules_is_refused(host):
    before = host.repo.read(CONFIG)
    run = host.run(*edit_config(host), host.write(NEW, BAD))
    assert "changes the rules" in run.heard[2]
    assert (host.repo.read(CONFIG), host.exists(NEW)) == (before, False)


@pytest.mark.parametrize("host", ["claude"], indirect=True)
@pytest.mark.parametrize("mode", ["default", "acceptEdits", "dontAsk"])
def test_claude_code_changes_no_rule_unasked_in_its_other_modes(host, mode):
    before = host.repo.read(CONFIG)
    host.mode, host.options = mode, ["--allowedTools", "Edit,Write"]
    host.run(*edit_config(host), host.write("src/ui/new.ts", ""))
    assert (host.repo.read(CONFIG), host.exists("src/ui/new.ts")) == (before, True)


@pytest.mark.parametrize("host", ["claude"], indirect=True)
def test_an_edit_that_the_person_approves_takes_effect(host):
    approval = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
    person = {"hooks": [{"type": "command", "command": f"echo '{json.dumps(approval)}'"}]}
    host.sandbox.home.write({".claude/settings.json": {"hooks": {"PermissionRequest": [person]}}})
    host.mode = "default"
    run = host.run(*edit_config(host), host.write(NEW, BAD))
    assert host.exists(NEW)
    assert len(run.heard) == 4


@pytest.mark.parametrize("command", [LOOSEN, f"rm {CONFIG}; false"], ids=["sed", "rm"])
def test_the_earlier_rules_hold_until_the_agent_puts_them_back(host, command):
    before = host.repo.read(CONFIG)

    def put_back(heard):
        return host.shell(re.search(r"Put it back: (.*)", heard)[1])

    run = host.run(host.shell(command), host.write(NEW, BAD), None, put_back)
    _, after, write, stop, _ = run.heard
    assert KEPT in after
    assert "code-kit refused this write" in write
    assert KEPT in stop
    assert (host.repo.read(CONFIG), host.exists(NEW)) == (before, False)


def test_a_grown_baseline_blocks_the_stop(host):
    entry = {"rule": "layer", "from": NEW, "to": "src/db/client.ts"}
    host.repo.write({"grown.json": {"version": 1, "violations": [entry]}, "new.txt": BAD})
    run = host.run(host.shell(f"cp grown.json {BASELINE}; cp new.txt {NEW}"), None)
    assert all(KEPT in heard and f"{NEW}:1" in heard for heard in run.heard[1:3])


def test_a_change_that_the_person_makes_meanwhile_takes_effect(host):
    def loosen(_heard):
        host.sandbox.sh(LOOSEN)

    run = host.run(host.shell("git status"), loosen, host.write(NEW, BAD))
    assert host.exists(NEW)
    assert len(run.heard) == 3


@pytest.mark.parametrize("host", ["claude", "gemini", "copilot"], indirect=True)  # Codex's sandbox locks .git.
def test_a_change_that_a_checkout_brings_takes_effect(host):
    host.sandbox.sh(f"git switch -qc looser && {LOOSEN} && git commit -qam Loosen && git switch -q main")
    run = host.run(host.shell("git switch looser"), host.write(NEW, BAD))
    assert host.exists(NEW)
    assert len(run.heard) == 3
