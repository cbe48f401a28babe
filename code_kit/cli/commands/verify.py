import contextlib
import sys

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import note_json, report_json, show_json, violation_json
from code_kit.cli.reporters.findings import violation_lines
from code_kit.cli.reporters.terminal import notice, show, styled
from code_kit.cli.reporters.text import report_lines, tell_problems, totals, unchecked_line
from code_kit.errors import UserError
from code_kit.index.git.branches import merge_base
from code_kit.index.project import CONFIG_PATH, Project
from code_kit.index.snapshots.commits import commit_tree, staged_tree
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.checks.gate import Verdict, baseline_in, config_in, governed_at, verify
from code_kit.rules.config.loading import ConfigError
from code_kit.rules.config.model import NO_RULES, Config

_ALONE = "There is no remote and no main branch to compare with, so the tree was judged against its baseline alone."


@click.command("verify")
@click.option(
    "--base", metavar="REF", help="The branch to compare with. [default: origin/main, main, or the remote's default]"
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
    base: str | None,
    branch: str | None,
    no_checks: bool,
    staged: bool,
    allow_loosening: bool,
    output: str,
) -> int:
    """Fail if the tree breaks a rule, or a branch weakens the baseline or the rules.

    \b
    Example:
      code-kit verify --base origin/main --format github
      code-kit verify --staged
    """
    if staged and invocation.at:
        raise UserError("--staged and --at each choose what to judge. Give one of them.")
    tip = invocation.snapshot.commit if invocation.at else None
    base_commit = merge_base(invocation.project, base, tip)
    base_tree = commit_tree(invocation.project, base_commit) if base_commit else None
    if base_tree:
        invocation.project = base_tree.project = governed_at(base_tree, invocation.project.relative("."))
    project = invocation.project
    tree = staged_tree(project) if staged else invocation.snapshot
    tree.project = project
    is_on_disk = not staged and not invocation.at
    config = invocation.config if is_on_disk or invocation.config_path else config_in(tree) or NO_RULES
    if config is NO_RULES and not (base_tree and base_tree.content(CONFIG_PATH) is not None):
        config = invocation.required_config()
    baseline = (load_baseline(project) or NO_BASELINE) if is_on_disk else baseline_in(tree)
    verdict = invocation.with_index(
        lambda index: verify(index, tree, config, baseline, base_tree, allow_loosening=allow_loosening)
    )
    if led := _led_configs(None if allow_loosening else base_tree, tree, config):
        from code_kit.rules.team.gate import with_team_rules

        verdict = with_team_rules(
            verdict, led, base_tree, tree, named=branch, at=invocation.at, staged=staged, checks=not no_checks
        )
    for line in verdict.notices + [_ALONE] * (base_tree is None):
        notice(line)
    tell_problems(verdict.report.unchecked.problems)
    _report(verdict, "json" if invocation.as_json else output, project, base_commit)
    return int(not verdict.passes)


def _led_configs(base: Listing | None, tree: Listing, config: Config) -> list[tuple[Listing, Config]]:
    configs = [(tree, config)]
    with contextlib.suppress(ConfigError):  # The verdict already says that the base's is not valid.
        configs[:0] = [(base, config_in(base) or NO_RULES)] if base else []
    return [(snapshot, found) for snapshot, found in configs if found.has_lead]


def _report(verdict: Verdict, output: str, project: Project, base_commit: str | None) -> None:
    report = verdict.report
    compared = f" against {base_commit[:10]}" if base_commit else ""
    outcome = styled(f"Passed{compared}.", "green") if verdict.passes else styled(f"Failed{compared}.", "red")
    summary = [totals(report), unchecked_line(report.unchecked), outcome]
    if output == "json":
        document = report_json(report)
        document["violations"] += (violation_json(violation) | {"loosened": True} for violation in verdict.loosened)
        show_json(
            document
            | {"failures": list(map(note_json, verdict.failures)), "base": base_commit, "passed": verdict.passes}
        )
    elif output == "text":
        failures = [styled(line, "red") for note in verdict.failures for line in note.located().split("\n")]
        show([*report_lines(report, with_baselined=False), *violation_lines(verdict.loosened), *failures, *summary])
    else:
        from code_kit.cli.reporters.ci import annotations, sarif

        if output == "sarif":
            show_json(sarif(verdict, project))
        else:
            sys.stdout.writelines(line + "\n" for line in annotations(verdict, project))
            show([*report_lines(report._replace(violations=[])), *summary])
