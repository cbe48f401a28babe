"""The view of the violations, for `code-kit sql`."""

from collections.abc import Iterator, Sequence
from typing import Any

from code_kit.index.graph.graph import Graph
from code_kit.index.queries.views import View
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.checks.tree import report_on
from code_kit.rules.config.model import Config


def violations_view(config: Config) -> View:
    def rows(graph: Graph) -> Iterator[Sequence[Any]]:
        for found in report_on(graph, config, load_baseline(graph.project) or NO_BASELINE).violations:
            entry = found.entry
            place = (entry.source, found.line, found.specifier, entry.target or None, entry.package or None)
            yield entry.rule, *place, entry.type_only, found.mode, found.baselined, found.message, entry.name or None

    return View(
        "violations", "rule, source, line, specifier, target, package, type_only, mode, baselined, message, name", rows
    )
