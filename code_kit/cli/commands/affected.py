import os
import sys

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import notice, show
from code_kit.cli.reporters.text import tell_problems
from code_kit.errors import UserError
from code_kit.index.project import as_bytes
from code_kit.index.queries.affected import find_affected
from code_kit.index.queries.implied import Assumption
from code_kit.index.queries.selectors import parse_selector
from code_kit.wording import counted, shortened

_MAX_NOTICES = 10


@click.command("affected")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--since", metavar="REF", help="Take what differs from the merge base with REF as changed.")
@click.option("--packages", is_flag=True, help="Print the names of the affected packages instead of the files.")
@click.option(
    "--filter",
    "patterns",
    multiple=True,
    metavar="WHAT",
    help="Only the files that this glob or selector takes. May be repeated.",
)
@click.option("--relative", is_flag=True, help="Print paths from the current folder instead of the root.")
@click.option("-0", "--null", is_flag=True, help="End each name with a NUL instead of a newline, for xargs -0.")
@common_options()
def command(
    invocation: Invocation,
    paths: tuple[str, ...],
    since: str | None,
    packages: bool,
    patterns: tuple[str, ...],
    relative: bool,
    null: bool,
) -> None:
    """List the files that a change can affect: the changed ones, and all that import them at any remove.

    PATHS are the changed files or folders, and may be deleted ones. Without PATHS or --since, the change is what is
    not committed yet.

    \b
    Example:
      code-kit affected src/domain/order.ts
      code-kit affected --since origin/main --packages
      code-kit affected --since origin/main --filter '**/*.test.ts' -0 | xargs -0 -r npx vitest run
    """
    if invocation.as_json and (null or relative):
        raise UserError("-0 and --relative shape the plain list, so they do not go with --json.")
    if invocation.at and not paths and since is None:
        raise UserError("With --at, say what changed: name some paths, or pass --since REF.")
    wanted = list(map(parse_selector, patterns))
    found, problems = invocation.ask(
        lambda graph: (
            find_affected(
                invocation.workspace, graph, paths, since, wanted, with_packages=packages or invocation.as_json
            ),
            graph.all_problems(),
        )
    )
    files, deleted, holders, filter_matches, assumptions, unfollowed = found
    if not filter_matches:
        notice("--filter matches no file of the project. A glob starts at the root, like **/*.test.ts.")
    tell_problems(problems)
    for line in shortened(list(map(_told, assumptions)), _MAX_NOTICES):
        notice(line)
    if unfollowed:
        notice(
            f"Not followed: {counted(unfollowed, 'import')} with an unknown target. See: code-kit imports --unresolved"
        )
    names = list(dict.fromkeys(package.name for package in holders))
    if invocation.as_json:
        result: dict[str, object] = {"files": files, "packages": names, "deleted": deleted}
        if assumptions:
            result["assumed"] = [
                {"path": path, "reason": reason, "folder": folder, "onlyTests": only_tests}
                for path, reason, folder, only_tests in assumptions
            ]
        show_json(result)
        return
    if relative:
        files = [os.path.relpath(os.path.join(invocation.project.root, path)) for path in files]
    # The program that gets these would take a name that starts with a dash for an option.
    lines = [f"./{name}" if name.startswith("-") else name for name in (names if packages else files)]
    if null:
        sys.stdout.buffer.write(b"".join(as_bytes(line) + b"\0" for line in lines))
    else:
        show(lines)


def _told(assumption: Assumption) -> str:
    package = "the root package" if assumption.folder == "." else f"the package in {assumption.folder}"
    share = "every test of" if assumption.only_tests else "all of"
    return f"{assumption.path} affects {share} {package}, because {assumption.reason}."
