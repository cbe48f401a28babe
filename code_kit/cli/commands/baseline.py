import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import report_json, show_json, unchecked_json
from code_kit.cli.reporters.terminal import notice, show
from code_kit.cli.reporters.text import report_lines, tell_problems, totals, unchecked_line
from code_kit.errors import UserError
from code_kit.index.graph.graph import Graph
from code_kit.index.project import BASELINE_PATH
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.checks.tree import Report, report_on, with_advice
from code_kit.wording import counted

_ONLY_SHRINKS = "The baseline only shrinks, so nothing new was recorded. After tightening a rule, add --adopt."
_NOT_ADOPTED = "The merge base does not have the new violations, so they were not recorded. Fix these imports."


@click.command("baseline")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--summary", is_flag=True, help="Count the violations by rule and by pair, instead of listing them.")
@click.option("--write", is_flag=True, help="Record the violations. After the first time, only drop the fixed ones.")
@click.option("--adopt", is_flag=True, help="With --write: also record what today's rules find on the merge base.")
@click.option("--base", metavar="REF", help="With --adopt: the branch that this one started from.")
@common_options()
def command(
    invocation: Invocation, paths: tuple[str, ...], summary: bool, write: bool, adopt: bool, base: str | None
) -> int:
    """List the imports that break the rules, or record them as known.

    PATHS are selectors, folders or files: only their imports are listed.
    Listing always exits with 0. The gate for CI is `code-kit verify`.

    \b
    Example:
      code-kit baseline
      code-kit baseline src/ui --summary
      code-kit baseline --write
    """
    if (adopt and not write) or (base and not adopt):
        raise UserError("--base goes with --adopt, and --adopt with --write: code-kit baseline --write --adopt")
    if write and invocation.at:
        raise UserError("--write records the working tree, so it does not go with --at.")
    if write and (paths or summary):
        raise UserError("--write records the whole tree, so it does not go with paths or --summary.")
    config = invocation.required_config()
    baseline = load_baseline(invocation.project)
    outcome = []
    if write:
        from code_kit.rules.checks.recording import rewrite_baseline

        count, report = invocation.workspace.ask(
            rewrite_baseline, invocation.snapshot, config, baseline, adopt=adopt, base=base
        )
        outcome = [f"{BASELINE_PATH} lists {counted(count, 'violation')}; dropped {len(report.stale):,} as fixed."]
    else:

        def listing(graph: Graph) -> Report:
            found = _within(report_on(graph, config, baseline or NO_BASELINE), graph, paths)
            return found if summary else with_advice(found, invocation.workspace, graph, config)

        report = invocation.ask(listing)
    is_refused = write and any(violation.blocks for violation in report.violations)
    if is_refused:
        outcome.append(_NOT_ADOPTED if adopt else _ONLY_SHRINKS)
    tell_problems(report.unchecked.problems)
    if summary:
        _show_summary(invocation, report)
    elif invocation.as_json:
        show_json(report_json(report))
        for line in outcome:
            notice(line)
    else:
        shown = report._replace(stale=[]) if write else report
        show(
            [*report_lines(shown, with_baselined=not write), totals(report), *outcome, unchecked_line(report.unchecked)]
        )
    return int(is_refused)


def _within(report: Report, graph: Graph, paths: tuple[str, ...]) -> Report:
    if not paths:
        return report
    from code_kit.rules.checks.summary import report_within  # A plain run is spared these imports.

    return report_within(report, graph, paths)


def _show_summary(invocation: Invocation, report: Report) -> None:
    from code_kit.cli.reporters.summary import summary_json, summary_lines
    from code_kit.rules.checks.summary import count_by_rule

    counts = count_by_rule(report.violations, invocation.config)
    if invocation.as_json:
        show_json(summary_json(counts) | {"unchecked": unchecked_json(report.unchecked)})
    else:
        show([*summary_lines(counts), totals(report), unchecked_line(report.unchecked)])
