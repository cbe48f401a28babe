"""Keeps in the index what the kinds that judge each file on its own have found, and judges only what changed."""

import marshal
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from code_kit.analyzer.resolution.manifests import may_give_tags
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.rules.kinds.kind import RuleKind
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.known import RuleKey, is_plain
from code_kit.rules.violation import Entry, Violation

_Verdicts = dict[RuleKey, dict[str, tuple[tuple[str, ...] | None, bytes]]]
"""For each file, the targets of its violations if they say all, and the marshalled violations, even excused ones."""
_Summary = tuple[_Verdicts, set[str]]
"""With the files whose exports were read to find them."""


def violations_by_file(scope: Scope, kinds: Sequence[RuleKind]) -> Iterator[Violation]:
    """Those of the whole tree. The verdict on a file holds until it changes, or something behind a barrel does."""
    graph = scope.graph

    def judged(within: Scope) -> _Verdicts:
        return _verdicts(found for kind in kinds for found in kind.violations(within))

    def fit(stored: _Summary, changed: set[str]) -> _Summary | None:
        kept, were_read = stored
        affected = changed | _importers_through_barrels(graph, changed, were_read)
        if len(affected) > graph.summaries.max_changed or may_give_tags(changed):
            return None
        fitted = {rule: {path: own[path] for path in own if path not in affected} for rule, own in kept.items()}
        for rule, own in judged(scope.narrowed(affected)).items() if affected else ():
            fitted.setdefault(rule, {}).update(own)
        return fitted, were_read | graph.exports_read()

    key = f"violations {[(kind.name, len(kind.rules)) for kind in kinds]} {scope.document!a}"
    verdicts, _ = graph.summaries.get(key, lambda: (judged(scope), graph.exports_read()), fit)
    for rule, by_file in verdicts.items():
        # An exception must see the violations that it excuses.
        listed = set(by_file) if scope.shows_known else scope.exceptions.importers(*rule, by_file)
        targets = {path: by_file[path][0] for path in by_file.keys() - listed}
        for path in listed | scope.leave_out_known(rule, targets, targets.get, lambda _paths: ()):
            for entry, found, *rest in marshal.loads(by_file[path][1]):
                yield Violation(Entry._make(entry), graph.import_from(found), *rest)


def _verdicts(violations: Iterable[Violation]) -> _Verdicts:
    by_file = defaultdict(list)
    for violation in violations:
        by_file[violation.entry.rule, violation.entry.name, violation.entry.source].append(violation)
    verdicts: _Verdicts = {}
    while by_file:
        (rule, name, source), own = by_file.popitem()
        are_plain = all(is_plain(it.entry) and not it.found.is_also for it in own)
        targets = tuple(sorted({it.entry.target for it in own})) if are_plain else None
        fields: list[Any] = [(tuple(it.entry), tuple(it.found), *it[2:6]) for it in own]
        verdicts.setdefault((rule, name), {})[source] = targets, marshal.dumps(fields)
    return verdicts


def _importers_through_barrels(graph: Graph, changed: set[str], were_read: set[str]) -> set[str]:
    """The files that may be passed other names than before."""
    level = (changed & were_read) | {found.source for found in graph.imports(changed, where.PASSED_ON)}
    barrels: set[str] = set()
    while level := level - barrels:
        barrels |= level
        level = {source for source, _ in graph.edges(where.LOADED, where.one_of("target", level), where.PASSED_ON)}
    return {source for source, _ in graph.edges(where.LOADED, where.one_of("target", barrels))} if barrels else set()
