import click

from code_kit.cli.hook_entry import run_hook
from code_kit.cli.hosts import NAMES


@click.command("hook")
@click.option("--host", type=click.Choice(NAMES), help="The coding agent, where its payload does not tell.")
@click.option("--user", is_flag=True, help="The call is from personal settings, so the project's may repeat it.")
def command(host: str | None, user: bool) -> int:
    """Answer a coding agent's hook. The payload is read from stdin.

    `code-kit install` sets this up. It always exits with 0, and answers in the host's JSON.

    The host is told from the payload, then from --host, and is Claude Code by default. The payload wins because
    Cursor and Copilot CLI also run the hooks in Claude Code's settings. Other exit codes would block on some hosts.

    With no objection the hook is silent. Only Cursor gets `allow`, because it blocks on output that it cannot read;
    elsewhere that would skip the person's own permission prompt. An agent that gets a notice is asked to pass it on.
    At a stop it hears only a refusal, so in such hosts a stop that could not be checked is blocked once.

    A file's project is found from its own path, after symbolic links, so worktrees work. If the agent's shell is in
    no project, the one in CLAUDE_PROJECT_DIR is checked, and one below it once the agent has worked there. In Cursor,
    every root of the workspace is checked, and a stop that the person asked for is not blocked.

    A stop is compared with the start of the subagent, or else of the session. Where none was recorded, as in a new
    worktree, the start is HEAD as it was after the agent's first tool there.

    \b
    Example:
      code-kit hook --host claude < payload.json
    """
    # `code-kit hook` is dispatched before click is imported, so this command mostly serves its help.
    return run_hook(["--host", host or "", *(["--user"] if user else [])])
