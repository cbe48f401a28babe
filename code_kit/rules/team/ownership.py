"""The effective config of a team, and whose each path is. Paths are relative to the root."""

from typing import Any

from code_kit.globs import Globs
from code_kit.index.project import Project
from code_kit.rules.config.model import Config
from code_kit.rules.rule import Document
from code_kit.rules.team.adapters import ADAPTERS, Adapter
from code_kit.rules.team.config import Check, DesignGate, FileCommands, Lane, Protection, ShellRule

APPROVALS_PATH = ".claude/approvals"
LOG_PATH = ".claude/approval-log.jsonl"
STATE_PATH = ".claude/state"
LANE_PATH = ".lane"
UNTRACKED = (f"{APPROVALS_PATH}/", f"{STATE_PATH}/", ".claude/worktrees/", LANE_PATH)
"""The lines that a team's .gitignore needs."""
LEAD = "lead"

_DEFAULTS: Document = {
    "docs": {},
    "lead": {
        "paths": [".claude/**"],
        "outside": ["~/.claude/projects/*/memory/**", "~/.claude/plans/**", "/tmp/claude-*/**"],
    },
    "anyActor": [f"{STATE_PATH}/**"],
    "lanes": {},
    "protected": [],
    "shell": {"block": [], "restricted": []},
    "postEdit": [],
    "checks": [],
}
_KIT = {"glob": ".claude/**", "approval": "kit", "why": "part of the rules that agents work under"}


class Team:
    def __init__(self, project: Project, config: Config, adapters: list[Adapter] | None = None) -> None:
        """Only a `lead` in the config puts it in force. Without `adapters`, those that are detected on disk."""
        self.project = project
        self.config = config
        detected = (it for it in ADAPTERS if it.is_detected(project.root)) if adapters is None else adapters
        self.adapters = [adapter for adapter in detected if not adapter.is_switched_off(config)]
        document = config.document
        for additions in (_DEFAULTS, *(adapter.additions for adapter in self.adapters)):
            document = _merged(document, additions)
        document["protected"] = [_KIT, *(entry for entry in document["protected"] if entry["glob"] != _KIT["glob"])]
        document["branches"] = {"protected": ["main", "master"]} | document.get("branches", {})
        self._document = document
        self.lanes = {name: Lane(name, lane) for name, lane in document["lanes"].items()}
        self.is_leads = Globs(document["lead"]["paths"])
        self.leads_outside: list[str] = document["lead"]["outside"]
        self.is_shared = Globs(document["anyActor"])
        """Whether every writer may change a path."""
        self.protections = list(map(Protection, document["protected"]))
        self.protected_branches: list[str] = document["branches"]["protected"]
        self.blocked_commands = list(map(ShellRule, document["shell"]["block"]))
        self.restricted_commands = list(map(ShellRule, document["shell"]["restricted"]))
        self.post_edits = list(map(FileCommands, document["postEdit"]))
        self.checks = list(map(Check, document["checks"]))
        self.design_gate = DesignGate(document["designGate"]) if "designGate" in document else None
        self.specs_path: str | None = document["docs"].get("specs")
        self.plan_path: str | None = document["docs"].get("plan")

    def as_json(self, keys: tuple[str, ...]) -> Document:
        """These fields of the config, with the defaults and the adapters' additions."""
        return {key: self._document.get(key) for key in keys}

    def seen_from(self, other: Project) -> Team:
        """These rules in the worktree that `other` lies in, if it is another worktree of this repository."""
        own = self.project
        if other.top == own.top or not own.common_dir or other.common_dir != own.common_dir:
            return self
        root = other.top + own.root[len(own.top) :]
        return Team(own._replace(root=root, top=other.top, git_dir=other.git_dir), self.config, self.adapters)

    def lane_of(self, path: str) -> Lane | None:
        """The first lane that covers the path."""
        return next((lane for lane in self.lanes.values() if lane.covers(path)), None)

    def owner_of(self, path: str) -> str | None:
        """As `trace --json` spells it: `web lane / web-engineer`, `lead`, or None. A shared path may have no owner."""
        if lane := self.lane_of(path):
            return f"{lane.name} lane / {lane.agent}"
        return LEAD if self.is_leads(path) else None

    def is_unowned(self, path: str) -> bool:
        """Whether no agent may write the path."""
        return not self.is_shared(path) and not self.owner_of(path)

    def protection_of(self, path: str) -> Protection | None:
        if path == LOG_PATH or path.startswith(STATE_PATH + "/"):
            return None
        return next((protection for protection in self.protections if protection.covers(path)), None)

    def lane_of_branch(self, branch: str) -> Lane | None:
        """The lane that a branch called `<lane>/...` belongs to."""
        return next((lane for name, lane in self.lanes.items() if f"{branch}/".startswith(f"{name}/")), None)


def is_local(path: str) -> bool:
    """Whether a path is one that belongs to a checkout, and never in a commit."""
    return path == LANE_PATH or path.startswith(APPROVALS_PATH + "/")


def _merged(own: Any, added: Any) -> Any:
    if isinstance(own, list):
        return own + [item for item in added if item not in own]
    return own | {key: _merged(own[key], value) if key in own else value for key, value in added.items()}
