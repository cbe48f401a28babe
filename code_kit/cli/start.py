"""Starts a command. This is the one place where errors become messages and exit codes."""

import io
import os
import sys

from code_kit.cli.reporters.terminal import printable_lines
from code_kit.errors import UserError
from code_kit.index.git import status
lazy from code_kit.cli.app import run_command
lazy from code_kit.cli.invocation import Invocation
lazy from code_kit.cli.violations import list_violations

_BROKEN_PIPE = 141


def start_command(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = _run(arguments)
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        return _BROKEN_PIPE
    except UserError as error:
        print(printable_lines(str(error)), file=sys.stderr)
        return 2
    except Exception as error:
        if os.environ.get("CODE_KIT_DEBUG"):
            raise
        cause = printable_lines(f"{type(error).__name__}: {error}")
        print(f"code-kit failed, and nothing was judged: {cause}\nSet CODE_KIT_DEBUG=1 to see where.", file=sys.stderr)
        return 2
    finally:
        status.abandon()


def _run(arguments: list[str]) -> int:
    if arguments in (["baseline"], ["baseline", "--json"]):
        return list_violations(Invocation(None, "--json" in arguments, None))
    return run_command(arguments)
