"""Writes docs/cli.md from the commands' own help."""

from pathlib import Path

import click

from code_kit.cli.app import app
from code_kit.cli.command_groups import GROUPS, summaries

PAGE = Path(__file__).parent.parent / "docs/cli.md"
INTRODUCTION = """# Commands

For a command's options, examples and fine print, run:

```sh
code-kit verify --help
```

`code-kit --help` also explains paths, colour and shell completion. All commands share the
[exit codes](ci.md#exit-codes-and-json).
"""


def commands():
    root = click.Context(app, info_name="code-kit")
    for name in app.list_commands(root):
        command = app.get_command(root, name)
        yield name, command, click.Context(command, parent=root, info_name=name)


def table(group):
    rows = (f"|`{name}`|{summary}|\n" for name, summary in summaries(app, click.Context(app), group))
    return f"\n## {group}\n\n|Command|Task|\n|---|---|\n{''.join(rows)}"


def reference():
    return INTRODUCTION + "".join(map(table, GROUPS))


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
