"""Lists the violations of a tree. A plain `code-kit baseline` comes here without click, a quarter of its start-up."""

from functools import partial

from code_kit.cli.invocation import Invocation
from code_kit.cli.reporters.as_json import report_json, show_json, unchecked_json
from code_kit.cli.reporters.terminal import show
from code_kit.cli.reporters.text import report_lines, tell_problems, totals, unchecked_line
from code_kit.index.graph.graph import Graph
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.checks.tree import Report, report_on, with_advice
lazy from code_kit.cli.reporters.summary import summary_json, summary_lines
lazy from code_kit.rules.checks.summary import count_by_rule, report_within

FOR_MOST_RULES = (
    "code_kit.rules.kinds.tangles",
    "code_kit.rules.kinds.forbid.imports",
    "code_kit.rules.kinds.unmatched",
    "code_kit.rules.rewriting.advice",
    "regress",
)


def list_violations(invocation: Invocation, paths: tuple[str, ...] = (), *, summary: bool = False) -> int:
    config, baseline = invocation.required_config(), load_baseline(invocation.project) or NO_BASELINE
    invocation.workspace.meanwhile += [lambda: config.kinds, *(partial(__import__, name) for name in FOR_MOST_RULES)]

    def listing(graph: Graph) -> Report:
        is_folded = not (paths or summary or invocation.as_json)
        found = _within(report_on(graph, config, baseline, is_abridged=is_folded), graph, paths)
        return found if summary else with_advice(found, invocation.workspace, graph, config)

    report = invocation.ask(listing)
    tell_problems(report.unchecked.problems)
    if summary:
        _show_summary(invocation, report)
    elif invocation.as_json:
        show_json(report_json(report))
    else:
        show([*report_lines(report, with_baselined=True), totals(report), unchecked_line(report.unchecked)])
    return 0


def _within(report: Report, graph: Graph, paths: tuple[str, ...]) -> Report:
    if not paths:
        return report
    return report_within(report, graph, paths)


def _show_summary(invocation: Invocation, report: Report) -> None:
    counts = count_by_rule(report.violations, invocation.config)
    if invocation.as_json:
        show_json(summary_json(counts) | {"unchecked": unchecked_json(report.unchecked)})
    else:
        show([*summary_lines(counts), totals(report), unchecked_line(report.unchecked)])
