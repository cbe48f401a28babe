"""Writes docs/cli.md from the commands' own help."""

from pathlib import Path

import click

from code_kit.cli.app import app

PAGE = Path(__file__).parent.parent / "docs/cli.md"
INTRODUCTION = """# Commands

This page is generated from `--help`. Paths in arguments are relative to the current folder, and paths in output to the
project's root. Colour is used only on a terminal, and `NO_COLOR` turns it off. [Exit codes](ci.md#exit-codes-and-json).

For shell completion, add one of these to the shell's start-up file:

```text
eval "$(_CODE_KIT_COMPLETE=bash_source code-kit)"
eval "$(_CODE_KIT_COMPLETE=zsh_source code-kit)"
_CODE_KIT_COMPLETE=fish_source code-kit | source
```
"""


def commands():
    root = click.Context(app, info_name="code-kit", terminal_width=100)
    for name in app.list_commands(root):
        command = app.get_command(root, name)
        yield name, command, click.Context(command, parent=root, info_name=name)


def reference():
    sections = (f"\n## {name}\n\n```text\n{command.get_help(context)}\n```\n" for name, command, context in commands())
    return INTRODUCTION + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
