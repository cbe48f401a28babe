import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, show_json
from code_kit.cli.reporters.findings import typed_hop_line
from code_kit.cli.reporters.terminal import show, styled
from code_kit.index.queries.chains import chains_between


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

    found, has_more = invocation.ask_all_files(
        lambda graph: chains_between(graph, origin, goal, only_runtime=runtime, limit=limit)
    )
    if invocation.as_json:
        show_json({"chains": [list(map(import_json, chain)) for chain in found], "more": has_more})
        return
    lines = [] if found else [f"No chain of {'runtime ' if runtime else ''}imports leads from {origin} to {goal}."]
    for position, chain in enumerate(found):
        if len(chain) > 1 or not position:  # The direct imports come first, and share a heading.
            lines.append(styled(f"{len(chain):,} imports:" if chain[1:] else "Directly:", "bold"))
        lines += ("  " + typed_hop_line(hop) for hop in chain)
    show([*lines, "There are more chains. Raise --limit to see them."] if has_more else lines)
