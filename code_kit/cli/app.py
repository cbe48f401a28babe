"""The command group."""

import os
from importlib import import_module
from importlib.machinery import PathFinder
lazy from pkgutil import iter_modules

import click

from code_kit import __version__
from code_kit.cli import commands
from code_kit.cli.command_groups import GROUPS, summaries
from code_kit.wording import suggestion

_FINE_PRINT = """\
Paths in arguments are relative to the current folder, and paths in output to the project's root. Colour is used only
on a terminal, and NO_COLOR turns it off.

\b
For completion, add your shell's line to its start-up file:
  eval "$(_CODE_KIT_COMPLETE=bash_source code-kit)"
  eval "$(_CODE_KIT_COMPLETE=zsh_source code-kit)"
  _CODE_KIT_COMPLETE=fish_source code-kit | source
"""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"{commands.__name__}.{cmd_name.lower()}"
        is_known = cmd_name.isalpha() and PathFinder.find_spec(module, commands.__path__)
        return import_module(module).command if is_known else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for group in GROUPS:
            with formatter.section(group):
                formatter.write_dl(list(summaries(self, ctx, group)))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and not args[0].startswith("-") and not self.get_command(ctx, args[0]):
            ctx.fail(f"No such command {args[0]!r}.{suggestion(args[0], self.list_commands(ctx))}")
        return super().resolve_command(ctx, args)


@click.group(
    cls=_LazyGroup,
    name="code-kit",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=_FINE_PRINT,
)
@click.version_option(__version__, prog_name="code-kit", message="%(prog)s %(version)s")
def app() -> None:
    """Check and explore the imports of a JavaScript or TypeScript repository.

    To check your code, run `code-kit baseline`, or `code-kit verify` in CI. `code-kit check` checks only the config.

    \b
    Example:
      code-kit init        # draft rules from the code
      code-kit baseline    # list the imports that break them
    """


def run_command(arguments: list[str]) -> int:
    if os.environ.get("_CODE_KIT_COMPLETE"):
        app.main(arguments, "code-kit")
    try:
        with app.make_context("code-kit", arguments) as context:
            return int(app.invoke(context) or 0)
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        return 130
