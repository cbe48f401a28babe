from collections.abc import Callable, Iterator

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, show_json
from code_kit.cli.reporters.terminal import show, styled
from code_kit.errors import UserError
from code_kit.globs import GlobError, Globs
from code_kit.index.graph.graph import Import
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.queries.names import Origin, imported_names, imports_of_package, origins_of, orphans
from code_kit.index.queries.selectors import selection
from code_kit.paths import basename
from code_kit.wording import counted, shortened, suggestion

_SHORTLIST = 2000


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
    project, text = invocation.project, name or ""
    paths = [path[len(project.prefix) :] for path in invocation.snapshot.below(project.prefix)]
    matching = list(filter(_matcher(text), paths))

    def query(graph: IndexedGraph) -> tuple[list[str], list[Origin], list[Import]]:
        is_excluded = selection([graph], exclude, is_focus=False) or (lambda path: False)
        origins, users = ([], []) if only_orphans else (origins_of(graph, text), imports_of_package(graph, text))
        if text and not (matching or origins or users):
            known = [] if only_orphans else imported_names(graph)
            raise UserError(f"Nothing here is called {text}.{_nearest(invocation, text, known, paths)}")

        def kept(imports: list[Import]) -> list[Import]:
            return [found for found in imports if not is_excluded(found.source)]

        files = sorted(set(matching).intersection(orphans(graph))) if only_orphans else matching
        origins = [origin._replace(uses=uses) for origin in origins if (uses := kept(origin.uses))]
        return [path for path in files if not is_excluded(path)], origins, kept(users)

    files, origins, users = invocation.with_graph(query)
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
                f"{use.source}:{use.line}  {use.specifier}{'  [re-export]' * (use.kind == 'export')}" for use in uses
            ]
            show(_section(f"{title}, and is imported {counted(len(uses), 'time')}:", lines, limit))
        by_name_first = sorted(files, key=lambda path: text.lower() not in basename(path).lower())
        show(_section(f"{counted(len(files), 'path matches', 'paths match')}:", by_name_first, limit))


def _matcher(text: str) -> Callable[[str], bool]:
    if not any(mark in text for mark in "*?{"):
        part = text.lower().removeprefix("./")
        return lambda path: part in path.lower()
    try:
        return Globs([text if "/" in text else "**/" + text])
    except GlobError as error:
        raise UserError(f"That glob {error}.") from None


def _section(title: str, lines: list[str], limit: int) -> Iterator[str]:
    if lines:
        yield styled(title, "bold")
        yield from ("  " + line for line in shortened(lines, limit, "listed with a higher --limit"))


def _nearest(invocation: Invocation, text: str, names: list[str], paths: list[str]) -> str:
    known = sorted({basename(path).partition(".")[0] for path in paths}) + names
    # Comparing letter by letter is too slow for every name of a large repository.
    letters = set(text.lower())
    known.sort(key=lambda name: len(letters.symmetric_difference(name.lower())) + abs(len(name) - len(text)))
    by_path = invocation.nearest_path(text) if "/" in text and not text.startswith("@") else ""
    return by_path or suggestion(text, known[:_SHORTLIST])
