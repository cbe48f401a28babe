"""The ways in which the page can group its files."""

from collections.abc import Iterable
from typing import Any

from code_kit.cli.reporters.graph_page.lines import File
from code_kit.cli.reporters.terminal import printable
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.groups import grouping

_OFFERED_DEPTHS = {1, 2, 3}


def offered_groupings(graph: Graph, files: list[File], by: str, depth: int) -> list[dict[str, Any]]:
    is_offered = {"package": True, "layer": any(graph.options.layer_of(file.path) for file in files), "file": False}
    choices = [("folder", cut) for cut in sorted(_OFFERED_DEPTHS | {depth})]
    choices += ((kind, depth) for kind in is_offered if is_offered[kind] or kind == by)
    paths = [file.path for file in files]
    return [
        described(kind, cut, map(grouping(graph, kind, cut), paths), is_asked=(kind, cut) == (by, depth))
        for kind, cut in choices
    ]


def described(kind: str, depth: int, nodes: Iterable[str], *, is_asked: bool) -> dict[str, Any]:
    label = f"Folder, depth {depth}" if kind == "folder" else kind.capitalize()
    return {"label": label, "kind": kind, "isAsked": is_asked} | column(nodes)


def column(values: Iterable[str]) -> dict[str, Any]:
    """A value for each file, with each name written once."""
    names: dict[str, int] = {}
    of_file = [names.setdefault(value, len(names)) for value in values]
    return {"names": list(map(printable, names)), "ofFile": of_file}
