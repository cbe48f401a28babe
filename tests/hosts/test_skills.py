"""The skills load, and their commands carry a story through. The model is scripted: it does not read them."""

import json

import pytest
from hosts.drivers import DRIVERS, HOSTS
from hosts.scripted_model import SUBTASK
from skill_support import DRAFT, NAMES, RULES, STORY, command_of, documents, filled, team_files, text_of

WORKTREE = STORY["WORKTREE"]
CHECK = {"name": "tests", "files": ["src/**"], "run": ["node --test src/ui/*.test.mjs"], "ifMissing": "fail"}
PAGE, TEST = f"{WORKTREE}/src/ui/place.mjs", f"{WORKTREE}/src/ui/place.test.mjs"
TEST_TEXT = """\
import assert from 'node:assert';
import { test } from 'node:test';
import { place } from './place.mjs';
test('ORD-1 places an order', () => assert.equal(place(), 'placed'));
"""


def heading(name):
    return next(line for line in text_of(f"{name}/SKILL.md").splitlines() if line.startswith("# "))


def skill(name):
    return "Skill", {"skill": f"code-kit:{name}"}


@pytest.fixture
def claude(sandbox, plugin):
    host = DRIVERS["claude"](sandbox)
    host.options = ["--plugin-dir", plugin]
    return host


def test_each_skill_of_the_plugin_loads(claude):
    start, *loaded = claude.run(*map(skill, NAMES)).heard
    assert all(f"code-kit:{name}" in start for name in NAMES)
    assert all(heading(name) in text for name, text in zip(NAMES, loaded, strict=True))


@pytest.mark.parametrize("place", [[], ["--user"]], ids=["project", "user"])
@pytest.mark.parametrize("name", HOSTS)
def test_each_host_finds_the_installed_copies(sandbox, name, place):
    sandbox.run(["code-kit", "install", "--skills", "--host", name, *place])
    start = DRIVERS[name](sandbox).run().heard[0]
    assert all(f"code-kit-{one}" in start for one in NAMES)


def test_the_lead_sets_up_a_team_under_the_hooks(claude):
    claude.repo.write({".claude/code-kit.json": None} | documents())
    claude.sandbox.sh("git add -A && git commit -q --amend -m Specs && git reflog expire --expire=all --all")
    run = claude.run(
        skill("init"),
        claude.write(DRAFT, json.dumps(RULES | {"lead": {"paths": ["docs", "src/legacy", "*"]}})),
        claude.shell(command_of("init", "code-kit diff")),
        claude.shell("git switch -c lead/setup && code-kit init --accept"),
        *(claude.write(path, text) for path, text in team_files().items()),
        claude.shell("git add -A && git commit -qm 'Set up the lanes'"),
        claude.shell(command_of("init", "code-kit verify")),
    )
    assert "+ lane web" in run.heard[3]
    assert '"passed": true' in run.heard[-1]
    assert claude.sandbox.sh("git status --porcelain") == ""
    assert "web-engineer.md" in claude.repo.read(".claude/approval-log.jsonl")


def test_a_story_goes_from_dispatch_to_a_passing_verify(claude):
    claude.repo.write({DRAFT: RULES | {"checks": [CHECK]}, ".claude/code-kit.json": None} | documents() | team_files())
    claude.sandbox.sh("code-kit init --accept && git add -A && git commit -qm Plan")

    def in_worktree(command):
        return claude.shell(f"cd {claude.absolute(WORKTREE)} && {command}")

    def save_report(status):
        (story,) = json.JSONDecoder().raw_decode(status, status.index('{\n  "stories"'))[0]["stories"]
        return claude.write(story["specCheck"]["path"], filled("spec-check/report.md"))

    write_page = claude.write(PAGE, "export const place = () => 'placed';\n")
    lane = {
        "too early": write_page,
        "skill": skill("spec-check"),
        "status": in_worktree(command_of("spec-check", "code-kit status")),
        "report": save_report,
        "other lane": claude.write(f"{WORKTREE}/src/db/new.ts", "export {};\n"),
        "wrong import": claude.write(PAGE, "import '../db/client';\n"),
        "page": write_page,
        "test": claude.write(TEST, TEST_TEXT),
        "stop": None,
        "commit": in_worktree("git add -A && git commit -qm 'ST-1 Place an order'"),
    }
    ((tool, arguments),) = claude.delegate("web-engineer")
    lead = {
        "skill": skill("dispatch"),
        "next": claude.shell(command_of("dispatch", "code-kit next")),
        "worktree": claude.shell(command_of("dispatch", "git worktree add", **STORY)),
        "lane": (tool, arguments | {"prompt": f"{SUBTASK}\n{filled('dispatch/task.md')}"}),
        "after": claude.shell(command_of("next", "code-kit next")),
        "review": skill("review"),
        "verify": claude.shell(command_of("review", "code-kit verify", **STORY)),
        "merge": claude.shell(command_of("review", "git merge", **STORY)),
    }
    run = claude.run(*lead.values(), subagent=lane.values())
    lead_heard = dict(zip(["start", *lead], run.heard, strict=True))
    lane_heard = dict(zip(["start", *lane], run.subagent_heard, strict=True))

    assert '"step": "dispatch"' in lead_heard["next"]
    assert "This one is web-engineer (web lane)" in lane_heard["start"]
    assert "A lane writes no code before its spec-check" in lane_heard["too early"]
    assert heading("spec-check") in lane_heard["skill"]
    assert "is owned by the core lane" in lane_heard["other lane"]
    assert "would break the architecture" in lane_heard["wrong import"]
    assert "Not committed: src/ui/place.mjs" in lane_heard["stop"]
    assert '"step": "review"' in lead_heard["after"]
    assert "main is a protected branch" in lead_heard["merge"]
    assert '"passed": true' in lead_heard["verify"]
    assert claude.sandbox.sh("git diff --name-only main web/st-1") == "src/ui/place.mjs\nsrc/ui/place.test.mjs\n"
    claude.sandbox.sh(f"{command_of('review', 'git merge', **STORY)} --no-edit")
    assert json.loads(claude.sandbox.sh("code-kit next --json"))["step"] == "done"
