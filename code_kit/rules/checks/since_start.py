"""The violations and the blind spots that the working tree has gained since an agent started."""

import marshal
from functools import cache

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index.project import short_name
from code_kit.index.snapshots.commits import head_tree
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import usable_entries
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.blind_spots import blind_spots, new_blind_spots
from code_kit.rules.checks.earlier import Earlier
from code_kit.rules.checks.start import Drift, Start, signature, start_at_head
from code_kit.rules.checks.tree import problems_in
from code_kit.rules.config.model import Config
from code_kit.rules.judge import scope_of, violations_in
from code_kit.rules.known import NONE_KNOWN, KnownEntries


def take_start(workspace: Workspace, config: Config) -> Start:
    graph = workspace.graph(config.graph_options)
    scope = scope_of(graph, config, known=usable_entries(graph))
    listed = KnownEntries.of(entries_of(violations_in(scope, config.kinds)))
    entries = marshal.dumps(tuple(scope.known.only(scope.left_out).joined(listed)))
    keys = [_settings_signature(workspace), *(spot.key for spot in blind_spots(scope, config))]
    return start_at_head(workspace.project, config)._replace(entries=entries, blind_spots=keys)


def drift_since(workspace: Workspace, start: Start, config: Config, *, is_finishing: bool = False) -> Drift:
    """Blind spots are looked for only when the agent `is_finishing`: halfway through a change they are normal."""
    # A rule that was tightened since the start also finds old imports, which are not the agent's.
    at_start = _entries_at(start)
    knows_start = at_start is not NONE_KNOWN and start.rules == signature(config)
    tree, graph = workspace.tree, workspace.graph(config.graph_options)
    scope = scope_of(graph, config, known=at_start if knows_start else usable_entries(graph))
    earlier = cache(lambda: Earlier(workspace, head_tree(workspace.project, start.commit), config, tree))
    found = violations_in(scope, config.kinds)
    new = new_violations(at_start.listed(without=scope.left_out), found, tree, config)
    gained = new and new_violations(usable_entries(graph).listed(without=scope.left_out), new, tree, config)
    if gained and not knows_start:
        then = scope_of(earlier().graph, config, known=scope.known.only(scope.left_out))
        gained = new_violations(entries_of(violations_in(then, config.kinds)), gained, tree, config)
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


def _entries_at(start: Start) -> KnownEntries:
    try:
        return KnownEntries(*marshal.loads(start.entries or b""))
    except (EOFError, TypeError, ValueError):
        return NONE_KNOWN


def _settings_signature(workspace: Workspace) -> str:
    blobs = workspace.tree.blobs
    return short_name("".join(sorted(blobs[path] for path in blobs if path.endswith(".json") or is_settings(path))))
