import os
import sys

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json, violation_json
from code_kit.cli.reporters.findings import violation_lines
from code_kit.cli.reporters.terminal import notice, show
from code_kit.errors import UserError
from code_kit.files import MAX_FILE_BYTES, read_existing
from code_kit.index.project import locate
from code_kit.rules.checks.edit import Precheck, precheck
from code_kit.rules.checks.proposal import Change, may_add_imports


@click.command("precheck")
@click.argument("path", type=click.Path(dir_okay=False))
@common_options(at=False)
def command(invocation: Invocation, path: str) -> int:
    """Judge the content on stdin as if it were written to PATH. Nothing is written.

    Only the violations that the write would add are listed. Exits with 1 if any of them blocks.

    \b
    Example:
      echo "import '../db/client'" | code-kit precheck src/domain/order.ts
    """
    path = os.path.realpath(path)
    project = invocation.project = locate(os.path.dirname(path))
    config = invocation.required_config()
    content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise UserError(f"The content is larger than {MAX_FILE_BYTES >> 20} MB, so it was not checked. Split the file.")
    changes = {project.relative(path): Change(read_existing(path), content)}
    violations, notices = (
        invocation.workspace.ask(precheck, config, changes) if may_add_imports(config, changes) else Precheck([], [])
    )
    for line in notices:
        notice(line)
    if invocation.as_json:
        show_json({"violations": list(map(violation_json, violations))})
    else:
        show(violation_lines(violations))
    return int(any(violation.blocks for violation in violations))
