"""A report on some files only, and its violations counted by rule and by pair."""

from collections import Counter
from typing import NamedTuple

from code_kit.index.graph.graph import Graph
from code_kit.index.queries.arguments import select
from code_kit.index.queries.groups import ROOT
from code_kit.paths import parent
from code_kit.rules.checks.tree import Report
from code_kit.rules.config.model import Config
from code_kit.rules.violation import Violation


class RuleCount(NamedTuple):
    rule: str
    name: str
    violations: list[Violation]
    pairs: list[tuple[tuple[str, str], int]]
    """Where imports start and end, and how many there are. The most come first."""


def report_within(report: Report, graph: Graph, arguments: tuple[str, ...]) -> Report:
    """Keeps what is about the imports of some files, given as commands take them."""
    has_file, unchecked = select(arguments, graph).has_file, report.unchecked
    sources = list(filter(has_file, graph.sources()))
    return report._replace(
        violations=[found for found in report.violations if has_file(found.entry.source)],
        stale=[entry for entry in report.stale if has_file(entry.source)],
        idle_exceptions=[],
        unchecked=unchecked._replace(
            unresolved=[found for found in unchecked.unresolved if has_file(found.source)],
            problems=[note for note in unchecked.problems if note.kind == "settings" or has_file(note.path)],
            files=len(sources),
            files_in_no_layer=unchecked.files_in_no_layer and sum(not graph.options.layer_of(path) for path in sources),
        ),
    )


def count_by_rule(violations: list[Violation], config: Config) -> list[RuleCount]:
    """The rule with the most comes first."""
    by_rule: dict[tuple[str, str], list[Violation]] = {}
    for found in violations:
        by_rule.setdefault((found.entry.rule, found.entry.name), []).append(found)
    counts = [
        RuleCount(*key, own, Counter(sorted(_pair(found, config) for found in own)).most_common())
        for key, own in sorted(by_rule.items())
    ]
    return sorted(counts, key=lambda count: -len(count.violations))


def _pair(violation: Violation, config: Config) -> tuple[str, str]:
    """Two layers, or else the two folders at which the paths part."""
    source, target = violation.entry.source, violation.entry.target
    layer, target_layer = config.layer_of(source), target and config.layer_of(target)
    one, other = parent(source).split("/"), parent(target).split("/")
    if not target:
        return layer or "/".join(one[:2]) or ROOT, violation.entry.package
    if layer and target_layer and layer != target_layer:
        return layer, target_layer
    shared = next((depth for depth, name in enumerate(one) if other[depth : depth + 1] != [name]), len(one))
    return "/".join(one[: shared + 1]) or ROOT, "/".join(other[: shared + 1]) or ROOT
