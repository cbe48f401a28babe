"""What keeps a rule from judging. A change may not add to that: it could hide a violation there."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.resolution.finder import is_settings
from code_kit.analyzer.resolution.targets import UNKNOWN_ALIAS
from code_kit.documents import field
from code_kit.globs import Globs
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.project import CONFIG_PATH
from code_kit.index.queries.configured import configured_files
from code_kit.index.queries.selectors import Selector
from code_kit.index.queries.unresolved import is_declared, is_kept_out_of_git, place_reached
from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.paths import parent
from code_kit.rules.checks.earlier import Earlier
from code_kit.rules.checks.tree import problems_in
from code_kit.rules.config.model import Config
from code_kit.rules.judge import scope_of, settings_problems
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.kinds.unmatched import without_source

UNRESOLVED, EMPTY_GLOB = "unresolved", "glob"


class BlindSpot(NamedTuple):
    note: Note
    subject: str = ""
    """The specifier or the glob, if it is about one."""
    found: Import | None = None
    selector: Selector | None = None

    @property
    def key(self) -> str:
        """It stays the same when lines move."""
        return "\0".join((self.note.path, self.note.kind, self.subject or re.sub(r"\d+", "", self.note.message)))


def blind_spots(scope: Scope, config: Config) -> list[BlindSpot]:
    """All that a scope has, once it has been judged."""
    spots = [BlindSpot(note) for note in problems_in(scope, config) if note.kind != "computed"]
    for found in _judged_imports(scope, config, where.UNRESOLVED):
        # A URL may name a file that the program makes when it runs.
        if found.kind != "url" or found.specifier.endswith(SOURCES):
            way_out = (
                'Mend the specifier, or name the alias under "importAliases"'
                if found.reason == UNKNOWN_ALIAS
                else "Mend the specifier, or add the file"
            )
            spots.append(_at_import(found, f"does not resolve ({found.reason})", way_out))
    for glob, pattern in (item for kind in config.kinds for item in kind.globs().items()):
        if not _matches_a_source(scope.graph.listing, pattern):
            message = f"has the glob {glob}, which no longer matches a source file. Mend it, or remove it."
            spots.append(BlindSpot(Note(CONFIG_PATH, 0, EMPTY_GLOB, message), pattern))
    for selector in without_source(scope, config.selectors):
        message = f"has the selector {selector}, which no longer matches a source file. Mend it, or remove it."
        spots.append(BlindSpot(Note(CONFIG_PATH, 0, EMPTY_GLOB, message), str(selector), selector=selector))
    return spots


def new_blind_spots(spots: list[BlindSpot], scope: Scope, config: Config, earlier: Earlier) -> list[BlindSpot]:
    """Those of the spots that the earlier snapshot did not have, and the imports that its settings sent elsewhere."""
    graph = scope.graph
    old_imports: dict[str, set[str | None]] = defaultdict(set)
    importers = {earlier.path_of(spot.note.path) for spot in spots if spot.found}
    for found in earlier.graph.imports(importers, where.UNRESOLVED) if importers else ():
        old_imports[found.source] |= {found.specifier, found.target or found.specifier}

    scope_then = cache(lambda: scope_of(earlier.workspace.graph(config.graph_options, earlier.tree), config))

    def is_new(spot: BlindSpot) -> bool:
        note, found = spot.note, spot.found
        if spot.selector:
            return not without_source(scope_then(), [spot.selector])
        if note.kind == EMPTY_GLOB:
            return _matches_a_source(earlier.tree, spot.subject)
        path = earlier.path_of(note.path)
        if found:
            return old_imports[path].isdisjoint((found.specifier, found.target)) and _is_broken(found, graph, earlier)
        old = settings_problems(scope_then(), config) if note.kind == "settings" else earlier.graph.problems([path])
        if BlindSpot(note._replace(path=path)).key not in {BlindSpot(other).key for other in old}:
            return note.kind != "settings" or _applies_to_judged_files(note.path, graph, config)
        # A file that was broken before is a new spot if only now a rule has to look behind it.
        return note.is_unread and not config.covers(note.path) and not _was_read(path, config, earlier)

    new = [_with_way_out(spot) for spot in spots if not _only_warns(config, spot.note.path) and is_new(spot)]
    known = {spot.key for spot in spots}
    return new + [spot for spot in _sent_outside(scope, config, earlier) if spot.key not in known]


def _judged_imports(scope: Scope, config: Config, condition: where.Condition) -> list[Import]:
    """The imports that a rule judges or follows, unless an exception lifts every rule from them."""
    graph = scope.graph
    imports = [found for found in graph.imports(where.LOADED, condition) if scope.wants(found.source)]
    others = {found for found in imports if not config.covers(found.source)}
    for kind in config.kinds:
        if others and (read := {found.source for found in others}.intersection(kind.reads(scope))):
            others -= set(graph.imports(read, condition, where.ALL if kind.needs_whole_graph else where.PASSED_ON))
    return [found for found in imports if found not in others and not scope.exceptions.excuse(UNRESOLVED, found)]


def _only_warns(config: Config, path: str) -> bool:
    """Whether rules cover a file, and none of them could refuse anything there."""
    modes = {
        rule.mode
        for kind in config.kinds
        for rule in kind.rules
        if (rule.document["name"] == config.layer_of(path) if kind.is_part_of_layers else kind.covers(path))
    }
    return modes == {"warn"} and not config.needs_whole_graph


def _at_import(found: Import, fault: str, way_out: str) -> BlindSpot:
    message = f"imports {found.specifier}, which {fault}, so the rules cannot judge it. {way_out}."
    return BlindSpot(Note(found.source, found.line, UNRESOLVED, message), found.specifier, found)


def _with_way_out(spot: BlindSpot) -> BlindSpot:
    note = spot.note
    if note.kind in (UNRESOLVED, EMPTY_GLOB):
        return spot
    if note.kind == "settings":
        return spot._replace(note=note._replace(message=f"keeps imports from being judged: {note.message}. Mend that."))
    return spot._replace(note=not_judged(note))


def not_judged(note: Note) -> Note:
    return note._replace(message=f'was not judged: {note.message}. Mend that, or list it under "ignore".')


def _is_broken(found: Import, graph: Graph, earlier: Earlier) -> bool:
    """False for an import of generated code, which a fresh clone lacks."""
    ignores = earlier.workspace.ignores
    if not is_kept_out_of_git(graph, ignores, found):
        return True
    # Build output is ignored too. If it led to a source file before, that is what is missing.
    source = place_reached(earlier.graph, earlier.path_of(found.source), found)
    was_source = source is not None and source.endswith(SOURCES) and earlier.has_file(source)
    return was_source and not ignores.ignore(graph.project.from_top(source or ""))


def _sent_outside(scope: Scope, config: Config, earlier: Earlier) -> Iterator[BlindSpot]:
    """Without its tsconfig or its manifest, an import of a file here reads like one of an outside package."""
    graph = scope.graph
    changed = graph.listing.differing_from(earlier.tree)
    # A tsconfig can extend a JSON file of any name.
    documents = (earlier.tree.read(path) for path in changed if path.endswith(".json") and earlier.tree.is_file(path))
    if not any(map(is_settings, changed)) and not any(
        b'"compilerOptions"' in data or b'"extends"' in data for data in documents
    ):
        return
    for found in _judged_imports(scope, config, where.one_of("state", ["package"])):
        source = earlier.path_of(found.source)
        target = place_reached(earlier.graph, source, found)
        if target and (not is_declared(graph, found) or _is_unlinked(found, source, target, graph, earlier)):
            way_out = "Restore the alias or the workspace package, or list the package in package.json"
            yield _at_import(found, "led into this repository and now reads like an outside package", way_out)


def _is_unlinked(found: Import, source: str, target: str, graph: Graph, earlier: Earlier) -> bool:
    """False if the package has left the repository, or its version and the wanted range have parted."""

    def versions(side: Graph, importer: str) -> tuple[str, str]:
        declaring = side.resolver.packages.declaring(parent(side.project.from_top(importer)), found.package or "")
        package = side.package_around(parent(target))
        is_there = package and package.name == found.package
        return declaring.wants(found.package or "") if declaring else "", field(
            package and package.manifest, "version", str
        ) if is_there else ""

    (wanted, version), (old_wanted, old_version) = versions(graph, found.source), versions(earlier.graph, source)
    return graph.has_file(target) and wanted == old_wanted and version in ("", old_version)


def _applies_to_judged_files(path: str, graph: Graph, config: Config) -> bool:
    folder = parent(graph.project.from_top(path))
    below = map(graph.project.from_root, filter(graph.listing.is_source, graph.listing.below(folder and folder + "/")))
    return any(map(config.covers, below)) or any(map(config.covers, configured_files(graph, [path])))


def _was_read(path: str, config: Config, earlier: Earlier) -> bool:
    scope = scope_of(earlier.workspace.graph(config.graph_options, earlier.tree), config)
    return any(path in kind.reads(scope) for kind in config.kinds)


def _matches_a_source(tree: Listing, glob: str) -> bool:
    return tree.matches_any(Globs([glob]), endings=SOURCES)
