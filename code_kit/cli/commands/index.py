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
    counts = invocation.with_graph(
        lambda graph: {
            "files": graph.column("SELECT count(*) FROM files")[0],
            "parsed": graph.blobs.parsed,
            "imports": graph.column("SELECT count(*) FROM imports")[0],
        },
        rebuild=rebuild,
    )
    if invocation.as_json:
        show_json(counts)
    else:
        files, imports = counted(counts["files"], "file"), counted(counts["imports"], "import")
        show([f"{files} with {imports}; parsed {counts['parsed']:,}."])
