import sys

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import note_json, report_json, show_json, violation_json
from code_kit.cli.reporters.findings import violation_lines
from code_kit.cli.reporters.terminal import notice, show, styled
from code_kit.cli.reporters.text import report_lines, tell_problems, totals, unchecked_line
from code_kit.errors import UserError
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.snapshots.commits import staged_tree
from code_kit.rules.checks.gate import Verdict, verify
from code_kit.rules.checks.subject import subject_of
lazy from code_kit.cli.reporters.ci import annotations, sarif, write_job_summary
lazy from code_kit.rules.team.gate import with_team_rules

_ALONE = "There is no remote and no default branch to compare with, so the tree was judged against its baseline alone."


@click.command("verify")
@click.argument("files", nargs=-1, type=click.Path(exists=True))
@click.option(
    "--base", metavar="REF", help="The branch to compare with. [default: origin/main, else the default branch]"
)
@click.option(
    "--branch", metavar="NAME", help="The branch's name, which gives its lane. [default: the one checked out]"
)
@click.option("--no-checks", is_flag=True, help="Do not run the commands under `checks` in the config.")
@click.option("--staged", is_flag=True, help="Judge what is about to be committed.")
@click.option("--allow-loosening", is_flag=True, help="Accept what only this branch's own rule changes allow.")
@click.option("--format", "output", type=click.Choice(["text", "json", "sarif", "github"]), default="text")
@common_options()
def command(
    invocation: Invocation,
    files: tuple[str, ...],
    base: str | None,
    branch: str | None,
    no_checks: bool,
    staged: bool,
    allow_loosening: bool,
    output: str,
) -> int:
    """Fail if the tree breaks a rule, or a branch weakens the baseline or the rules.

    FILES are accepted because lint-staged appends them. The whole tree is judged all the same.

    Without --base, the base is the first of origin/main, main, a remote's default branch, master, init.defaultBranch,
    the branch on which history began, trunk and develop. A missing base or merge base is exit code 2. Only a full
    repository with no remote and no such branch is judged against its baseline alone. A project that the branch moves
    to another folder is compared with its old place.

    With a detached HEAD, the branch's name comes from GITHUB_HEAD_REF or GitLab's variables. The config's `checks`
    run in the working tree, also with --staged. With --at, check that commit out or pass --no-checks.

    SARIF is version 2.1.0, with fingerprints that do not depend on line numbers. Its paths and those of GitHub's
    annotations start at the top of the repository.

    \b
    Example:
      code-kit verify --base origin/main --format github
      code-kit verify --staged
    """
    if staged and invocation.at:
        raise UserError("--staged and --at each choose what to judge. Give one of them.")
    tree = staged_tree(invocation.project) if staged else invocation.snapshot
    subject = subject_of(tree, base, invocation.config if invocation.config_path else None)
    output = "json" if invocation.as_json else output
    verdict = invocation.workspace.ask(verify, subject, allow_loosening=allow_loosening, is_abridged=output != "json")
    base_tree = subject.base
    configs = [(tree, subject.config)]
    if base_tree and subject.base_config and not allow_loosening:
        configs.insert(0, (base_tree, subject.base_config))
    if led := [(snapshot, config) for snapshot, config in configs if config.has_lead]:
        verdict = with_team_rules(
            verdict, led, base_tree, tree, named=branch, at=invocation.at, staged=staged, checks=not no_checks
        )
    for line in verdict.notices if base_tree else [*verdict.notices, _ALONE]:
        notice(line)
    tell_problems(verdict.report.unchecked.problems)
    _report(verdict, output, tree, base_tree.commit if base_tree else None)
    return int(not verdict.passes)


def _report(verdict: Verdict, output: str, tree: Snapshot, base_commit: str | None) -> None:
    report = verdict.report
    compared = f" against {base_commit[:10]}" if base_commit else ""
    outcome = styled(f"Passed{compared}.", "green") if verdict.passes else styled(f"Failed{compared}.", "red")
    widened = [f"Widened: {sentence}" for sentence in verdict.widened]
    summary = [*widened, totals(report), unchecked_line(report.unchecked), outcome]
    if output == "json":
        document = report_json(report)
        document["violations"] += (violation_json(violation) | {"loosened": True} for violation in verdict.loosened)
        show_json(
            document
            | {"failures": list(map(note_json, verdict.failures)), "base": base_commit, "passed": verdict.passes}
            | {"widened": verdict.widened, "notices": verdict.notices}
        )
    elif output == "text":
        failures = [styled(line, "red") for note in verdict.failures for line in note.located().split("\n")]
        show([*report_lines(report, with_baselined=False), *violation_lines(verdict.loosened), *failures, *summary])
    else:
        if output == "sarif":
            show_json(sarif(verdict, tree))
        else:
            sys.stdout.writelines(line + "\n" for line in annotations(verdict, tree.project))
            write_job_summary(verdict, tree.project, summary)
            show([*report_lines(report._replace(violations=[])), *summary])
