import sys

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.tables import csv_lines, table_json, table_lines
from code_kit.cli.reporters.terminal import show
from code_kit.errors import UserError
from code_kit.index.queries.views import GRAPH_VIEWS, Table
from code_kit.rules.checks.views import violations_view
lazy from code_kit.index.queries.sql import run_query


@click.command("sql")
@click.argument("query", required=False)
@click.option(
    "--format", "output", type=click.Choice(["table", "csv", "json"]), help="What to print.  [default: table]"
)
@click.option("--param", "-p", "parameters", type=(str, str), multiple=True, metavar="NAME TEXT", help="Fill in :NAME.")
@common_options()
def command(
    invocation: Invocation, query: str | None, output: str | None, parameters: tuple[tuple[str, str], ...]
) -> None:
    """Ask the import graph a question in SQLite's SQL. Nothing can be changed.

    Without QUERY, this lists the views and their columns. With `-`, the query is read from stdin.

    \b
    Example:
      code-kit sql "SELECT target, count(*) AS n FROM imports WHERE state = 'file' GROUP BY 1 ORDER BY n DESC LIMIT 10"
    """
    if invocation.as_json and output not in (None, "json"):
        raise UserError(f"Choose either --json or --format {output}.")
    views = [*GRAPH_VIEWS, violations_view(invocation.config)]
    if query is None:
        table = Table(["view", "columns"], [(view.name, view.columns) for view in views])
    else:
        text = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace") if query == "-" else query
        table = invocation.ask_all_files(lambda graph: run_query(graph, views, text, dict(parameters)))
    if invocation.as_json or output == "json":
        show_json(table_json(table))
    else:
        show(csv_lines(table) if output == "csv" else table_lines(table))
