"""The violations and the blind spots that the working tree has gained since an agent started."""

import marshal
from functools import cache

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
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
    keys = [_settings_signature(graph), *(spot.key for spot in blind_spots(scope, config))]
    return start_at_head(workspace.project, config)._replace(entries=entries, blind_spots=keys)


def drift_since(workspace: Workspace, start: Start, config: Config, *, is_finishing: bool = False) -> Drift:
    """Blind spots are told only when the agent `is_finishing`: halfway through a change they are normal."""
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

    unread = [note for note in problems_in(scope, config) if note.is_unread]
    # For a file that no rule covers, it takes long to tell whether one reads it.
    unresolved = graph.imports(where.LOADED, where.UNRESOLVED)
    if not is_finishing and not all(config.covers(found.source) for found in unresolved if scope.wants(found.source)):
        return Drift(gained, excused, unread, {})
    suspects = [spot for spot in blind_spots(scope, config) if spot.key not in start.blind_spots]
    may_have_spots = bool(suspects) or _settings_signature(graph) not in start.blind_spots
    spots = new_blind_spots(suspects, scope, config, earlier()) if is_finishing and may_have_spots else []
    refused = {violation.found for violation in gained if violation.blocks}
    notes = {spot.key: spot.note for spot in spots if spot.found not in refused}
    return Drift(gained, excused, unread, notes, has_no_blind_spots=not may_have_spots)


def _entries_at(start: Start) -> KnownEntries:
    try:
        return KnownEntries(*marshal.loads(start.entries or b""))
    except EOFError, TypeError, ValueError:
        return NONE_KNOWN


def _settings_signature(graph: Graph) -> str:
    blobs = graph.listing.blobs

    def counts(path: str) -> bool:
        return path.endswith(".json") or is_settings(path)

    return graph.summaries.get(
        "settings signature",
        lambda: short_name("".join(sorted(blobs[path] for path in filter(counts, blobs)))),
        lambda stored, changed: None if any(map(counts, changed)) else stored,
    )
