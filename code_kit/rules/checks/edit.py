"""Judges a change before it is on disk. Only what it adds counts, so a file can always be fixed step by step."""

from typing import TYPE_CHECKING, NamedTuple

from code_kit.globs import Globs
from code_kit.index.graph.graph import Graph
from code_kit.index.project import Project
from code_kit.index.snapshots.base import Changes
from code_kit.index.snapshots.disk import Disk
from code_kit.notes import UNREAD
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.proposal import Change, additions, keeps_targets
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge_files, judge_tree
from code_kit.rules.kinds.packages import names_package
from code_kit.rules.violation import Violation

if TYPE_CHECKING:
    from code_kit.index.workspace import Index

_DEFERRED = (
    "There is no index yet, so the check for cycles and forbidden chains is deferred to the stop check. "
    "Build the index with: code-kit index"
)


class Precheck(NamedTuple):
    violations: list[Violation]
    notices: list[str]
    """What could not be checked."""


def precheck(project: Project, config: Config, changes: dict[str, Change]) -> Precheck:
    paths = list(changes)
    proposed = {project.from_top(path): change.new for path, change in changes.items()}
    disk = Disk(project)
    before, after = Graph(disk, config.settings), Graph(disk.with_changes(proposed), config.settings)
    if keeps_targets(changes):
        before.linker = after.linker
        if (
            len(paths) == 1
            and not config.has_transitive_rules
            and _are_harmless(after, config, paths[0], changes[paths[0]])
        ):
            return Precheck([], [])
    added = judge_files(after, config, paths)
    unread = after.db.execute("SELECT source, detail FROM problems WHERE kind IN (?, ?)", UNREAD)
    notices = [f"{path} was not checked: {detail}." for path, detail in unread if path in changes]
    if config.has_transitive_rules and _adds_an_edge(before, after, config, paths):
        from code_kit.index.workspace import has_index

        if has_index(project):
            return Precheck(_in_whole_tree(project, config, proposed, paths), notices)
        notices.append(_DEFERRED)
    if added:
        # A chain is seen only as far as files are loaded, so both sides need the same ones.
        before.load(after.column("SELECT source FROM files"))
        on_disk = entries_of(judge_files(before, config, paths))
        added = new_violations(on_disk, added, after.snapshot, config, before.snapshot)
    return Precheck(_unless_restored(after, config, added), notices)


def _are_harmless(after: Graph, config: Config, path: str, change: Change) -> bool:
    """Judges only the imports that a file gains. Most break no rule, and then the others need not be resolved."""
    gained, unread = additions(path, change)
    trial = Graph(after.snapshot, config.settings)
    trial.linker = after.linker
    trial.add([(path, gained, [])])
    return not unread and not judge_files(trial, config, [path])


def _adds_an_edge(before: Graph, after: Graph, config: Config, paths: list[str]) -> bool:
    """Whether a changed file gains a runtime import that a cycle or a chain could run through."""
    reach_rules = [layer.must_not_reach.document for layer in config.layers.values() if layer.must_not_reach]
    forbidden = Globs((package for rule in reach_rules for package in rule.get("packages", ())), below=False)

    def edges(graph: Graph) -> set[tuple[object, ...]]:
        return {
            (
                found.source,
                found.state,
                found.target or found.specifier,
                bool(config.cycles) and found.kind == "dynamic",
            )
            for path in paths
            for found in graph.imports_of(path)
            if found.runtime
            and (reach_rules or found.kind != "dynamic")
            and (found.target or names_package(forbidden, found))
        }

    return bool(edges(after) - edges(before))


def _in_whole_tree(project: Project, config: Config, proposed: Changes, paths: list[str]) -> list[Violation]:
    from code_kit.index.snapshots.worktree import working_tree
    from code_kit.index.workspace import use_index

    now = working_tree(project)
    disk = Disk(project).with_changes(proposed)
    changed = now.with_changes(
        {path: content for path, content in proposed.items() if content is None or disk.is_file(path)}
    )

    def judge(index: "Index") -> list[Violation]:
        before = index.graph(now, config.settings)
        before.load_where()  # So that the index catches up with other files' changes once, and not on every edit.
        after = index.graph(changed, config.settings)
        added = judge_tree(after, config, only=paths)
        if added:
            added = new_violations(entries_of(judge_tree(before, config, only=paths)), added, changed, config, now)
        return _unless_restored(after, config, added, index)

    return use_index(project, judge)


def _unless_restored(
    after: Graph, config: Config, added: list[Violation], index: "Index | None" = None
) -> list[Violation]:
    """Leaves out the violations that are in the baseline and at HEAD: an edit may put back what was just taken out."""
    if not added:
        return []
    from code_kit.rules.baseline.file import usable_entries

    entries = usable_entries(after)
    new = new_violations(entries, added, after.snapshot, config)
    if len(new) == len(added) or not after.project.git_dir:
        return added
    from code_kit.index.snapshots.commits import head_tree

    head = head_tree(after.project)
    # The importer may have another name at HEAD.
    sources = {violation.entry.source for violation in added}
    paths = sorted(sources | {entry.source for entry in entries if not after.has_file(entry.source)})
    if index:
        at_head = judge_tree(index.graph(head, config.settings), config, only=paths)
    else:
        at_head = judge_files(Graph(head, config.settings), config, paths)
    refused = {*entries_of(new), *entries_of(new_violations(entries_of(at_head), added, after.snapshot, config))}
    return [violation for violation in added if violation.entry in refused]
