"""What other tools that keep files in a project add to its rules."""

import os
from typing import NamedTuple

from code_kit.rules.config.model import Config
from code_kit.rules.rule import Document
lazy from code_kit.index.snapshots.listing import Listing


class Adapter(NamedTuple):
    name: str
    marker: str
    """The folder in the root that shows the tool is in use."""
    additions: Document
    """A part of a config. Its lists are appended to the project's."""
    setup: tuple[str, ...]
    """What a person should do once."""

    def is_detected(self, root: str) -> bool:
        return os.path.exists(os.path.join(root, self.marker))

    def is_detected_in(self, snapshot: Listing) -> bool:
        return snapshot.is_folder(snapshot.project.from_top(self.marker.rstrip("/")))

    def is_switched_off(self, config: Config) -> bool:
        return config.document.get("adapters", {}).get(self.name) is False


_WHY_NO_TRAILER = "Only a person ratifies a Context Graph rule, so only a person writes that trailer."
_CONTEXT_GRAPH = Adapter(
    "context-graph",
    ".ctx/",
    {
        "lead": {"paths": [".ctx/**"]},
        "anyActor": [".ctx/decisions.ctx", ".ctx/cards.ctx"],
        "protected": [
            {"glob": ".ctx/graph.ctx", "approval": "ctx", "why": "the ratified rules of Context Graph"},
            {"glob": ".ctx/config.toml", "approval": "ctx", "why": "the settings of Context Graph"},
        ],
        "shell": {"block": [{"pattern": r"Ctx-Ratified-By\s*[:=]", "why": _WHY_NO_TRAILER}]},
    },
    (
        "Add .ctx/archive/, .ctx/bench/, .ctx/models/ and .ctx/serve.json to .gitignore.",
        "Add `.ctx/decisions.ctx merge=union` and `.ctx/cards.ctx merge=union` to .gitattributes.",
        "In CLAUDE.md, let the sections on Context Graph and code-kit each refer to the other.",
    ),
)
ADAPTERS = (_CONTEXT_GRAPH,)


def state_of(adapter: Adapter, config: Config, is_detected: bool) -> str:
    if adapter.is_switched_off(config):
        return "off"
    if not is_detected:
        return "not detected"
    return "active" if config.has_lead else "unenforced"
