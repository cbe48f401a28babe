"""The state of a whole tree: its violations, which of them the baseline excuses, and what was not judged."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph.graph import Import
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.paths import parent, upwards
from code_kit.rules.baseline.file import Baseline
from code_kit.rules.baseline.matching import entries_of, excuses, match_entries
from code_kit.rules.config.model import Config
from code_kit.rules.exceptions import Exceptions, IdleException
from code_kit.rules.judge import judge_tree
from code_kit.rules.violation import Entry, Violation

_INTO_BARRELS = "state = 'file' AND target_layer IS NULL AND (passes_on OR source_layer IS NOT NULL)"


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
    recorded = match_entries(entries, entries_of(found), graph.snapshot, config)
    violations = [
        violation._replace(baselined=excuses(recorded.get(violation.entry), violation.entry)) for violation in found
    ]
    in_use = {entry.identity for entry in recorded.values()}
    unused = {entry for entry in entries if entry.identity not in in_use}
    problems = problems_in(graph)
    undecided = _undecided(graph, unused, problems)
    unchecked = _unchecked(graph, config, problems)
    return Report(violations, recorded, sorted(unused - undecided), sorted(undecided), exceptions.idle(), unchecked)


def problems_in(graph: IndexedGraph, only: Collection[str] | None = None) -> list[Note]:
    """The problems of the settings files, and of the loaded files or `only` some of them."""
    settings = [Note(path, 0, "settings", problem) for path, problem in graph.settings_problems().items()]
    rows = graph.db.execute("SELECT source, line, kind, detail FROM problems ORDER BY source, position")
    wanted = set(only or ())
    return settings + [Note(*row) for row in rows if only is None or row[0] in wanted]


def in_scope(graph: IndexedGraph, config: Config, problems: list[Note]) -> list[Note]:
    """The problems of the settings, of covered files, and of unread files that a forbidden chain could run through."""
    reached: Collection[str] = ()
    if config.has_reach_rules and any(note.is_unread for note in problems):
        starts = [
            path
            for path, layer in graph.db.execute("SELECT source, layer FROM files WHERE layer IS NOT NULL")
            if config.layers[layer].must_not_reach and not config.ignore(path)
        ]
        loads = "source = ? AND runtime AND state = 'file'"
        reached = walk(starts, lambda path: ((found.target or "", found) for found in graph.imports(loads, [path])))
    return [
        note
        for note in problems
        if note.kind == "settings"
        or config.covers(note.path)
        or (note.is_unread and note.path in reached and not config.ignore(note.path))
    ]


def empty_globs(snapshot: Listing, config: Config) -> list[str]:
    """The globs of rules that match no file, and so judge nothing."""
    rules = [*config.layers.values(), *config.modules, *filter(None, (config.cycles, config.undeclared))]
    globs = {glob: glob + "/" * (rule in config.modules) for rule in rules for glob in rule.paths.patterns}
    return [glob for glob, pattern in globs.items() if not snapshot.matches_any(Globs([pattern]))]


def _undecided(graph: IndexedGraph, unused: set[Entry], problems: list[Note]) -> set[Entry]:
    """The entries that a broken file may hide: the importer, a barrel behind it, or settings above either end."""
    if not unused:
        return set()
    folders = {"" if note.path.startswith("../") else parent(note.path) for note in problems if note.kind == "settings"}
    broken = {note.path for note in problems if note.kind not in ("settings", "computed")}
    importers = defaultdict(list)
    for found in graph.imports(_INTO_BARRELS) if broken else ():
        importers[found.target].append((found.source, found))
    hidden = walk(broken, importers.__getitem__)
    undecided = {
        entry
        for entry in unused
        if entry.source in hidden or not folders.isdisjoint([*upwards(entry.source), *upwards(entry.target)])
    }
    # One hidden import takes the others of its cycle or chain with it.
    transitive = {entry.rule for entry in undecided} & {"cycle", "reach"}
    return undecided | {entry for entry in unused if entry.rule in transitive}


def _unchecked(graph: IndexedGraph, config: Config, problems: list[Note]) -> Unchecked:
    unresolved = [found for found in graph.imports("reason IS NOT NULL") if config.covers(found.source)]
    files, in_layers = graph.db.execute("SELECT count(*), count(layer) FROM files").fetchone()
    project = graph.project
    nested = sorted(
        project.from_root(path) for path in graph.snapshot.nested_repositories if path.startswith(project.prefix)
    )
    return Unchecked(
        unresolved,
        in_scope(graph, config, problems),
        files,
        files - in_layers if config.layers else 0,
        empty_globs(graph.snapshot, config),
        nested,
    )
