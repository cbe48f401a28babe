from collections.abc import Iterator

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, show_json
from code_kit.cli.reporters.terminal import show, styled
from code_kit.errors import UserError
from code_kit.index.queries.names import find
from code_kit.paths import basename
from code_kit.wording import counted, shortened


@click.command("find")
@click.argument("name", required=False)
@click.option("--orphans", "only_orphans", is_flag=True, help="List the source files that nothing imports.")
@click.option("--exclude", multiple=True, metavar="WHAT", help="Leave out this path, layer, package or glob.")
@click.option(
    "--limit", type=click.IntRange(min=1), default=20, metavar="N", help="Lines in each list of text.  [default: 20]"
)
@common_options()
def command(invocation: Invocation, name: str | None, only_orphans: bool, exclude: tuple[str, ...], limit: int) -> None:
    """Find files by their path, and where an imported name comes from and who uses it.

    NAME is part of a path in any case, a glob, or exactly an imported name or package. With --orphans it is optional,
    and narrows the list by path.

    \b
    Example:
      code-kit find useCart
      code-kit find --orphans src/ --exclude '**/*.test.ts'
    """
    if not name and not only_orphans:
        raise UserError("Say what to find: code-kit find NAME, or code-kit find --orphans")
    text = name or ""
    files, origins, users = invocation.ask_all_files(
        lambda graph: find(graph, text, exclude, only_orphans=only_orphans, with_loads=invocation.as_json)
    )
    if only_orphans:
        show_json({"orphans": files}) if invocation.as_json else show(files)
    elif invocation.as_json:
        names = [
            {"name": text, "file": origin.path, "package": origin.package, "uses": list(map(import_json, origin.uses))}
            for origin in origins
        ]
        show_json({"files": files, "names": names, "packageUses": list(map(import_json, users))})
    else:
        sections = [
            (f"{text} comes from {origin.path or origin.package or 'nowhere that is known'}", origin.uses)
            for origin in origins
        ]
        for title, uses in [*sections, (f"{text} is a package", users)]:
            lines = [
                f"{use.source}:{use.line}  {use.specifier}{'  [re-export]' if use.kind == 'export' else ''}"
                for use in uses
            ]
            show(_section(f"{title}, and is imported {counted(len(uses), 'time')}:", lines, limit))
        by_name_first = sorted(files, key=lambda path: text.lower() not in basename(path).lower())
        show(_section(f"{counted(len(files), 'path matches', 'paths match')}:", by_name_first, limit))


def _section(title: str, lines: list[str], limit: int) -> Iterator[str]:
    if lines:
        yield styled(title, "bold")
        yield from ("  " + line for line in shortened(lines, limit, "listed with a higher --limit"))
