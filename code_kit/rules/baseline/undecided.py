"""The entries whose violation was not found, but may only be out of sight. They are not fixed, and are kept."""

import re
from collections import defaultdict

from code_kit.analyzer.resolution.targets import UNKNOWN_ALIAS
from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.paths import basename, parent, upwards
from code_kit.rules.config.model import Config
from code_kit.rules.judge import settings_problems
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.violation import Entry


def undecided_entries(scope: Scope, config: Config, unused: set[Entry]) -> set[Entry]:
    """For a scope that has been judged."""
    if not unused:
        return set()
    graph = scope.graph
    folders = {"" if note.path.startswith("../") else parent(note.path) for note in settings_problems(scope, config)}
    folders.update(map(graph.project.from_root, graph.listing.nested_repositories))
    patterns = (pattern for kind in config.kinds for pattern in kind.globs().values())
    emptied = Globs(pattern for pattern in patterns if not graph.listing.matches_any(Globs([pattern])))
    broken = {note.path for note in graph.problems(where.LOADED) if note.kind != "computed"}
    behind_broken = _with_their_importers(graph, broken)
    lost = defaultdict(list)
    for found in graph.imports({entry.source for entry in unused}, where.one_of("state", ["package", "unresolved"])):
        lost[found.source].append(found)

    blinded = {kind.name: set(kind.blinded(scope, broken)) for kind in config.kinds}

    def is_hidden(entry: Entry) -> bool:
        ends = (entry.source, entry.target)
        return (
            entry.source in behind_broken
            or entry.name in blinded.get(entry.rule, ())
            or any(not folders.isdisjoint(upwards(path)) or emptied(path) for path in ends if path)
            or any(_may_stand_for(graph, found, entry) for found in lost[entry.source])
        )

    undecided = set(filter(is_hidden, unused))
    # One hidden import takes the others of its cycle or chain with it.
    transitive = {entry.rule for entry in undecided} & {kind.name for kind in config.kinds if kind.needs_whole_graph}
    return undecided | {entry for entry in unused if entry.rule in transitive}


def _with_their_importers(graph: Graph, unread: set[str]) -> set[str]:
    """The files that could not be read, the barrels that pass on something unresolved, and the files behind them."""
    broken = set(unread)
    broken.update(
        found.source
        for found in graph.imports(where.LOADED, where.UNRESOLVED, where.PASSED_ON)
        if not found.source_layer
    )
    importers = defaultdict(list)
    for condition in (where.PASSED_ON, where.IN_A_LAYER) if broken else ():
        for source, target in graph.edges(where.LOADED, where.INTO_NO_LAYER, condition):
            importers[target].append(source)
    return reachable(broken, importers)


def _may_stand_for(graph: Graph, found: Import, entry: Entry) -> bool:
    """Whether an import that leads to no file may be the entry's, by a name that its specifier and the target share."""
    declaring = graph.resolver.packages.declaring(parent(graph.project.from_top(found.source)), found.package or "")
    # A package that is wanted in any version is most likely one of the workspace.
    is_outside = found.state == "package" and declaring and declaring.wants(found.package or "") != "*"
    if not entry.target or is_outside:
        return False
    name = basename(found.specifier).partition(".")[0].lower()
    return found.reason == UNKNOWN_ALIAS or name in re.split(r"[/.]", entry.target.lower())
