"""A project with a lead and two lanes, and its agents."""

import json
import os
import re
import subprocess
import time

from hook_support import Agent

LOG = ".claude/approval-log.jsonl"
TEAM = {
    "lead": {"paths": ["docs/**", "contracts/**", "design/**", "package.json", ".gitignore"]},
    "anyActor": ["NOTES.md"],
    "lanes": {
        "web": {"agent": "web-engineer", "paths": ["apps/web/**"], "exclude": ["apps/web/server/**"]},
        "api": {"agent": "api-engineer", "paths": ["apps/api/**", "apps/web/server/**"]},
    },
    "protected": [
        {"glob": "contracts/**", "approval": "contract", "why": "an API contract"},
        {"glob": "apps/web/tokens.json", "approval": "design", "why": "the design tokens"},
    ],
}
_FILES = {
    ".gitignore": ".claude/approvals/\n.claude/state/\n.claude/worktrees/\n.lane\ndist/\n*.log\n.env\n",
    "package.json": {"name": "root", "devDependencies": {"typescript": "5"}},
    "apps/web/page.ts": "export const page = 1;\n",
    "apps/web/tokens.json": "{}\n",
    "apps/api/route.ts": "export const route = 1;\n",
    "contracts/api.yaml": "paths: {}\n",
    "docs/plan.md": "# Plan\n",
}


def team_project(repo, branch="work", files=None, **fields):
    """Committed on main, with `branch` checked out."""
    repo.configure(**TEAM | fields).write(_FILES | (files or {})).commit("Start")
    repo.git("checkout", "-q", "-B", branch)
    return repo


def subagent(repo, name="web-engineer", **options):
    return Agent(repo, agent_id=f"id-of-{name}", agent_type=name, **options)


def approve(repo, name, reason="Agreed\n", minutes_ago=0):
    path = f".claude/approvals/{name}"
    repo.write({path: reason})
    os.utime(repo.root / path, (time.time() - minutes_ago * 60,) * 2)


def follow(refusal):
    """Runs the commands that a refusal gives the person."""
    commands = re.findall(r"(?m)^  (mkdir -p .*)$", refusal)
    assert commands, refusal
    subprocess.run(["sh", "-ec", "\n".join(commands)], check=True)


def commit_as(agent, script="git add -A && git commit -qm Change"):
    """Asks the hook, and then runs the script as the host would."""
    reply = agent.shell(script)
    assert reply.is_silent, reply
    subprocess.run(["sh", "-ec", script], cwd=agent.repo.root, check=True)


def committed_log(repo):
    return [json.loads(line) for line in repo.git("show", f"HEAD:{LOG}").splitlines()]
