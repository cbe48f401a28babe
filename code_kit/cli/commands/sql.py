import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.tables import csv_lines, table_json, table_lines
from code_kit.cli.reporters.terminal import show
from code_kit.errors import UserError
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.queries.sql import QueryError, Table, run_query
from code_kit.index.queries.views import GRAPH_VIEWS, View
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.checks.tree import report_on
from code_kit.wording import suggestion

_REFUSALS = ("not authorized", "authorization denied", "is prohibited", "cannot modify", "within a transaction")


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
    views = [*GRAPH_VIEWS, _violations(invocation)]
    if query is None:
        table = Table(["view", "columns"], [(view.name, view.columns) for view in views])
    else:
        text = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace") if query == "-" else query
        try:
            table = invocation.with_graph(lambda graph: run_query(graph, views, text, dict(parameters)))
        except QueryError as error:
            raise UserError(f"The query failed: {str(error).rstrip('.')}.{_way_out(str(error), views)}") from None
    if invocation.as_json or output == "json":
        show_json(table_json(table))
    else:
        show(csv_lines(table) if output == "csv" else table_lines(table))


def _violations(invocation: Invocation) -> View:
    def rows(graph: IndexedGraph) -> Iterator[Sequence[Any]]:
        for found in report_on(graph, invocation.config, load_baseline(invocation.project) or NO_BASELINE).violations:
            entry = found.entry
            where = (entry.source, found.line, found.specifier, entry.target or None, entry.package or None)
            yield entry.rule, *where, entry.type_only, found.mode, found.baselined, found.message

    columns = "rule, source, line, specifier, target, package, type_only, mode, baselined, message"
    return View("violations", columns, rows)


def _way_out(cause: str, views: list[View]) -> str:
    problem, _, name = cause.partition(": ")
    known = {
        "no such table": [view.name for view in views],
        "no such column": [column for view in views for column in view.columns.split(", ")],
    }
    name = name.rpartition(".")[2]
    nearest = suggestion(name, (other for other in known.get(problem, ()) if other != name))
    reading = " Only one SELECT that reads the views is allowed." * any(words in cause for words in _REFUSALS)
    return f"{nearest}{reading} List the views and their columns with: code-kit sql"
