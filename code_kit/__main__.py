"""The `code-kit` program. It imports as little as it can before it knows what was asked."""

import gc
import os
import sys

lazy from code_kit.cli.hook_entry import run_hook
lazy from code_kit.cli.start import start_command
lazy from code_kit.index.git.status import prefetch
lazy from code_kit.index.project import locate

# These start by listing the working tree, which git can do while Python imports the rest.
_LISTING_COMMANDS = (
    "baseline",
    "verify",
    "graph",
    "imports",
    "index",
    "trace",
    "why",
    "affected",
    "cycles",
    "find",
    "sql",
    "fix",
    "move",
)


def main() -> None:
    gc.disable()  # A run is short, and makes many objects but few cycles.
    arguments = sys.argv[1:]
    try:
        if arguments[:1] == ["hook"] and "--help" not in arguments:
            _leave(run_hook(arguments[1:]))
        if (
            arguments
            and arguments[0] in _LISTING_COMMANDS
            and not {"--help", "--at", "--staged"}.intersection(arguments)
        ):
            prefetch(locate())
        _leave(start_command(arguments))
    except KeyboardInterrupt:
        _leave(130)
    except OSError as error:
        print(f"code-kit: {error}", file=sys.stderr)
        _leave(2)


def _leave(code: int) -> None:
    """Skips the interpreter's clean-up, which frees every object one by one. Child processes end with their pipes."""
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105
            stream.flush()
        except OSError, ValueError, AttributeError:
            pass
    os._exit(code)


if __name__ == "__main__":
    main()
