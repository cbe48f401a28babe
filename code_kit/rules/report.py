"""The state of a whole tree: its violations, which of them the baseline excuses, and what was not judged."""

from collections.abc import Collection
from typing import NamedTuple

from code_kit.analyzer.globs import Globs
from code_kit.analyzer.paths import parent, upwards
from code_kit.index.graph import Import
from code_kit.index.indexed import IndexedGraph
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.baseline import Baseline
from code_kit.rules.config import Config
from code_kit.rules.exceptions import Exceptions, IdleException
from code_kit.rules.judge import judge_tree
from code_kit.rules.matching import entries_of, excuses, pair
from code_kit.rules.violation import Entry, Violation


class Note(NamedTuple):
    """Something to say about a file."""

    path: str
    line: int
    kind: str
    message: str

    @property
    def is_unread(self) -> bool:
        return self.kind in ("unreadable", "oversized")

    def located(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}  {self.message}" if place else self.message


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


def report_on(graph: IndexedGraph, config: Config, baseline: Baseline) -> Report:
    exceptions = Exceptions(config)
    found = judge_tree(graph, config, exceptions)
    entries = baseline.entries(graph)
    recorded = pair(entries, entries_of(found), graph.snapshot, config)
    violations = [
        violation._replace(baselined=excuses(recorded.get(violation.entry), violation.entry)) for violation in found
    ]
    in_use = {entry.identity for entry in recorded.values()}
    unused = {entry for entry in entries if entry.identity not in in_use}
    unchecked = _unchecked(graph, config)
    undecided = {entry for entry in unused if any(_may_hide(note, entry) for note in unchecked.problems)}
    return Report(violations, recorded, sorted(unused - undecided), sorted(undecided), exceptions.idle(), unchecked)


def problems_in(graph: IndexedGraph, only: Collection[str] | None = None) -> list[Note]:
    """The problems of the settings files, and of the loaded files or `only` some of them."""
    settings = [Note(path, 0, "settings", problem) for path, problem in graph.settings_problems().items()]
    rows = graph.db.execute("SELECT source, line, kind, detail FROM problems ORDER BY source, position")
    wanted = set(only or ())
    return settings + [Note(*row) for row in rows if only is None or row[0] in wanted]


def empty_globs(snapshot: Listing, config: Config) -> list[str]:
    """The globs of rules that match no file, and so judge nothing."""
    rules = [*config.layers.values(), *config.modules, *filter(None, (config.cycles, config.undeclared))]
    globs = {glob: glob + "/" * (rule in config.modules) for rule in rules for glob in rule.paths.patterns}
    return [glob for glob, pattern in globs.items() if not snapshot.matches_any(Globs([pattern]))]


def _may_hide(note: Note, entry: Entry) -> bool:
    if note.kind == "settings":
        folder = parent(note.path)
        return note.path.startswith("../") or folder in upwards(entry.source) or folder in upwards(entry.target)
    return note.kind != "computed" and note.path == entry.source


def _unchecked(graph: IndexedGraph, config: Config) -> Unchecked:
    unresolved = [found for found in graph.imports("state = 'unresolved'") if config.covers(found.source)]
    problems = [note for note in problems_in(graph) if note.kind == "settings" or config.covers(note.path)]
    files, in_layers = graph.db.execute("SELECT count(*), count(layer) FROM files").fetchone()
    project = graph.project
    nested = sorted(
        project.from_root(path) for path in graph.snapshot.nested_repositories if path.startswith(project.prefix)
    )
    return Unchecked(
        unresolved,
        problems,
        files,
        files - in_layers if config.layers else 0,
        empty_globs(graph.snapshot, config),
        nested,
    )
