"""Plans a move: the specifiers to rewrite, the violations that it adds, and what is left to do by hand."""

import contextlib
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import PATH_SEPARATOR
from code_kit.index.queries.retargeted import may_be_retargeted
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.snapshots.moved import with_moves
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.paths import basename
from code_kit.rules.baseline.matching import entries_of, may_follow, new_violations
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge
from code_kit.rules.rewriting.comparison import Comparison
from code_kit.rules.rewriting.mentions import outdated_paths
from code_kit.rules.rewriting.relocation import Relocation
from code_kit.rules.rewriting.respelling import Respeller
from code_kit.rules.rewriting.rewrite import Rewrite, baseline_rewrite, contents
from code_kit.rules.violation import Entry, Violation


class MovePlan(NamedTuple):
    moved: dict[str, str]
    """The new path of each file."""
    rewrite: Rewrite
    """The edits of specifiers, by the files' old paths."""
    baseline: Rewrite
    added: list[Violation]
    left: list[Note]
    """What the move outdates and does not rewrite, by the files' new paths."""


def plan_move(workspace: Workspace, snapshot: Snapshot, config: Config, moves: Mapping[str, str]) -> MovePlan:
    """`moves` has the new path of each file or folder, from the root. The snapshot has them at their old paths."""
    project, options, listing = workspace.project, config.graph_options, snapshot.listed()
    relocate = Relocation(moves)
    relocate_listed = Relocation({project.from_top(old): project.from_top(new) for old, new in moves.items()})
    files = (path for old in relocate_listed.moves for path in [old, *listing.below(old + "/")])
    new_paths = {path: relocate_listed(path) for path in files if listing.is_file(path)}
    moved = {project.from_root(old): project.from_root(new) for old, new in new_paths.items()}

    before = workspace.graph(options, listing)
    unedited = with_moves(listing, new_paths)
    respeller = Respeller(before, workspace.direct_graph(options, unedited), relocate_listed)
    importers = {*may_be_retargeted(before, [*new_paths, *new_paths.values()]), *before.importers(moved)}
    imports = before.imports(importers)
    doubtful = {it for it in imports if it.source in moved or relocate(it.target or "") != (it.target or "")}
    always_read = {*before.importers(moved), *_naming_files_otherwise(before, moved)}
    while True:
        rewrite = respeller.rewrite(imports, doubtful, always_read)
        changes = contents(rewrite, lambda path: project.from_top(relocate(path)))
        after = workspace.graph(options, unedited.with_changes(changes))
        comparison = Comparison(imports, after, relocate)
        if doubtful.issuperset(comparison.lost):
            break
        doubtful.update(comparison.lost)  # As when the moved file has captured the import of another.

    left = [*comparison.notes(), *respeller.notes]
    left += _unread(before, moved, relocate)
    left += outdated_paths(before, new_paths, relocate_listed, rewrite)

    def carried(entries: list[Entry]) -> list[Entry]:
        return [_carried(entry, relocate, config) for entry in entries]

    added = judge(after, config)
    if added:
        known = carried(entries_of(judge(before, config, _old_sources(added, moved))))
        added = new_violations(known, added, after.snapshot, config, listing)
    return MovePlan(moved, rewrite, baseline_rewrite(before, carried), added, sorted(left))


def _naming_files_otherwise(graph: Graph, moved: Collection[str]) -> Iterator[str]:
    """The graph knows neither `declare module "./a"` nor `@jsxImportSource ./jsx`. These files may hold one."""
    has_jsx_runtime = any(basename(path).startswith("jsx-runtime.") for path in moved)
    endings = (*DECLARATIONS, ".tsx", ".jsx") if has_jsx_runtime else DECLARATIONS
    for path in (path for path in graph.listing.files() if path.endswith(endings)):
        with contextlib.suppress(OSError):
            content = graph.snapshot.content(path) or b""
            if b"declare module" in content or b"@jsxImportSource" in content:
                yield path


def _unread(graph: Graph, moved: Collection[str], relocate: Relocation) -> Iterator[Note]:
    """The files whose imports are not all known, as far as the move may affect them."""
    for note in graph.problems():
        if note.is_unread or note.path in moved:
            yield note._replace(path=relocate(note.path), message=f"was not rewritten: {note.message}.")


def _old_sources(violations: list[Violation], moved: Mapping[str, str]) -> set[str]:
    old_paths = {new: old for old, new in moved.items()}
    return {old_paths.get(violation.entry.source, violation.entry.source) for violation in violations}


def _carried(entry: Entry, relocate: Relocation, config: Config) -> Entry:
    """As in `verify`, no entry follows a file into another layer."""
    others = PATH_SEPARATOR.join(map(relocate, entry.others.split(PATH_SEPARATOR)))
    new = entry._replace(source=relocate(entry.source), target=relocate(entry.target), others=others)
    return new if new == entry or may_follow(entry, new, config) else entry
