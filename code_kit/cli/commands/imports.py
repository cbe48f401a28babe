import click

from code_kit.analyzer.resolution.resolver import UNKNOWN_ALIAS
from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, note_json, show_json
from code_kit.cli.reporters.findings import typed_hop_line
from code_kit.cli.reporters.terminal import show
from code_kit.cli.reporters.text import tell_problems
from code_kit.index.graph import where
from code_kit.index.queries.aliases import guess_aliases


@click.command("imports")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--unresolved", is_flag=True, help="Only the imports without a target, each with its reason.")
@common_options()
def command(invocation: Invocation, paths: tuple[str, ...], unresolved: bool) -> None:
    """List what files import, and where each import leads.

    PATHS are files, folders or selectors such as layer:ui. Without any, every file is listed.

    In --json, an import has `from`, `line`, `specifier`, `kind`, `typeOnly`, `loads`, `names`, and one of `to`,
    `package`, `builtin` and `unresolved`. Beside `to`, `also` lists any other files that it may stand for. An
    unresolved one has a `reason`, and `wouldBe` where it has a place.

    \b
    Example:
      code-kit imports src/domain/order.ts
      code-kit imports --unresolved
    """
    files = invocation.files(paths) if paths else where.ALL
    found, problems = invocation.ask(
        lambda graph: (
            graph.prepare_loads(graph.imports(files, where.UNRESOLVED if unresolved else where.AS_WRITTEN)),
            graph.settings_problems() + graph.problems(files),
        )
    )
    tell_problems(problems)
    computed = [note for note in problems if note.kind == "computed" and unresolved]
    unknown = [item for item in found if item.reason == UNKNOWN_ALIAS]
    fixes = guess_aliases(invocation.snapshot, unknown) if unknown else {}
    if invocation.as_json:
        items = [
            import_json(item) | ({"importAliases": dict([fixes[item]])} if fixes and item in fixes else {})
            for item in found
        ]
        show_json({"imports": items} | ({"computed": list(map(note_json, computed))} if unresolved else {}))
        return
    lines = []
    for item in found:
        lines.append(typed_hop_line(item))
        if fixes and item in fixes:
            lines.append('  Add to the config: "importAliases": {{"{}": "{}"}}'.format(*fixes[item]))
    show(lines + [note.located() for note in computed])
