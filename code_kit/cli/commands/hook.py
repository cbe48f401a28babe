import click

from code_kit.cli.hook_entry import run_hook
from code_kit.cli.hosts import NAMES


@click.command("hook")
@click.option("--host", type=click.Choice(NAMES), help="The coding agent, where its payload does not tell.")
@click.option("--user", is_flag=True, help="The call is from personal settings, so the project's may repeat it.")
def command(host: str | None, user: bool) -> int:
    """Answer a coding agent's hook. The payload is read from stdin.

    `code-kit install` sets this up. It always exits with 0, and answers in the host's JSON.

    \b
    Example:
      code-kit hook --host claude < payload.json
    """
    # `code-kit hook` is dispatched before click is imported, so this command mostly serves its help.
    return run_hook(["--host", host or "", *(["--user"] if user else [])])
