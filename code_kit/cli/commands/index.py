import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show
from code_kit.wording import counted


@click.command("index")
@click.option("--rebuild", is_flag=True, help="Parse every file again.")
@common_options()
def command(invocation: Invocation, rebuild: bool) -> None:
    """Bring the index up to date, and say how much that took.

    Every command refreshes what it needs, so this is only for warming the index up.

    \b
    Example:
      code-kit index --json
    """
    parse_cache = invocation.workspace.parse_cache
    parse_cache.trusted = not rebuild
    counts = invocation.ask_all_files(
        lambda graph: {
            "files": graph.count_sources()[0],
            "parsed": parse_cache.parsed,
            "imports": graph.count_imports(),
        }
    )
    if invocation.as_json:
        show_json(counts)
    else:
        files, imports = counted(counts["files"], "file"), counted(counts["imports"], "import")
        show([f"{files} with {imports}; parsed {counts['parsed']:,}."])
