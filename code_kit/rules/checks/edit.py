"""Judges a change before it is on disk. Only what it adds counts, so a file can always be fixed step by step."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from code_kit.index.graph.graph import Graph
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import usable_entries
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.proposal import Change, additions
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge, scope_of
from code_kit.rules.kinds.kind import RuleKind
from code_kit.rules.violation import Violation
from code_kit.wording import listed
lazy from code_kit.index.snapshots.commits import head_tree
lazy from code_kit.rules.rewriting.advice import advised

_DEFERRED = (
    "Time ran out while the index was built, so the check for cycles and forbidden chains is deferred to the stop "
    "check. Finish the index with: code-kit index"
)


class Precheck(NamedTuple):
    violations: list[Violation]
    notices: list[str]
    """What could not be checked."""


def precheck(
    workspace: Workspace, config: Config, changes: dict[str, Change], deadline: float | None = None
) -> Precheck:
    """Past the `deadline`, by `time.monotonic`, the rules that need the whole graph are left out."""
    config, options, paths = config.for_edits, config.graph_options, list(changes)
    kinds = config.kinds
    proposed = workspace.overlay({path: change.new for path, change in changes.items()})
    if is_edit_of_one := len(paths) == 1 and proposed.same_targets_as is not None:
        gained, replaced = additions(config, paths[0], changes[paths[0]])
        after = workspace.partial_graph(options, proposed, {paths[0]: gained})
        before = partial(workspace.partial_graph, options, workspace.disk, {paths[0]: replaced})
    else:
        after = workspace.direct_graph(options, proposed)
        before = partial(workspace.direct_graph, options, workspace.disk)
    notices = _notices(after, paths)  # Judging comes across more settings, but only where no memo spares it that.
    edges = _edges(after, config, paths)
    needs_index = bool(edges and edges - _edges(before(), config, paths))
    # Most imports that a file gains break no rule, and then its others need not be judged. What lies behind a barrel
    # is quicker to ask of the index, if that is opened anyway.
    is_quick = is_edit_of_one and not (needs_index and after.passing_on(after.targets(paths)))
    by_file = [kind for kind in kinds if not kind.needs_whole_graph]
    if is_quick and not gained.problems and not judge(after, config, paths, by_file):
        kinds, by_file = [kind for kind in kinds if kind.needs_whole_graph], []
    if needs_index:
        if workspace.catch_up(options, deadline):
            return Precheck(_added(workspace, config, kinds, proposed, paths), notices)
        notices.append(_DEFERRED)
    return Precheck(_added(workspace, config, by_file, proposed, paths) if by_file else [], notices)


def _notices(graph: Graph, paths: list[str]) -> list[str]:
    notices = [f"{note.path} was not checked: {note.message}." for note in graph.problems(paths) if note.is_unread]
    broken = graph.resolver.finder.problems  # Of the settings that resolving these imports came across.
    if broken and (
        unsure := [found.specifier for found in graph.imports(paths) if found.state in ("package", "unresolved")]
    ):
        for path, problem in broken.items():
            notices.append(
                f"{listed(unsure, 3)} may not have been checked, because of {graph.project.from_root(path)}: {problem}."
            )
    return notices


def _edges(graph: Graph, config: Config, paths: list[str]) -> set[Hashable]:
    """What the kinds that need the whole graph see of some files' imports."""
    kinds = [kind for kind in config.kinds if kind.needs_whole_graph]
    edges = ((kind.name, found.source, kind.edge(found)) for kind in kinds for found in graph.imports(paths))
    return {edge for edge in edges if edge[2] is not None}


def _added(
    workspace: Workspace, config: Config, kinds: list[RuleKind], proposed: Snapshot, paths: list[str]
) -> list[Violation]:
    in_whole_graph = any(kind.needs_whole_graph for kind in kinds)
    graph_of = workspace.graph if in_whole_graph else workspace.direct_graph

    def violations(snapshot: Snapshot, files: list[str]) -> list[Violation]:
        return judge(graph_of(config.graph_options, snapshot), config, files, kinds)

    after = graph_of(config.graph_options, proposed)
    scope = scope_of(after, config, paths)
    paths = list(dict.fromkeys([*paths, *(path for kind in kinds for path in kind.also_broken_by(scope))]))
    if added := violations(proposed, paths):
        on_disk = entries_of(violations(workspace.disk, paths))
        added = new_violations(on_disk, added, after.snapshot, config, workspace.disk)
    if not (added := added and _unless_restored(after, config, added, violations, in_whole_graph)):
        return []
    return advised(workspace, after, config, added, of_edit=True)


def _unless_restored(
    after: Graph,
    config: Config,
    added: list[Violation],
    violations: Callable[[Snapshot, list[str]], list[Violation]],
    is_listed: bool,
) -> list[Violation]:
    """Leaves out the violations that are in the baseline and at HEAD: an edit may put back what was just taken out."""
    # Looking for each entry's file on disk would take longer than matching them all.
    entries = usable_entries(after).that_may_match(entries_of(added), lambda path: is_listed and after.has_file(path))
    new = new_violations(entries, added, after.snapshot, config)
    if len(new) == len(added) or not after.project.git_dir:
        return added
    # The importer may have another name at HEAD.
    sources = {violation.entry.source for violation in added}
    sources.update(entry.source for entry in entries if not after.has_file(entry.source))
    at_head = entries_of(violations(head_tree(after.project), sorted(sources)))
    refused = {*entries_of(new), *entries_of(new_violations(at_head, added, after.snapshot, config))}
    return [violation for violation in added if violation.entry in refused]
