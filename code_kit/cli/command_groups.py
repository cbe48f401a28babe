"""The commands as `code-kit --help` lists them: by task, and in the order in which they are needed."""

import sys
from collections.abc import Iterator

import click

GROUPS = {
    "Check": ("baseline", "verify", "precheck"),
    "Explore": ("graph", "why", "affected", "cycles", "find", "imports", "trace", "sql"),
    "Change": ("fix", "move"),
    "Set up": ("init", "check", "diff", "install", "doctor", "index", "hook", "lsp"),
    "Teams": ("next", "status", "who", "unowned", "adapters"),
}


def summaries(app: click.Group, context: click.Context, group: str) -> Iterator[tuple[str, str]]:
    """Each command of the group, with the whole first sentence of its help."""
    for name in GROUPS[group]:
        if command := app.get_command(context, name):
            yield name, command.get_short_help_str(limit=sys.maxsize)
