from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, show_json
from code_kit.cli.reporters.findings import hop_line
from code_kit.cli.reporters.terminal import show, styled
from code_kit.errors import UserError
from code_kit.index.graph.graph import Import
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.queries.chains import chains
from code_kit.index.queries.groups import grouping
from code_kit.index.queries.selectors import selection
from code_kit.rules.config.model import Config
from code_kit.wording import suggestion


class _End(NamedTuple):
    holds: Callable[[str], bool]
    packages: tuple[str, ...] = ()
    """The names under which it is imported."""


@click.command("why")
@click.argument("origin", metavar="FROM")
@click.argument("goal", metavar="TO")
@click.option("--runtime", is_flag=True, help="Leave out type-only imports, and others that load no code.")
@click.option("--limit", type=click.IntRange(1, 10**6), default=5, metavar="N", help="At most N chains.  [default: 5]")
@common_options()
def command(invocation: Invocation, origin: str, goal: str, runtime: bool, limit: int) -> None:
    """Show the shortest chains of imports that lead from FROM to TO.

    Each is a file, a folder, a layer, a package or a glob. Where a name could be several of these, the path wins:
    write layer:NAME or package:NAME for the others.

    \b
    Example:
      code-kit why src/ui/page.ts src/db
      code-kit why layer:ui pg --runtime
    """

    def query(graph: IndexedGraph) -> list[list[Import]]:
        start, end = (_end(graph, invocation.config, value) for value in (origin, goal))
        sources = list(filter(start.holds, graph.column("SELECT source FROM files")))
        if not sources and start.packages:
            raise UserError(f"{origin} has no source file in this project, so no chain starts there. Name it as TO.")

        def is_goal(target: str | None, package: str | None) -> bool:
            return package in end.packages or (target is not None and end.holds(target))

        starts = [path for path in sources if not end.holds(path)] or sources
        return list(islice(chains(graph, starts, is_goal, "runtime" if runtime else "1"), limit + 1))

    found = invocation.with_graph(query)
    has_more = len(found) > limit
    if invocation.as_json:
        show_json({"chains": [list(map(import_json, chain)) for chain in found[:limit]], "more": has_more})
        return
    lines = [] if found else [f"No chain of {'runtime ' * runtime}imports leads from {origin} to {goal}."]
    for position, chain in enumerate(found[:limit]):
        if len(chain) > 1 or not position:  # The direct imports come first, and share a heading.
            lines.append(styled(f"{len(chain):,} imports:" if chain[1:] else "Directly:", "bold"))
        lines += ("  " + hop_line(hop) + "  [type]" * hop.type_only for hop in chain)
    show(lines + ["There are more chains. Raise --limit to see them."] * has_more)


def _end(graph: IndexedGraph, config: Config, value: str) -> _End:
    listed = graph.project.from_top(graph.project.relative(value))
    if not graph.snapshot.is_file(listed) and not graph.snapshot.is_folder(listed):
        layer, package = value.removeprefix("layer:"), value.removeprefix("package:")
        if layer in config.layers:
            return _End(lambda path: config.layer_of(path) == layer)
        if layer != value:
            raise _unknown(f'There is no layer "{layer}".', layer, list(config.layers))
        if end := _package(graph, package):
            return end
        if package != value:
            raise _unknown(f'There is no package "{package}" here, and nothing imports one.', package, _imported(graph))
    try:
        return _End(selection([graph], [value], is_focus=True) or bool)
    except UserError as error:
        raise _unknown(str(error), value, [] if str(error).endswith("?") else _imported(graph)) from None


def _package(graph: IndexedGraph, name: str) -> _End | None:
    """A package of the workspace, an outside one or a builtin."""
    names = (name, "node:" + name)
    states = graph.column("SELECT DISTINCT state FROM imports WHERE package IN (?, ?)", names)
    if states and not {"file", "unresolved"}.intersection(states):
        return _End(lambda path: False, names)
    package_of = grouping(graph, "package")
    if states or name in map(package_of, graph.column("SELECT source FROM files")):
        return _End(lambda path: package_of(path) == name, names)
    return None


def _imported(graph: IndexedGraph) -> list[str]:
    return graph.column("SELECT DISTINCT package FROM imports WHERE package IS NOT NULL ORDER BY 1")


def _unknown(message: str, name: str, known: list[str]) -> UserError:
    return UserError(message + suggestion(name, known))
