"""Keeps an agent from getting round a rule by editing the baseline or the config."""

from typing import Any

from code_kit.documents import parse_json
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import parse_baseline
from code_kit.rules.checks.proposal import Change
from code_kit.rules.config.model import Config
from code_kit.rules.violation import Entry


def added_entries(workspace: Workspace, config: Config, change: Change) -> list[Entry]:
    """What the new baseline excuses and the old one does not. Raises BaselineError if either cannot be read."""
    graph = workspace.direct_graph(config.graph_options, workspace.disk)
    old, new = (set(parse_baseline(content).entries(graph)) if content is not None else set() for content in change)
    return sorted(entry for entry in new - old if entry._replace(type_only=False) not in old)


def changed_fields(config: Config, new: bytes | None) -> list[str]:
    """The top-level fields whose rules differ in the new config. Layout and wording are no rules."""
    try:
        proposed = _without_wording(parse_json(new or b"{}"))
    except ValueError:
        proposed = None
    current = _without_wording(config.document)
    if not isinstance(proposed, dict):
        return list(current)
    return [key for key in current | proposed if current.get(key) != proposed.get(key)]


def _without_wording(value: Any) -> Any:
    if isinstance(value, dict):
        is_wording = ("$schema", "why", "howTo").__contains__
        return {
            key: _without_wording(inner)
            for key, inner in value.items()
            if not (is_wording(key) and isinstance(inner, str))
        }
    return list(map(_without_wording, value)) if isinstance(value, list) else value
