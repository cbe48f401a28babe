"""The views that `code-kit sql` offers. Their names and columns are a promise; the tables behind them are not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from code_kit.index.graph.indexed import IndexedGraph
from code_kit.paths import parent


class View(NamedTuple):
    name: str
    columns: str
    rows: str | Callable[[IndexedGraph], Iterable[Sequence[Any]]]
    """A query of the graph's own tables, or a function that makes the rows."""
    indexed: tuple[str, ...] = ()
    """The columns that a recursive query would look up."""


def _file_rows(graph: IndexedGraph) -> Iterator[Sequence[Any]]:
    packages = graph.linker.resolver.packages
    for path, layer in sorted(graph.db.execute("SELECT source, layer FROM files")):
        package = packages.nearest(graph.project.from_top(parent(path)))
        yield path, parent(path) or ".", path.rpartition(".")[2], layer, (package and package.name) or None


def _name_rows(graph: IndexedGraph) -> Iterator[Sequence[Any]]:
    select = "SELECT source, line, specifier, target, package, type_only, names FROM imports ORDER BY +source, position"
    for *where, type_only, names in graph.db.execute(select).fetchall():
        for name in filter(None, names.split(",")):
            yield *where, name.removeprefix("type "), bool(type_only) or name.startswith("type ")


_IMPORT_COLUMNS = (
    "source, line, specifier, kind, type_only, runtime, state, target, package, reason, source_layer, target_layer"
)
GRAPH_VIEWS = (
    View("files", "path, folder, extension, layer, package", _file_rows, ("path",)),
    View(
        "imports",
        _IMPORT_COLUMNS,
        f"SELECT {_IMPORT_COLUMNS} FROM imports ORDER BY +source, position",
        ("source", "target"),
    ),
    View("names", "source, line, specifier, target, package, name, type_only", _name_rows),
    View(
        "problems", "path, line, kind, message", "SELECT source, line, kind, detail FROM problems ORDER BY 1, position"
    ),
)
