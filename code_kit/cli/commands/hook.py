import click

from code_kit.cli.hooks.entry import run_hook
from code_kit.cli.hooks.hosts import HOSTS


@click.command("hook")
@click.option("--host", type=click.Choice(list(HOSTS)), help="The coding agent, where its payload does not tell.")
def command(host: str | None) -> int:
    """Answer a coding agent's hook. The payload is read from stdin.

    `code-kit install` sets this up. It always exits with 0, and answers in the host's JSON.

    \b
    Example:
      code-kit hook --host claude < payload.json
    """
    # `code-kit hook` is dispatched before click is imported, so this command mostly serves its help.
    return run_hook(["--host", host] if host else [])
