"""What the page knows: files and imports, which it sums up anew for each view. model.js reads this."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple, TypeVar

from code_kit.analyzer.languages import SOURCES
from code_kit.cli.reporters.findings import mark_of
from code_kit.cli.reporters.terminal import printable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.groups import grouping
from code_kit.index.queries.rollup import ADDED, DRAWN, REMOVED, Rollup, Side

T = TypeVar("T", bound=Hashable)
_OFFERED_DEPTHS = {1, 2, 3}


class _File(NamedTuple):
    path: str
    node: str
    """Part of a file's identity, since the two sides of a comparison may group one path differently."""


class _Line(NamedTuple):
    source: _File
    target: _File | None
    line: int
    specifier: str
    mark: str
    """Empty for an eager import."""
    violations: list[str]


def page_data(sides: list[Side], rollup: Rollup, by: str, depth: int, notes: list[str]) -> dict[str, Any]:
    graph, framing, _ = sides[0]
    is_comparison = len(sides) > 1
    lines = list(_changed_lines(sides, rollup) if is_comparison else ((line, "") for line in _lines(sides[0])))
    sources = set(graph.sources())
    listed = set() if is_comparison else {_File(path, framing.node_of(path)) for path in sources if framing.holds(path)}
    files = sorted(listed.union(file for line, _ in lines for file in (line.source, line.target) if file))
    file_numbers = {file: number for number, file in enumerate(files)}
    specifiers: dict[str, int] = {}
    marks: dict[str, int] = {}
    imports = [
        [
            file_numbers[line.source],
            file_numbers[line.target] if line.target else None,
            line.line,
            _number(specifiers, line.specifier),
            _number(marks, line.mark),
            *([change, list(map(printable, line.violations))] if change or line.violations else []),
        ]
        for line, change in lines
    ]

    def column(node_of: Callable[[_File], str]) -> dict[str, Any]:
        names: dict[str, int] = {}
        of_file = [_number(names, node_of(file)) for file in files]
        return {"names": list(map(printable, names)), "ofFile": of_file}

    def grouped(kind: str, cut: int = depth) -> dict[str, Any]:
        node_of, is_asked = grouping(graph, kind, cut), (kind, cut) == (by, depth)
        label = f"Folder, depth {cut}" if kind == "folder" else kind.capitalize()
        return {"label": label, "kind": kind, "depth": cut, "isAsked": is_asked} | column(
            lambda file: file.node if is_asked else node_of(file.path)
        )

    layers = column(lambda file: graph.options.layer_of(file.path) or "")
    groupings = [grouped(by)]
    if not is_comparison:  # Its changes hold only for the grouping that was asked for.
        offered = {"package": True, "layer": any(layers["names"]), "file": False}
        kinds = [kind for kind, is_offered in offered.items() if is_offered or kind == by]
        groupings = [*(grouped("folder", cut) for cut in sorted(_OFFERED_DEPTHS | {depth})), *map(grouped, kinds)]
    return {
        "project": printable(os.path.basename(graph.project.root)),
        "notes": list(map(printable, notes)),
        "isComparison": is_comparison,
        "paths": [printable(file.path) for file in files],
        "notSources": [
            number
            for number, file in enumerate(files)
            if not (file.path.endswith(SOURCES) if is_comparison else file.path in sources)
        ],
        "layers": layers,
        "groupings": groupings,
        "specifiers": list(map(printable, specifiers)),
        "marks": list(marks),
        "imports": imports,
    }


def _changed_lines(sides: list[Side], changes: Rollup) -> Iterator[tuple[_Line, str]]:
    for side, change in zip(sides, (ADDED, REMOVED), strict=True):
        pairs = {(edge.source, edge.target) for edge in changes.edges if edge.change == change}
        for line in _lines(side):
            if line.target and (line.source.node, line.target.node) in pairs:
                yield line, change


def _lines(side: Side) -> Iterator[_Line]:
    """The imports of files, and the other imports that are violations."""
    graph, framing, marks = side
    messages = defaultdict(list)
    for mark in marks:
        messages[mark.source, mark.line, mark.specifier, mark.target].append(mark.message)

    def place(found: Import) -> tuple[str, int, str, str | None]:
        return found.source, found.line, found.specifier, found.target

    drawn = (found for found in graph.imports(where.ALL, DRAWN) if found.state == "file" or place(found) in messages)
    for found in graph.prepare_loads([found for found in drawn if framing.holds(found.source, found.target)]):
        start = _File(found.source, framing.node_of(found.source))
        end = _File(found.target, framing.node_of(found.target)) if found.target else None
        yield _Line(start, end, found.line, found.specifier, mark_of(found), messages.pop(place(found), []))


def _number(numbers: dict[T, int], value: T) -> int:
    """Numbers values as they first appear, so that the page holds each only once."""
    return numbers.setdefault(value, len(numbers))
