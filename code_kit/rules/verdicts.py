"""Keeps in the index what the kinds that judge each file on its own have found, and judges only what changed."""

from collections.abc import Sequence
from typing import Any

from code_kit.analyzer.resolution.manifests import may_give_tags
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.rules.kinds.kind import RuleKind
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.violation import Entry, Violation

_Summary = tuple[list[tuple[Any, ...]], set[str]]
"""The violations as plain data, even the excused ones, and the files whose exports were read to find them."""


def violations_by_file(scope: Scope, kinds: Sequence[RuleKind]) -> list[Violation]:
    """Those of the whole tree. The verdict on a file holds until it changes, or something behind a barrel does."""
    graph = scope.graph

    def judged(within: Scope) -> list[tuple[Any, ...]]:
        return [(tuple(it.entry), tuple(it.found), *it[2:6]) for kind in kinds for it in kind.violations(within)]

    def fit(stored: _Summary, changed: set[str]) -> _Summary | None:
        kept, were_read = stored
        affected = changed | _importers_through_barrels(graph, changed, were_read)
        if len(affected) > graph.summaries.max_changed or may_give_tags(changed):
            return None
        anew = judged(scope.narrowed(affected)) if affected else []
        return [row for row in kept if row[0][1] not in affected] + anew, were_read | graph.exports_read()

    key = f"violations {[(kind.name, len(kind.rules)) for kind in kinds]} {scope.document!a}"
    rows, _ = graph.summaries.get(key, lambda: (judged(scope), graph.exports_read()), fit)
    return [Violation(Entry._make(entry), graph.import_from(found), *rest) for entry, found, *rest in rows]


def _importers_through_barrels(graph: Graph, changed: set[str], were_read: set[str]) -> set[str]:
    """The files that may be passed other names than before."""
    level = (changed & were_read) | {found.source for found in graph.imports(changed, where.PASSED_ON)}
    barrels: set[str] = set()
    while level := level - barrels:
        barrels |= level
        level = {source for source, _ in graph.edges(where.LOADED, where.one_of("target", level), where.PASSED_ON)}
    return {source for source, _ in graph.edges(where.LOADED, where.one_of("target", barrels))} if barrels else set()
