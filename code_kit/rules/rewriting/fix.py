"""Plans the rewrites of imports that remove violations."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from code_kit.analyzer.editing.edits import edit_between
from code_kit.analyzer.loads import NEVER
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.rules.baseline.matching import entries_of, match_entries
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge
from code_kit.rules.kinds.cycles import cycle_rule_of
from code_kit.rules.rewriting.attempts import Attempt, Outcome, settle
from code_kit.rules.rewriting.entries import entries_around
from code_kit.rules.rewriting.remedies import Remedies, Remedy
from code_kit.rules.rewriting.rewrite import FileEdits, Rewrite, baseline_rewrite, contents, is_checked_out
from code_kit.rules.violation import Entry, Violation

_RULES_WITH_ENTRIES = ("module", "forbid")
"""Under any other rule, a detour through a barrel would only hide the violation."""
_Place = tuple[str, str | None]
"""An importer and a target."""


class FixPlan(NamedTuple):
    rewrite: Rewrite
    titles: list[str]
    """What is done to each import, as in `Import from ./order`."""
    baseline: Rewrite
    fixed: list[Violation]
    remaining: list[Violation]
    left: list[Note]
    """The imports that could be rewritten, and why they are not."""


def plan_fix(workspace: Workspace, snapshot: Snapshot, config: Config, files: Collection[str] | None = None) -> FixPlan:
    """Only the imports of `files` are rewritten, if they are given, and only their violations count as remaining."""
    only = None if files is None else set(files)

    def may_edit(path: str) -> bool:
        return only is None or path in only

    plan = _Fixer(workspace, config, lambda _: True, may_edit).plan(snapshot)
    return plan._replace(remaining=[violation for violation in plan.remaining if may_edit(violation.entry.source)])


def plan_fix_of(workspace: Workspace, snapshot: Snapshot, config: Config, entry: Entry) -> FixPlan:
    """For one violation, by edits of its own file. The rewrite is empty if there is no such fix."""

    def is_wanted(violation: Violation) -> bool:
        return violation.entry.identity == entry.identity

    return _Fixer(workspace, config, is_wanted, entry.source.__eq__).plan(snapshot)


class _Fixer:
    def __init__(
        self,
        workspace: Workspace,
        config: Config,
        is_wanted: Callable[[Violation], bool],
        may_edit: Callable[[str], bool],
    ) -> None:
        self._workspace, self._config = workspace, config
        self._is_wanted, self._may_edit = is_wanted, may_edit

    def plan(self, snapshot: Snapshot) -> FixPlan:
        """One fix may make another possible, so it goes on until a pass finds none. Then a second run finds none."""
        first = now = self._judged(snapshot)
        remedies = Remedies(now.graph)
        rewrite: Rewrite = {}
        titles: list[str] = []
        failed: dict[_Place, Attempt] = {}
        while attempts := self._attempts(now, remedies, failed):
            taken, outcome = settle(list(attempts.values()), now, partial(self._trial, now.graph, remedies))
            failed = {} if taken else failed | attempts
            if taken:
                for path, file in _rewrite_of(taken, remedies).items():
                    old = rewrite[path].old if path in rewrite else None
                    rewrite[path] = file if old is None else FileEdits(old, [edit_between(old, file.new)])
                titles += (attempt.remedy.title for attempt in taken if attempt.remedy)
                now, remedies = outcome, Remedies(outcome.graph)
        remaining = {violation.entry.identity for violation in now.violations}
        fixed = [violation for violation in first.violations if violation.entry.identity not in remaining]
        left = [
            Note(it.found.source, it.found.line, "import", f"{it.found.specifier} is left alone: {it.reason}.")
            for it in failed.values()
            if it.reason
        ]
        return FixPlan(rewrite, titles, self._baseline(first, fixed), fixed, now.violations, sorted(left))

    def _judged(self, snapshot: Snapshot) -> Outcome:
        graph = self._workspace.graph(self._config.graph_options, snapshot)
        return Outcome(graph, judge(graph, self._config))

    def _trial(self, graph: Graph, remedies: Remedies, attempts: list[Attempt]) -> Outcome:
        changes = contents(_rewrite_of(attempts, remedies), graph.project.from_top)
        return self._judged(graph.snapshot.with_changes(changes))

    def _attempts(self, now: Outcome, remedies: Remedies, failed: Collection[_Place]) -> dict[_Place, Attempt]:
        """For each violation, one at the first import on its way that has not been tried."""
        attempts: dict[_Place, Attempt] = {}
        for violation in filter(self._is_wanted, now.violations):
            for found in _imports_behind(violation, remedies):
                may_edit = self._may_edit(found.source) and is_checked_out(now.graph, found.source)
                imports = remedies.imports_like(found) if may_edit else []
                if imports and (place := (found.source, imports[0].target)) not in failed:
                    if place not in attempts:
                        attempts[place] = Attempt(found, list(self._ways(now.graph, remedies, violation, imports)))
                    attempts[place].aims.add(violation.entry.identity)
                    break
        return attempts

    def _ways(
        self, graph: Graph, remedies: Remedies, violation: Violation, imports: list[Import]
    ) -> Iterator[Callable[[], Remedy]]:
        """The smallest change first."""
        loading = [found for found in imports if found.loads != NEVER]
        yield partial(remedies.with_type, imports)
        if violation.entry.rule in _RULES_WITH_ENTRIES:
            for entry in entries_around(graph, self._config, imports[0].target or "", imports[0].source):
                yield partial(remedies.from_entry, imports, entry)
        yield partial(remedies.from_origins, loading)
        cycle = cycle_rule_of(self._config.document, violation)
        if len(loading) < len(imports) and (not cycle or NEVER in cycle.followed.loads):
            yield partial(remedies.from_origins, imports)

    def _baseline(self, first: Outcome, fixed: list[Violation]) -> Rewrite:
        def without_fixed(entries: list[Entry]) -> list[Entry]:
            recorded = match_entries(entries, entries_of(first.violations), first.graph.snapshot, self._config)
            gone = {recorded[entry].identity for entry in entries_of(fixed) if entry in recorded}
            return [entry for entry in entries if entry.identity not in gone]

        return baseline_rewrite(first.graph, without_fixed) if fixed and not self._config.is_draft else {}


def _imports_behind(violation: Violation, remedies: Remedies) -> Iterator[Import]:
    """Each import of a cycle is a violation of its own, but a forbidden chain may be broken at any barrel."""
    yield violation.found
    if violation.chain and violation.entry.rule != "cycle":
        yield from filter(remedies.passes_on, violation.chain())


def _rewrite_of(attempts: list[Attempt], remedies: Remedies) -> Rewrite:
    rewrite: Rewrite = {}
    for attempt in attempts:
        assert attempt.remedy
        path = attempt.found.source
        edits = rewrite.setdefault(path, FileEdits(remedies.read(path)[0], [])).edits
        edits += attempt.remedy.edits
        edits.sort(key=lambda edit: edit[:2])
    return rewrite
