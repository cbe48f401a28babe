"""The gate for CI: judges a whole tree, and holds its baseline and its config to those of the merge base."""

import contextlib
import copy
import os
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.errors import UserError
from code_kit.index.git.branches import merge_base
from code_kit.index.graph.graph import Graph
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.paths import upwards
from code_kit.rules.baseline.file import NO_BASELINE, Baseline, BaselineError, load_baseline, parse_baseline
from code_kit.rules.baseline.matching import entries_of, excuses, match_entries, new_violations
from code_kit.rules.checks.tree import Report, report_on
from code_kit.rules.config.loading import ConfigError, load_config, parse_config, required
from code_kit.rules.config.model import NO_RULES, Config
from code_kit.rules.judge import judge
from code_kit.rules.violation import Entry, Violation

_LOOSENED = (
    "The base's config refuses this import, and this branch's config lets it in. "
    "Land the rule change first, on its own, or pass --allow-loosening."
)
_NOT_ON_BASE = "Its baseline entry does not count, because the merge base does not have this violation."


class Verdict(NamedTuple):
    report: Report
    loosened: list[Violation]
    failures: list[Note]
    """What fails the gate besides violations."""
    notices: list[str]

    @property
    def passes(self) -> bool:
        return not (self.loosened or self.failures or any(violation.blocks for violation in self.report.violations))


class Subject(NamedTuple):
    """What the gate judges, and against what."""

    tree: Listing
    base: Listing | None
    config: Config
    baseline: Baseline
    base_config: Config | None
    """None if there is no base, or its config is not valid."""


def subject_of(tree: Listing, base_ref: str | None, draft: Config | None) -> Subject:
    """`tree` is the working tree, what is staged or a commit. Its own config counts, unless a `draft` is given."""
    base_commit = merge_base(tree.project, base_ref, tree.commit)
    base = commit_tree(tree.project, base_commit) if base_commit else None
    if base:
        tree.project = base.project = project_on_base(base, tree.project.relative("."))
    project, is_on_disk = tree.project, tree.slot == "work"
    config = draft or (load_config(project) if is_on_disk else config_in(tree))
    if not config and not (base and base.content(CONFIG_PATH) is not None):
        config = required(load_config(project))
    baseline = (load_baseline(project) or NO_BASELINE) if is_on_disk else baseline_in(tree)
    base, base_config = base and at_old_root(base, tree), None
    with contextlib.suppress(ConfigError):
        base_config = (config_in(base) or NO_RULES) if base else None
    return Subject(tree, base, config or NO_RULES, baseline, base_config)


def verify(workspace: Workspace, subject: Subject, *, allow_loosening: bool) -> Verdict:
    """Without a base, the tree is judged against its baseline alone."""
    tree, base, config, baseline, base_config = subject
    graph = workspace.graph(config.graph_options, tree)
    report = report_on(graph, config, baseline)
    failures = [
        note._replace(message=f'was not judged: {note.message}. Mend that, or list it under "ignore".')
        for note in report.unchecked.problems
        if note.is_unread
    ]
    if not base:
        return Verdict(report, [], failures, [])
    notices = []
    if not base_config:
        base_config = config
        notices.append("The merge base's config is not valid, so this branch's rules were not compared with it.")
    is_changed = base_config.document != config.document
    entries = baseline.entries(graph)
    by_todays_rules = entries_of(judge(workspace.graph(config.graph_options, base), config)) if entries else []
    by_its_own_rules = (
        entries_of(judge(workspace.graph(base_config.graph_options, base), base_config)) if is_changed else []
    )

    baselined = [violation for violation in report.violations if violation.baselined]
    revived = {
        violation.entry for violation in new_violations(by_todays_rules + by_its_own_rules, baselined, tree, config)
    }
    violations = [
        violation._replace(baselined=False, advice=f"{violation.advice} {_NOT_ON_BASE}")
        if violation.entry in revived
        else violation
        for violation in report.violations
    ]
    if entries:
        allowed = _entries_in(workspace.graph(config.graph_options, base)) + by_todays_rules
        failures += map(_grown, _growth(entries, allowed, report, tree, config))
    loosened = []
    if is_changed and not allow_loosening:
        refused = [
            violation
            for violation in judge(workspace.graph(base_config.graph_options, tree), base_config)
            if violation.blocks
        ]
        still_refused = {violation.entry.identity for violation in violations if violation.blocks}
        added = new_violations(by_its_own_rules, refused, tree, base_config)
        loosened = [
            violation._replace(advice=_LOOSENED) for violation in added if violation.entry.identity not in still_refused
        ]
    return Verdict(report._replace(violations=violations), loosened, failures, notices)


def project_on_base(base: Listing, folder: str) -> Project:
    """The project that a folder of the root belonged to on the base: a branch may have deleted its config."""
    project = base.project
    for inner in upwards(folder):
        if inner and base.is_file(project.from_top(f"{inner}/{CONFIG_PATH}")):
            return project._replace(root=project.absolute(inner), prefix=f"{project.prefix}{inner}/")
    return project


def at_old_root(base: Listing, tree: Listing) -> Listing:
    """The base as seen from where the project was, if the branch moved it: its config and most of its sources."""
    project = tree.project
    if base.is_file(project.from_top(CONFIG_PATH)):
        return base
    for path in base.json_files(f"**/{CONFIG_PATH}"):
        prefix = path.removesuffix(CONFIG_PATH)
        sources = [source.removeprefix(prefix) for source in base.below(prefix) if source.endswith(SOURCES)]
        if not tree.is_file(path) and 2 * sum(map(tree.is_file, map(project.from_top, sources))) > len(sources):
            moved = copy.copy(base)
            moved.project = project._replace(root=os.path.normpath(os.path.join(project.top, prefix)), prefix=prefix)
            return moved
    return base


def config_in(snapshot: Snapshot) -> Config | None:
    data = _content(snapshot, CONFIG_PATH)
    return None if data is None else parse_config(snapshot.project, data)


def baseline_in(snapshot: Snapshot) -> Baseline:
    data = _content(snapshot, BASELINE_PATH)
    return NO_BASELINE if data is None else parse_baseline(data)


def _content(snapshot: Snapshot, path: str) -> bytes | None:
    try:
        return snapshot.content(path)
    except OSError as error:
        raise UserError(f"{path} cannot be read from git: {error}. Run git fetch, or clone again.") from None


def _entries_in(base: Graph) -> list[Entry]:
    try:
        return baseline_in(base.snapshot).entries(base)
    except BaselineError:  # The branch may be the one that mends it.
        return []


def _growth(entries: list[Entry], allowed: list[Entry], report: Report, tree: Listing, config: Config) -> list[Entry]:
    """The entries that are not allowed, under their own paths or under those that their files have moved on to."""

    def unexcused(listed: dict[Entry, Entry]) -> list[Entry]:
        known = {entry.identity: old for entry, old in match_entries(allowed, listed.values(), tree, config).items()}
        return [entry for entry, spelled in listed.items() if not excuses(known.get(spelled.identity), entry)]

    today = {entry: found for found, entry in report.recorded.items()}
    grown = unexcused({entry: entry for entry in entries})
    return unexcused({entry: today.get(entry, entry) for entry in grown})


def _grown(entry: Entry) -> Note:
    message = (
        f"has grown: the merge base has no {'' if entry.type_only else 'runtime '}{entry.rule} violation "
        f"from {entry.source} to {entry.target or entry.package}. Remove the entry and fix the import."
    )
    return Note(BASELINE_PATH, 0, "baseline", message)
