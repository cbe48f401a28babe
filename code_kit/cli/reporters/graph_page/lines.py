"""The imports that the page lists, each with what is known about it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.cli.reporters.findings import mark_of
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.graph.re_exports import file_behind
from code_kit.index.queries.rollup import ADDED, REMOVED, Explanation, Rollup, Side, is_drawn
from code_kit.rules.kinds.barrels import arrivals


class File(NamedTuple):
    path: str
    node: str
    """Part of a file's identity, since the two sides of a comparison may group one path differently."""


class Line(NamedTuple):
    found: Import
    source: File
    target: File | None
    """A missing file is a target only in a violation."""
    mark: str
    """Empty for an eager import."""
    violations: tuple[Explanation, ...]
    change: str = ""


def lines_of(side: Side) -> Iterator[Line]:
    graph, framing, marks = side
    explanations = defaultdict(list)
    for mark in marks:
        explanations[mark.place].append(mark.explanation)
    held = [found for found in graph.imports(where.ALL) if framing.holds(found.source, found.target)]
    for found in graph.prepare_loads(held):
        place = found.source, found.line, found.specifier, found.target
        violations = tuple(explanations.pop(place, ()))
        path = found.target if violations else file_behind(found)
        target = File(path, framing.node_of(path)) if path else None
        yield Line(found, File(found.source, framing.node_of(found.source)), target, mark_of(found), violations)


def changed_lines(sides: list[Side], changes: Rollup) -> Iterator[Line]:
    for side, change in zip(sides, (ADDED, REMOVED), strict=True):
        pairs = {(edge.source, edge.target) for edge in changes.edges if edge.change == change}
        for line in lines_of(side):
            if line.target and is_drawn(line.found) and (line.source.node, line.target.node) in pairs:
                yield line._replace(change=change)


def files_behind_barrels(graph: Graph, lines: list[Line]) -> Iterator[set[str]]:
    """For each import, the files from which its target passes on the imported names."""
    barrels = {found.source for found in graph.re_exports.passed_on(graph.sources())}
    known: dict[tuple[str | None, str], set[str]] = {}

    def barrel_behind(found: Import) -> str | None:
        return found.target if found.target in barrels else None

    for found in (line.found for line in lines):
        names = [name for name, _ in found.imported_names if name] if barrel_behind(found) else []
        for name in names:
            if (found.target, name) not in known:
                passed = arrivals(graph, found._replace(names=name), barrel_behind)
                known[found.target, name] = set(map(file_behind, passed))
        yield {path for name in names for path in known[found.target, name]} - {"", found.target, found.source}
