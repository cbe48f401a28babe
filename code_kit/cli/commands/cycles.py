from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, show_json
from code_kit.cli.reporters.findings import hop_line
from code_kit.cli.reporters.terminal import show, styled
from code_kit.errors import UserError
from code_kit.index.algorithms.cuts import Tangle, find_tangles
from code_kit.index.algorithms.ordering import Pair
from code_kit.index.graph.graph import Import, batches, marks
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.queries.groups import GROUPINGS, NO_LAYER, grouping
from code_kit.rules.kinds.cycles import LOADS_UP_FRONT
from code_kit.wording import counted, listed, shortened

_Behind = dict[Pair, list[Import]]
"""The imports that make up an edge."""
_SHOWN = 10


@click.command("cycles")
@click.option("--by", type=click.Choice(GROUPINGS), default="file", show_default=True, help="What a node is.")
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Cut folders to N segments.  [default: 2]")
@click.option("--all-imports", is_flag=True, help="Also follow types, import() and the like, which load nothing early.")
@common_options()
def command(invocation: Invocation, by: str, depth: int | None, all_imports: bool) -> None:
    """List the groups that import each other in a circle, and how to break each.

    It exits with 0 either way. To forbid cycles, put "cycles" in the config.

    \b
    Example:
      code-kit cycles
      code-kit cycles --by folder --depth 3
    """
    if depth and by != "folder":
        raise UserError(f"--depth goes with --by folder. Leave it out for --by {by}.")
    if by == "layer" and not invocation.required_config().layers:
        raise UserError('The config has no "layers". Draft some with: code-kit init')
    condition = "state = 'file'" if all_imports else LOADS_UP_FRONT
    found, behind = invocation.with_graph(lambda graph: _tangles(graph, condition, by, depth or 2))
    if invocation.as_json:
        show_json({"cycles": [_tangle_json(tangle, behind) for tangle in found]})
        return
    members = counted(sum(len(tangle.members) for tangle in found), by)
    total = f"{counted(len(found), 'tangle')} of {members} in all." if found else f"No cycles between {by}s."
    if not found and not all_imports:
        total += " Type-only imports and import() were left out; --all-imports follows them."
    show([*(line for tangle in found for line in _tangle_lines(tangle, behind, by)), total])


def _tangles(graph: IndexedGraph, condition: str, by: str, depth: int) -> tuple[list[Tangle], _Behind]:
    node_of: Callable[[str], str] = grouping(graph, by, depth)
    rows = graph.db.execute(f"SELECT source, target FROM imports WHERE {condition}").fetchall()
    nodes = {path: node_of(path) for path in {path for row in rows for path in row}}
    edges = [(nodes[source], nodes[target]) for source, target in rows]
    # A file that imports itself is a cycle, and a folder that does is not. Files in no layer are no one group.
    found = find_tangles(
        Counter(edge for edge in edges if by == "file" or (edge[0] != edge[1] and NO_LAYER not in edge))
    )
    shown = {edge for tangle in found for edge in tangle.example + tangle.cut}
    sources = sorted({row[0] for row, edge in zip(rows, edges, strict=True) if edge in shown})
    behind: _Behind = defaultdict(list)
    for batch in batches(sources):
        for item in graph.imports(f"source IN ({marks(batch)}) AND {condition}", batch):
            behind[nodes[item.source], nodes[item.target]].append(item)
    return found, behind


def _tangle_json(tangle: Tangle, behind: _Behind) -> dict[str, Any]:
    return {
        "members": tangle.members,
        "example": [import_json(behind[edge][0]) for edge in tangle.example],
        "cut": [
            {"from": edge[0], "to": edge[1], "imports": list(map(import_json, behind[edge]))} for edge in tangle.cut
        ],
    }


def _tangle_lines(tangle: Tangle, behind: _Behind, by: str) -> Iterator[str]:
    yield styled(f"{counted(len(tangle.members), by)}: {listed(tangle.members, 3 if by == 'file' else 8)}", "bold")
    yield "  A shortest cycle:"
    yield from _some([behind[edge][0] for edge in tangle.example])
    cut = [item for edge in tangle.cut for item in behind[edge]]
    edges = "" if by == "file" else f" ({listed(map(' -> '.join, tangle.cut), 4)})"
    yield f"  To break every cycle, remove {counted(len(cut), 'import')}{edges}:"
    yield from _some(cut)
    yield ""


def _some(imports: list[Import]) -> Iterator[str]:
    return ("    " + line for line in shortened(list(map(hop_line, imports)), _SHOWN))
