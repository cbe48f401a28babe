"""Keeps an agent from getting round a rule by editing the baseline or the config."""

from typing import Any

from code_kit.analyzer.resolution.manifests import TAG_FILES
from code_kit.documents import parse_json
from code_kit.index.project import Project
from code_kit.index.queries.tags import Manifests, declared_tags
from code_kit.index.workspace import Workspace, ask_once
from code_kit.paths import basename, parent
from code_kit.rules.baseline.file import NO_BASELINE, BaselineError, parse_baseline
from code_kit.rules.baseline.matching import excuses, match_entries
from code_kit.rules.checks.proposal import Change
from code_kit.rules.config.loading import ConfigError, parse_config
from code_kit.rules.config.model import Config
from code_kit.rules.config.widening import widenings
from code_kit.rules.violation import Entry
from code_kit.wording import listed


def config_loosening(project: Project, old: bytes, new: bytes | None) -> list[str]:
    """In what a config is looser than before, in words. Whatever mends an invalid one loosens nothing."""
    if not (before := _valid(project, old)):
        return []
    if not (after := _valid(project, new)):
        return ["It was deleted." if new is None else "It is no longer valid."]
    return widenings(before, after)


def baseline_growth(project: Project, config: bytes | None, old: bytes | None, new: bytes | None) -> list[str]:
    """What a baseline newly excuses, in words. An entry that follows a renamed file is not new."""

    def growth(workspace: Workspace, rules: Config) -> list[str]:
        try:
            added_entries(workspace, rules, Change(None, old))
        except BaselineError:
            return []
        try:
            added, dropped = (added_entries(workspace, rules, one) for one in (Change(old, new), Change(new, old)))
        except BaselineError:
            return ["It can no longer be read."]
        known = match_entries(dropped, added, workspace.tree, rules)
        grown = (entry for entry in added if not excuses(known.get(entry), entry))
        return [f"It excuses {entry.source} -> {entry.target or entry.package}." for entry in grown]

    rules = _valid(project, config)
    return ask_once(project, growth, rules) if rules else []


def added_entries(workspace: Workspace, config: Config, change: Change) -> list[Entry]:
    """What the new baseline excuses and the old one does not. Raises BaselineError if either cannot be read."""
    graph = workspace.direct_graph(config.graph_options, workspace.disk)
    baselines = (NO_BASELINE if content is None else parse_baseline(workspace.project, content) for content in change)
    old, new = (set(baseline.entries(graph)) for baseline in baselines)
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


def _valid(project: Project, content: bytes | None) -> Config | None:
    try:
        return None if content is None else parse_config(project, content)
    except ConfigError:
        return None


def _without_wording(value: Any) -> Any:
    if isinstance(value, dict):
        is_wording = ("$schema", "why", "howTo").__contains__
        return {
            key: _without_wording(inner)
            for key, inner in value.items()
            if not (is_wording(key) and isinstance(inner, str))
        }
    return list(map(_without_wording, value)) if isinstance(value, list) else value


def changed_tags(workspace: Workspace, path: str, change: Change) -> tuple[list[str], list[str]] | None:
    """The old and the new tags, if the edit of a manifest changes those of a project that is already there."""
    folder = parent(path)
    old, new = (
        sorted(set(Manifests(side).tags_of(folder))) for side in (workspace.disk, workspace.overlay({path: change.new}))
    )
    is_there = change.old is not None or (old and workspace.disk.is_folder(workspace.project.from_top(folder)))
    return (old, new) if is_there and old != new else None


def tagging_files(project: Project, config: bytes | None) -> list[str]:
    """The manifests that give tags or are made for that, if the config goes by tags."""

    def found(workspace: Workspace) -> list[str]:
        tree = workspace.tree
        paths = (path for path in Manifests(tree).all() if basename(path) in TAG_FILES)
        return [path for path in paths if basename(path) != "package.json" or b'"nx"' in (tree.content(path) or b"")]

    rules = _valid(project, config)
    return ask_once(project, found) if rules and rules.uses_tags else []


def retagging(project: Project, path: str, old: bytes | None, new: bytes | None) -> list[str]:
    """How a manifest's tags have changed, in words. Deleting or moving the whole project changes none."""
    before, after = (declared_tags(basename(path), content) for content in (old, new))
    folder = project.from_top(parent(path))
    if before == after or not ask_once(project, lambda workspace: workspace.disk.is_folder(folder)):
        return []
    return [f"The tags change from {listed(before) or 'none'} to {listed(after) or 'none'}."]
