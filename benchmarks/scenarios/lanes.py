"""The hook for a lane's agent, and the commands about ownership, with every kind of guard switched on."""

from benchmarks.measure import Scenario
from benchmarks.scenarios.common import bare_python, command
from benchmarks.scenarios.hooks import Agent
from benchmarks.workspace import BRANCH, Workspace

_FILES = {
    "planning/specs/01-orders.md": "# Orders\n\n### ORD-1 An order has a total\n\nIt is the sum of its items.\n",
    "planning/plan.md": "# Plan\n\n### ST-1 Total an order\n\n**Lane:** feature\n**Requirements:** ORD-1\n",
    "planning/screens.json": '{"screens": []}\n',
}
_SPEC_CHECK = "| Requirement | Status |\n|---|---|\n| ORD-1 | ready |\n"


def scenarios(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    fields = {
        "docs": {"specs": "planning/specs", "plan": "planning/plan.md"},
        "lead": {"paths": ["planning/**", "*.md"]},
        "lanes": {
            "feature": {"agent": "feature-engineer", "paths": workspace.probe.layer.globs},
            "platform": {"agent": "platform-engineer", "paths": [".github/**", "infrastructure/**"]},
        },
        "anyActor": ["yarn.lock", "pnpm-lock.yaml"],
        "protected": [{"glob": "**/*.sql", "approval": "schema", "why": "Changes stored data."}],
        "designGate": {
            "register": "planning/screens.json",
            "screens": [{"glob": "**/*.screen.tsx"}],
            "howTo": "Add the screen to the register.",
        },
        "shell": {
            "block": [{"pattern": r"\bnpm publish\b", "why": "CI publishes."}],
            "restricted": [{"pattern": r"\bterraform apply\b", "lanes": ["platform"], "why": "Changes production."}],
        },
    }
    workspace.adopt(fields, _FILES)
    workspace.write(f".claude/state/spec-check/{BRANCH}.md", _SPEC_CHECK)
    agent = Agent(workspace, {"agent_id": "a1", "agent_type": "feature-engineer"})
    return [
        bare_python(workspace),
        *agent.before_edits(),
        agent.before_shell(),
        command(workspace, "who PATH", "feature"),
        command(workspace, "unowned"),
        command(workspace, "status", "ST-1"),
        command(workspace, "next"),
    ]
