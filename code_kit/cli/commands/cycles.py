from collections.abc import Iterator
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, show_json
from code_kit.cli.reporters.findings import hop_line
from code_kit.cli.reporters.terminal import show, styled
from code_kit.errors import UserError
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.queries.arguments import select
from code_kit.index.queries.cycles import Cycles, find_cycles
from code_kit.index.queries.groups import CYCLE_GROUPINGS, DEFAULT_DEPTH
from code_kit.rules.rewriting.cuts import Edge, can_tell_cuts, cuts_by_fix
from code_kit.wording import counted, listed, shortened

_SHOWN = 10


@click.command("cycles")
@click.option("--by", type=click.Choice(CYCLE_GROUPINGS), default="file", show_default=True, help="What a node is.")
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Cut folders to N segments.  [default: 2]")
@click.option("--all-imports", is_flag=True, help="Also follow types, import() and the like, which load nothing early.")
@click.option("--exclude", multiple=True, metavar="SELECTOR", help="Leave these files out. May be repeated.")
@common_options()
def command(invocation: Invocation, by: str, depth: int | None, all_imports: bool, exclude: tuple[str, ...]) -> None:
    """List the groups that import each other in a circle, and how to break each.

    It exits with 0 either way. To forbid cycles, put "cycles" in the config.

    \b
    Example:
      code-kit cycles
      code-kit cycles --by folder --depth 3
      code-kit cycles --by package --exclude '**/*.test.ts'
    """
    if depth and by != "folder":
        raise UserError(f"--depth goes with --by folder. Leave it out for --by {by}.")
    if by == "layer" and not invocation.required_config().layers:
        raise UserError('The config has no "layers". Draft some with: code-kit init')

    def cycles(graph: Graph) -> tuple[list[Cycles], set[Edge]]:
        is_excluded = select(exclude, graph, is_optional=True).has_file if exclude else None
        tangles = find_cycles(graph, by, depth or DEFAULT_DEPTH, all_imports=all_imports, is_excluded=is_excluded)
        asks_fix = by == "file" and not all_imports and can_tell_cuts(invocation.config)
        files = [path for tangle in tangles for path in tangle.members] if asks_fix else []
        cuts = {edge for tangle in tangles for edge in tangle.cut}
        return tangles, cuts_by_fix(graph, set(files), cuts) if files else set()

    found, by_fix = invocation.ask_all_files(cycles)
    if invocation.as_json:
        show_json({"cycles": [_tangle_json(tangle, by_fix) for tangle in found]})
        return
    members = counted(sum(len(tangle.members) for tangle in found), by)
    total = f"{counted(len(found), 'tangle')} of {members} in all." if found else f"No cycles between {by}s."
    if not found and not all_imports:
        total += " Type-only imports and import() were left out; --all-imports follows them."
    cuts = [edge for tangle in found for edge in tangle.cut]
    if made := len(by_fix.intersection(cuts)):
        rule = "" if "cycles" in invocation.config.document else ', with "cycles" in the config'
        total += f" `code-kit fix` would make {made:,} of the {counted(len(cuts), 'cut')}{rule}."
    show([*(line for tangle in found for line in _tangle_lines(tangle, by)), total])


def _tangle_json(tangle: Cycles, by_fix: set[Edge]) -> dict[str, Any]:
    return {
        "members": tangle.members,
        "example": list(map(import_json, tangle.example)),
        "cut": [
            {"from": edge[0], "to": edge[1], "imports": list(map(import_json, imports))}
            | ({"byFix": True} if edge in by_fix else {})
            for edge, imports in tangle.cut.items()
        ],
    }


def _tangle_lines(tangle: Cycles, by: str) -> Iterator[str]:
    yield styled(f"{counted(len(tangle.members), by)}: {listed(tangle.members, 3 if by == 'file' else 8)}", "bold")
    yield "  A shortest cycle:"
    yield from _some(tangle.example)
    cut = [item for imports in tangle.cut.values() for item in imports]
    edges = "" if by == "file" else f" ({listed(map(' -> '.join, tangle.cut), 4)})"
    yield f"  To break every cycle, remove {counted(len(cut), 'import')}{edges}:"
    yield from _some(cut)
    yield ""


def _some(imports: list[Import]) -> Iterator[str]:
    return ("    " + line for line in shortened(list(map(hop_line, imports)), _SHOWN))
