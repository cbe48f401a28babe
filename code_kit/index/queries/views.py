"""The views that `code-kit sql` offers. Their names and columns are a promise; the tables behind them are not."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from code_kit.index.graph import where
from code_kit.index.graph.graph import IN_SOURCE_ORDER, Graph
from code_kit.index.graph.model import PATH_SEPARATOR
from code_kit.paths import parent


class Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class View(NamedTuple):
    name: str
    columns: str
    rows: Callable[[Graph], Iterable[Sequence[Any]]] | None
    """None if the columns are those of the graph's imports."""
    indexed: tuple[str, ...] = ()
    """The columns that a recursive query would look up."""


def _file_rows(graph: Graph) -> Iterator[Sequence[Any]]:
    for path in sorted(graph.sources()):
        package, layer = graph.package_around(parent(path)), graph.options.layer_of(path)
        yield path, parent(path) or ".", path.rpartition(".")[2], layer, (package and package.name) or None


def import_rows(graph: Graph, columns: list[str]) -> list[tuple[Any, ...]]:
    """Only the given columns, since `loads` and `runtime` take a parse of most files."""
    as_json = where.AS_WRITTEN._replace(function=_json_list)
    return graph.rows(", ".join(_SQL.get(name, name) for name in columns), where.ALL, as_json, order=IN_SOURCE_ORDER)


def _json_list(paths: str) -> str | None:
    return json.dumps(paths.split(PATH_SEPARATOR), ensure_ascii=False) if paths else None


def _name_rows(graph: Graph) -> Iterator[Sequence[Any]]:
    for found in graph.imports(where.ALL, where.AS_WRITTEN):
        for name, type_only in found.imported_names:
            yield found.source, found.line, found.specifier, found.target, found.package, name, type_only


_IMPORT_COLUMNS = (
    "source, line, specifier, kind, type_only, runtime, state, target, package, reason, source_layer, target_layer, "
    "loads, also"
)
_SQL = {"loads": where.LOADS, "runtime": where.RUNTIME.sql, "also": "function0(others)"}
"""For the columns that the graph does not store as they are."""
GRAPH_VIEWS = (
    View("files", "path, folder, extension, layer, package", _file_rows, ("path",)),
    View("imports", _IMPORT_COLUMNS, None, ("source", "target")),
    View("names", "source, line, specifier, target, package, name, type_only", _name_rows),
    View("problems", "path, line, kind, message", Graph.problems),
)
