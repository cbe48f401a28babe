import click

from code_kit.cli.doctor.diagnosis import OK, PROBLEM, WARNING, diagnose
from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show, styled
from code_kit.wording import counted

_COLOURS = {OK: "green", WARNING: "yellow", PROBLEM: "red"}


@click.command("doctor")
@common_options(at=False)
def command(invocation: Invocation) -> int:
    """Check the config, the baseline, the index and the installed hooks.

    A sample payload goes through each of code-kit's own hook commands. Nothing is written in the working tree.
    Exits with 1 if there is a problem.

    The payload is a write of an import that your rules forbid, or else one in a temporary sample project. The other
    events always go to that project, so your `checks` and `postEdit` commands do not run. The project's own copy of
    code-kit is tried only if it is the one running, as with `npx code-kit doctor`.

    --json gives `passed`, and `checks` with a `subject`, `status` and `message` each.

    \b
    Example:
      code-kit doctor
    """
    results = list(diagnose(invocation))
    problems, warnings = (sum(result.status == status for result in results) for status in (PROBLEM, WARNING))
    if invocation.as_json:
        show_json({"checks": [result._asdict() for result in results], "passed": not problems})
    else:
        lines = [
            styled(line, _COLOURS[result.status])
            for result in results
            for line in f"{result.status:<9}{result.subject:<10}{result.message}".split("\n")
        ]
        show([*lines, f"{counted(problems, 'problem')}, {counted(warnings, 'warning')}."])
    return int(bool(problems))
