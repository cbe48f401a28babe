import click

from code_kit.analyzer.resolution.resolver import UNKNOWN_ALIAS
from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, note_json, show_json
from code_kit.cli.reporters.findings import hop_line
from code_kit.cli.reporters.terminal import show
from code_kit.index.graph.graph import Import, batches, marks
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.notes import Note
from code_kit.rules.checks.tree import problems_in


@click.command("imports")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--unresolved", is_flag=True, help="Only the imports without a target, each with its reason.")
@common_options()
def command(invocation: Invocation, paths: tuple[str, ...], unresolved: bool) -> None:
    """List what files import, and where each import leads.

    PATHS are files or folders. Without any, every file is listed.

    \b
    Example:
      code-kit imports src/domain/order.ts
      code-kit imports --unresolved
    """
    files = sorted({file for path in paths for file in invocation.files_at(path)}) if paths else None
    condition = "reason IS NOT NULL" if unresolved else "1"

    def query(graph: IndexedGraph) -> tuple[list[Import], list[Note]]:
        computed = [note for note in problems_in(graph, files) if note.kind == "computed"] if unresolved else []
        if files is None:
            return graph.imports(condition), computed
        found = [
            item
            for batch in batches(files)
            for item in graph.imports(f"source IN ({marks(batch)}) AND {condition}", batch)
        ]
        return found, computed

    found, computed = invocation.with_graph(query, only=files)
    fixes = {}
    if unknown := [item for item in found if item.reason == UNKNOWN_ALIAS]:
        from code_kit.index.queries.aliases import guess_aliases

        fixes = guess_aliases(invocation.snapshot, unknown)
    if invocation.as_json:
        items = [
            import_json(item) | ({"importAliases": dict([fixes[item]])} if fixes and item in fixes else {})
            for item in found
        ]
        show_json({"imports": items} | ({"computed": list(map(note_json, computed))} if unresolved else {}))
        return
    lines = []
    for item in found:
        lines.append(hop_line(item) + "  [type]" * item.type_only)
        if fixes and item in fixes:
            lines.append('  Add to the config: "importAliases": {{"{}": "{}"}}'.format(*fixes[item]))
    show(lines + [note.located() for note in computed])
