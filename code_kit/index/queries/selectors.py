"""Tells which files the values of `--focus` and `--exclude` stand for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from code_kit.errors import UserError
from code_kit.globs import GlobError, Globs
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.queries.groups import grouping
from code_kit.index.queries.rollup import Predicate
from code_kit.paths import below
from code_kit.wording import suggestion

_NAMED_GROUPS = ("layer", "package")


def selection(graphs: Sequence[IndexedGraph], values: Iterable[str], *, is_focus: bool) -> Predicate | None:
    """Each value is a path, else a layer or a package, else a glob. It may exist in any of the graphs.

    Raises UserError for one that selects nothing, except for a glob to exclude: scripts keep those just in case.
    """
    predicates = [_selected_by(graphs, value, is_focus) for value in values]
    return cache(lambda path: any(selects(path) for selects in predicates)) if predicates else None


def _selected_by(graphs: Sequence[IndexedGraph], value: str, is_focus: bool) -> Predicate:
    if not value:
        raise UserError("An argument is empty. Name a path, a layer, a package or a glob.")
    project = graphs[0].project
    place = project.relative(value)
    listed = project.from_top(place)
    if any(graph.snapshot.is_file(listed) or graph.snapshot.is_folder(listed) for graph in graphs):
        return lambda path: path == place or below(path, place) is not None
    if any(mark in value for mark in "*?{"):
        try:
            globs = Globs([value])
        except GlobError as error:
            raise UserError(f"The glob {value} {error}.") from None
        if is_focus and not any(graph.snapshot.matches_any(globs) for graph in graphs):
            raise UserError(f"No file matches {value}. Globs start at the project's root, as in **/*.test.ts.")
        return globs
    for by in _NAMED_GROUPS:
        if groupings := [grouping(graph, by) for graph in graphs if value in _names(graph, by)]:
            return lambda path: any(node_of(path) == value for node_of in groupings)
    raise UserError(f"{value} is no file, folder, layer or package of this project.{_nearest(graphs[0], value, place)}")


def _names(graph: IndexedGraph, by: str) -> Iterator[str]:
    return map(grouping(graph, by), graph.column("SELECT source FROM files"))


def _nearest(graph: IndexedGraph, value: str, place: str) -> str:
    from code_kit.index.queries.nearest import nearest_path

    path = nearest_path(place, graph.column("SELECT source FROM files"))
    name = suggestion(value, sorted({name for by in _NAMED_GROUPS for name in _names(graph, by)}))
    return (path or name) if "/" in value and not value.startswith("@") else (name or path)
