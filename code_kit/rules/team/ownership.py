"""The effective config of a team, and whose each path is. Paths are relative to the root."""

from functools import cached_property
from typing import Any

from code_kit.globs import Globs
from code_kit.index.project import Project
from code_kit.rules.config.model import Config
from code_kit.rules.rule import Document, Rule
from code_kit.rules.team.adapters import Adapter, active_adapters

APPROVALS_PATH = ".claude/approvals"
LOG_PATH = ".claude/approval-log.jsonl"
STATE_PATH = ".claude/state"
LANE_PATH = ".lane"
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


class Lane(Rule):
    def __init__(self, name: str, document: Document) -> None:
        super().__init__(document)
        self.name = name
        self.agent: str = document["agent"]


class Protection:
    def __init__(self, document: Document) -> None:
        self.glob: str = document["glob"]
        self.approval: str = document["approval"]
        self.why: str | None = document.get("why")
        self.covers = Globs([self.glob])


class Team:
    """For a config with `lead`."""

    def __init__(self, project: Project, config: Config, adapters: list[Adapter] | None = None) -> None:
        """Without `adapters`, those that are detected on disk."""
        self.project = project
        self.config = config
        self.adapters = active_adapters(project.root, config.document) if adapters is None else adapters
        document = config.document
        for additions in (_DEFAULTS, *(adapter.additions for adapter in self.adapters)):
            document = _merged(document, additions)
        self.document: Document = document | {
            "protected": [_KIT, *(entry for entry in document["protected"] if entry["glob"] != _KIT["glob"])],
            "branches": {"protected": ["main", "master"]} | document.get("branches", {}),
        }
        """The config with the defaults and the adapters' additions."""
        self.lanes = {name: Lane(name, lane) for name, lane in document["lanes"].items()}
        self.protected_branches: list[str] = self.document["branches"]["protected"]
        self.is_leads = Globs(document["lead"]["paths"])
        self.is_shared = Globs(document["anyActor"])
        """Whether every writer may change a path."""

    @cached_property
    def protections(self) -> list[Protection]:
        return list(map(Protection, self.document["protected"]))

    def seen_from(self, other: Project) -> "Team":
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
