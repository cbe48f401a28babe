"""The violations and the blind spots that the working tree has gained since an agent started."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index import git
from code_kit.index.project import Project, short_name
from code_kit.index.snapshots.commits import head_tree
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.rules.baseline.file import usable_entries
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.blind_spots import blind_spots, new_blind_spots
from code_kit.rules.checks.earlier import Earlier
from code_kit.rules.checks.tree import problems_in
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge, scope_of, violations_in
from code_kit.rules.violation import Entry, Violation


class Start(NamedTuple):
    """How things stood when an agent started."""

    commit: str | None
    rules: str
    """Tells whether the config has changed since."""
    entries: list[Entry] | None
    """None stands for those of the commit."""
    blind_spots: Sequence[str] = ()
    """The keys of what could not be judged, and a signature of the settings files."""


class Drift(NamedTuple):
    gained: list[Violation]
    """Neither baselined nor there at the start."""
    excused: list[Violation]
    """Baselined, but known not to have been there at the start."""
    unread: list[Note]
    blind_spots: dict[str, Note]
    """What can no longer be judged, by a key that stays the same until it is mended."""


def take_start(workspace: Workspace, config: Config) -> Start:
    scope = scope_of(workspace.graph(config.graph_options), config)
    entries = entries_of(violations_in(scope, config.kinds))
    keys = [_settings_signature(workspace), *(spot.key for spot in blind_spots(scope, config))]
    return start_at_head(workspace.project, config)._replace(entries=entries, blind_spots=keys)


def start_at_head(project: Project, config: Config) -> Start:
    """Stands in for a start that was not recorded."""
    return Start(project.git_dir and git.find_commit(project.top, "HEAD"), signature(config), None)


def drift_since(workspace: Workspace, start: Start, config: Config, *, is_finishing: bool = False) -> Drift:
    """Blind spots are looked for only when the agent `is_finishing`: halfway through a change they are normal."""
    # A rule that was tightened since the start also finds old imports, which are not the agent's.
    knows_start = start.entries is not None and start.rules == signature(config)
    tree, scope = workspace.tree, scope_of(workspace.graph(config.graph_options), config)
    earlier = cache(lambda: Earlier(workspace, head_tree(workspace.project, start.commit), config, tree))
    new = new_violations(start.entries or [], violations_in(scope, config.kinds), tree, config)
    gained = new and new_violations(usable_entries(scope.graph), new, tree, config)
    if gained and not knows_start:
        gained = new_violations(entries_of(judge(earlier().graph, config)), gained, tree, config)
    if any(violation.finding for violation in gained):
        gained = earlier().added_first(gained)
    outside_baseline = set(entries_of(gained))
    excused = [violation for violation in new if knows_start and violation.entry not in outside_baseline]

    spots = [spot for spot in blind_spots(scope, config) if spot.key not in start.blind_spots] if is_finishing else []
    if is_finishing and (spots or _settings_signature(workspace) not in start.blind_spots):
        refused = {violation.found for violation in gained if violation.blocks}
        spots = [spot for spot in new_blind_spots(spots, scope, config, earlier()) if spot.found not in refused]
    unread = [note for note in problems_in(scope, config) if note.is_unread]
    return Drift(gained, excused, unread, {spot.key: spot.note for spot in spots})


def signature(config: Config) -> str:
    return short_name(ascii(config.document))


def _settings_signature(workspace: Workspace) -> str:
    blobs = workspace.tree.blobs
    return short_name("".join(sorted(blobs[path] for path in blobs if path.endswith(".json") or is_settings(path))))
