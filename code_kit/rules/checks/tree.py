"""The state of a whole tree: its violations, which of them the baseline excuses, and what was not judged."""

from typing import NamedTuple

from code_kit.globs import Globs
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.paths import parent
from code_kit.rules.baseline.file import Baseline
from code_kit.rules.baseline.matching import entries_of, match_entries, with_baselined
from code_kit.rules.baseline.undecided import undecided_entries
from code_kit.rules.config.model import Config
from code_kit.rules.exceptions import IdleException
from code_kit.rules.judge import scope_of, settings_problems, violations_in
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.known import NONE_KNOWN, KnownEntries
from code_kit.rules.violation import Entry, Violation
lazy from code_kit.rules.kinds.unmatched import unmatched_selectors, without_source
lazy from code_kit.rules.rewriting.advice import advised


class Unchecked(NamedTuple):
    """What could not be judged, in the files that a rule covers."""

    unresolved: list[Import]
    problems: list[Note]
    """Computed specifiers, syntax errors, unreadable and oversized files, and broken settings."""
    files: int
    files_in_no_layer: int
    empty_globs: list[str]
    nested_repositories: list[str]


class Report(NamedTuple):
    violations: list[Violation]
    recorded: dict[Entry, Entry]
    """The baseline's entry for each violation that has one, even one that no longer excuses it."""
    stale: list[Entry]
    """The entries that are fixed."""
    undecided: list[Entry]
    """The entries whose violation was not found, but may be hidden by a file that is broken for now."""
    idle_exceptions: list[IdleException]
    unchecked: Unchecked
    unlisted: int = 0
    """How many more violations there are, all of them baselined."""


def report_on(graph: Graph, config: Config, baseline: Baseline, *, is_abridged: bool = False) -> Report:
    """If it `is_abridged`, it leaves out most of the baselined imports of each cycle and chain."""
    known = baseline.known(graph)
    scope = scope_of(graph, config, known=known if is_abridged else NONE_KNOWN)
    scope.shows_known = True
    return report_in(scope, config, known)


def report_in(scope: Scope, config: Config, baseline: KnownEntries) -> Report:
    graph = scope.graph
    found = violations_in(scope, config.kinds)
    entries = baseline.listed(without=scope.left_out)
    recorded = match_entries(entries, entries_of(found), graph.snapshot, config)
    violations = with_baselined(found, recorded)
    in_use = {entry.identity for entry in recorded.values()}
    unused = {entry for entry in entries if entry.identity not in in_use}
    undecided = unused if config.is_draft else undecided_entries(scope, config, unused)
    unchecked, unlisted = _unchecked(scope, config), baseline.number_in(scope.left_out)
    stale = sorted(unused - undecided)
    return Report(violations, recorded, stale, sorted(undecided), scope.exceptions.idle(), unchecked, unlisted)


def with_advice(report: Report, workspace: Workspace, graph: Graph, config: Config) -> Report:
    """With advice from the graph on the violations that the baseline does not excuse."""
    if all(violation.baselined for violation in report.violations):
        return report
    return report._replace(violations=advised(workspace, graph, config, report.violations))


def problems_in(scope: Scope, config: Config) -> list[Note]:
    """After judging: the problems of the settings, of covered files, and of unread ones that a rule reads."""
    problems = [note for note in scope.graph.problems(where.LOADED) if scope.wants(note.path)]
    unread = {note.path for note in problems if note.is_unread and not config.covers(note.path)}
    needed = {path for kind in config.kinds if unread for path in unread.intersection(kind.reads(scope))}
    return settings_problems(scope, config) + [
        note for note in problems if config.covers(note.path) or note.path in needed
    ]


def empty_globs(scope: Scope, config: Config) -> list[str]:
    """The globs and selectors of rules that match nothing, and so judge nothing."""
    globs = {glob: pattern for kind in config.kinds for glob, pattern in kind.globs().items()}
    empty = [glob for glob, pattern in globs.items() if not scope.graph.listing.matches_any(Globs([pattern]))]
    if config.selectors:
        empty += unmatched_selectors(scope, config.selectors)
        empty += map(str, without_source(scope, config.packages_as_files))
    if "project" in config.groupings:
        folders = map(parent, scope.manifests.all())
        if not any("project" in scope.manifests.starts_here(folder) for folder in folders):
            empty.append("**/project.json")
    return list(dict.fromkeys(empty))


def _unchecked(scope: Scope, config: Config) -> Unchecked:
    graph, project = scope.graph, scope.graph.project
    unresolved = [found for found in graph.imports(where.LOADED, where.UNRESOLVED) if config.covers(found.source)]
    for found in unresolved:  # An exception that keeps one from failing the gate is not idle.
        scope.exceptions.excuse("unresolved", found)
    files, in_layers = graph.count_sources()
    nested = (path for path in graph.listing.nested_repositories if path.startswith(project.prefix))
    return Unchecked(
        unresolved,
        problems_in(scope, config),
        files,
        files - in_layers if config.layers else 0,
        empty_globs(scope, config),
        sorted(map(project.from_root, nested)),
    )
