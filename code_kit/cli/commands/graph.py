from typing import NamedTuple

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.graph_listing import change_lines, graph_json, graph_lines
from code_kit.cli.reporters.terminal import notice, show
from code_kit.cli.reporters.text import tell_problems
from code_kit.errors import UserError
from code_kit.index.queries.groups import GROUPINGS
from code_kit.index.queries.rollup import Rollup, compare, roll_up
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.rules.checks.picture import sides_of, tree_since
lazy from code_kit.cli.reporters.diagrams import dot_lines, fits_mermaid, mermaid_lines
lazy from code_kit.cli.reporters.graph_page import graph_page

_DEFAULT_DEPTH = 2
_SHORT_HASH = 10


class _Answer(NamedTuple):
    rollup: Rollup
    page: str | None
    problems: list[Note]


@click.command("graph")
@click.option("--by", type=click.Choice(GROUPINGS), default="folder", show_default=True, help="What a node is.")
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Cut folders to N segments.  [default: 2]")
@click.option(
    "--focus", multiple=True, metavar="WHAT", help="Only imports from or to this path, layer, package or glob."
)
@click.option("--exclude", multiple=True, metavar="WHAT", help="Leave out this path, layer, package or glob.")
@click.option("--since", metavar="REF", help="Only the dependencies added and removed since the merge base with REF.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "dot", "mermaid", "html"]),
    help="What to print.  [default: text]",
)
@common_options()
def command(
    invocation: Invocation,
    by: str,
    depth: int | None,
    focus: tuple[str, ...],
    exclude: tuple[str, ...],
    since: str | None,
    output: str | None,
) -> None:
    """Show which folders, packages, layers or files import which.

    It needs no config. With one, each dependency also counts its violations. --focus and --exclude may be repeated.

    \b
    Example:
      code-kit graph --by package --exclude '**/*.test.ts'
      code-kit graph --format html > graph.html
      code-kit graph --since origin/main
    """
    if invocation.as_json and output not in (None, "json"):
        raise UserError(f"--json does not go with --format {output}. Leave out one of them.")
    if depth and by != "folder":
        raise UserError(f"--depth cuts folders, so it does not go with --by {by}. Leave out one of them.")
    config = invocation.config
    if by == "layer" and not invocation.required_config().layers:
        raise UserError('The config has no "layers" to group by. Draft some with: code-kit init')
    snapshots = [invocation.snapshot, *([] if since is None else [tree_since(invocation.snapshot, since)])]
    base = None if since is None else snapshots[1].commit
    cut = depth or _DEFAULT_DEPTH

    def answer(workspace: Workspace) -> _Answer:
        graphs = [workspace.graph(config.graph_options, snapshot) for snapshot in snapshots]
        sides = sides_of(graphs, config, by, cut, focus, exclude)
        is_diagram = output in ("dot", "mermaid")
        rollup = compare(*sides, with_loads=is_diagram) if base else roll_up(sides[0], with_loads=is_diagram)
        page = None
        if output == "html":
            asked = {"At": [invocation.at], "Changes since": [since], "Focus on": focus, "Without": exclude}
            notes = [f"{label} {value}" for label, values in asked.items() for value in values if value]
            page = graph_page(sides, rollup, config, by, cut, notes)
        return _Answer(rollup, page, graphs[0].all_problems())

    rollup, page, problems = invocation.workspace.ask(answer)
    tell_problems(problems)
    if page:
        click.echo(page, nl=False)
    elif output == "json" or invocation.as_json:
        show_json(({"base": base} if base else {}) | graph_json(rollup))
    elif output in ("dot", "mermaid"):
        _show_diagram(rollup, by, output)
    else:
        show(change_lines(rollup, by, base[:_SHORT_HASH]) if base else graph_lines(rollup, by))


def _show_diagram(rollup: Rollup, by: str, output: str) -> None:
    lines = list(dot_lines(rollup, by) if output == "dot" else mermaid_lines(rollup, by))
    show(lines)
    if output == "mermaid" and not fits_mermaid(rollup, lines):
        notice("Mermaid may refuse a diagram this large. Narrow it with --focus or --exclude, or use --format html.")
