"""Finds the few files that can lie on a cycle or a chain, without reading the imports of the others."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from sys import intern
from typing import TYPE_CHECKING

from code_kit.analyzer.loads import EAGER
from code_kit.index.algorithms.traversal import reachable, tangles
from code_kit.index.graph.model import Import
from code_kit.index.graph.where import ALL, MAY_LOAD, MAY_LOAD_EAGERLY, OF_A_FILE, Condition, Files, holds

if TYPE_CHECKING:
    from code_kit.index.graph.graph import Graph

_Importers = dict[str, list[str]]


def leading_to(graph: "Graph", paths: Iterable[str]) -> set[str]:
    """At least the files that load one of these at any remove, and these."""
    return reachable(paths, _importers(graph))


def imports_in_cycles(graph: "Graph", through: Collection[str] | None = None) -> list[Import]:
    """The eager imports that lie in a cycle of eager imports: all, or those of the tangles `through` some files."""
    if through is not None:
        return _in_cycles(graph, _between(graph, through), through)
    found: list[list[Import]] = []

    def files_in_cycles(files: Files) -> set[str]:
        found.append(_in_cycles(graph, files, None))
        return {one.source for one in found[0]}

    # A cycle either was there before, or passes a changed file.
    in_cycles = graph.summaries.get(
        "files in cycles",
        lambda: files_in_cycles(ALL),
        lambda stored, changed: files_in_cycles(stored | _between(graph, changed)),
    )
    return found[0] if found else _in_cycles(graph, in_cycles, None)


def imports_from(
    graph: "Graph", starts: Iterable[str], within: set[str], wanted: Condition, ends: Callable[[Import], bool]
) -> list[Import]:
    """The `wanted` imports of the files `within` that the starts may load, before an import that `ends` a chain."""
    imports: list[Import] = []
    left, level = set(within), within.intersection(starts)
    while level:
        left -= level
        imports += (own := graph.imports(level, MAY_LOAD, wanted))
        level = {found.target for found in own if found.target in left and not ends(found)}
    return imports


def _importers(graph: "Graph") -> _Importers:
    """By target. It may hold imports that are gone."""

    def with_imports(importers: _Importers, files: Files) -> _Importers:
        added = defaultdict(list, importers)
        for source, target in graph.edges(files, MAY_LOAD, OF_A_FILE):
            added[intern(target)].append(intern(source))  # Each path is then stored once.
        return dict(added)

    graph.load(ALL)
    return graph.summaries.get("importers", lambda: with_imports({}, ALL), with_imports)


def _between(graph: "Graph", paths: Collection[str]) -> set[str]:
    """At least the files on an eager way from one of these to one of these."""
    left, found, level = leading_to(graph, paths), set(), set(paths)
    while level:
        found |= level
        left -= level
        level = left & graph.targets(level, MAY_LOAD_EAGERLY, OF_A_FILE) if left else set()
    return found


def _in_cycles(graph: "Graph", files: Files, through: Collection[str] | None) -> list[Import]:
    """Only the files that would be in a cycle if no statement were dropped are parsed for this."""
    tangle_of = _tangle_of(graph.edges(files, MAY_LOAD_EAGERLY, OF_A_FILE), through)
    stays_inside = holds(lambda target: target in tangle_of)
    inside = graph.prepare_loads(
        _inside(graph.imports(tangle_of, MAY_LOAD_EAGERLY, OF_A_FILE, stays_inside), tangle_of)
    )
    eager = [found for found in inside if found.loads == EAGER]
    return _inside(eager, _tangle_of([(found.source, found.target or "") for found in eager], through))


def _tangle_of(edges: list[tuple[str, str]], through: Collection[str] | None) -> dict[str, int]:
    groups = (files for files in tangles(edges) if through is None or any(path in through for path in files))
    return {path: number for number, files in enumerate(groups) for path in files}


def _inside(imports: list[Import], tangle_of: dict[str, int]) -> list[Import]:
    return [found for found in imports if tangle_of.get(found.source, -1) == tangle_of.get(found.target or "")]
