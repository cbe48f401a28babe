"""The gate for CI: judges a whole tree, and holds its baseline and its config to those of the merge base."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from code_kit.index.graph.graph import Graph
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.rules.baseline.file import Baseline, BaselineError
from code_kit.rules.baseline.matching import entries_of, excuses, match_entries, new_violations
from code_kit.rules.checks.blind_spots import blind_spots, new_blind_spots, not_judged
from code_kit.rules.checks.earlier import Earlier
from code_kit.rules.checks.loosening import loosening
from code_kit.rules.checks.subject import Subject, baseline_in
from code_kit.rules.checks.tree import Report, report_in, with_advice
from code_kit.rules.config.model import Config
from code_kit.rules.config.widening import widenings
from code_kit.rules.judge import judge, scope_of, violations_in
from code_kit.rules.known import NONE_KNOWN, KnownEntries
from code_kit.rules.violation import Entry, Violation

_NOT_ON_BASE = "Its baseline entry does not count, because the merge base does not have this violation."


class Verdict(NamedTuple):
    report: Report
    loosened: list[Violation]
    failures: list[Note]
    """What fails the gate besides violations."""
    notices: list[str]
    widened: Sequence[str] = ()
    """The rules that the branch drops or widens. That alone fails nothing."""

    @property
    def passes(self) -> bool:
        return not (self.loosened or self.failures or any(violation.blocks for violation in self.report.violations))


def verify(workspace: Workspace, subject: Subject, *, allow_loosening: bool, is_abridged: bool = False) -> Verdict:
    """Without a base, the tree is judged against its baseline alone.

    If it `is_abridged`, most of the baselined violations are only counted.
    """
    tree, base, config, baseline, base_config = subject
    if base:
        workspace.prepare_for_others(config.graph_options, tree, partial(_judge_once, config=config, baseline=baseline))
    scope = scope_of(workspace.graph(config.graph_options, tree), config)
    earlier = base and Earlier(workspace, base, base_config or config, tree)
    recorded = baseline.known(scope.graph)
    # What is left out is in the baseline, on the base and in the tree alike, and so can fail none of the checks.
    same_on_base, others_on_base = earlier.entries_by(config, recorded) if earlier and any(recorded) else (recorded, [])
    scope.known = same_on_base if is_abridged else NONE_KNOWN
    report = with_advice(report_in(scope, config, recorded), workspace, scope.graph, config)
    notices = list(map(_other_config, _nested_roots(tree)))
    unread = [note for note in report.unchecked.problems if note.is_unread]
    if not earlier:
        return Verdict(report, [], list(map(not_judged, unread)), notices)
    if not base_config:
        notices.append("The merge base's config is not valid, so this branch's rules were not compared with it.")
    is_changed = earlier.config.document != config.document or bool(earlier.changed_tags)
    failures = [not_judged(note) for note in unread if config.covers(note.path)]
    new_spots = new_blind_spots(blind_spots(scope, config), scope, config, earlier)
    refused = {violation.found for violation in report.violations if violation.blocks}
    failures += (spot.note for spot in new_spots if spot.note not in failures and spot.found not in refused)

    by_its_own_rules = entries_of(judge(earlier.graph, earlier.config)) if is_changed else []
    violations = report.violations
    if entries := recorded.listed(without=scope.left_out):
        base_graph = workspace.graph(config.graph_options, base)
        in_old_baseline = _entries_in(base_graph, subject).listed(without=scope.left_out)
        by_todays_rules = others_on_base + same_on_base.listed(without=scope.left_out)
        violations = _without_revived(violations, by_todays_rules + by_its_own_rules, tree, config)
        failures += map(_grown, _growth(entries, in_old_baseline + by_todays_rules, report, tree, config))
    loosened = []
    if is_changed and not allow_loosening:
        imports, spots = loosening(earlier, by_its_own_rules, tree, config)
        still_refused = {violation.entry.identity for violation in violations if violation.blocks}
        loosened = [violation for violation in imports if violation.entry.identity not in still_refused]
        told = {note[:2] for note in failures} | {(found.source, found.line) for found in refused}
        failures += {note[:2]: note for note in spots if note[:2] not in told}.values()
    widened = widenings(earlier.config, config) + earlier.changed_tags if is_changed else []
    return Verdict(report._replace(violations=earlier.added_first(violations)), loosened, failures, notices, widened)


def _judge_once(graph: Graph, config: Config, baseline: Baseline) -> None:
    violations_in(scope_of(graph, config, known=baseline.known(graph)), config.kinds)


def _nested_roots(tree: Listing) -> list[str]:
    paths = tree.json_files(f"{tree.project.prefix}*/**/{CONFIG_PATH}")
    return [tree.project.from_root(path).removesuffix("/" + CONFIG_PATH) for path in paths]


def _other_config(folder: str) -> str:
    return f"{folder} has a config of its own, which was not checked. Run code-kit verify in that folder too."


def _without_revived(
    violations: list[Violation], on_base: list[Entry], tree: Listing, config: Config
) -> list[Violation]:
    """An entry excuses only what the base has too."""
    baselined = [violation for violation in violations if violation.baselined]
    revived = set(entries_of(new_violations(on_base, baselined, tree, config)))
    return [
        violation._replace(baselined=False, advice=f"{violation.advice} {_NOT_ON_BASE}")
        if violation.entry in revived
        else violation
        for violation in violations
    ]


def _entries_in(base: Graph, subject: Subject) -> KnownEntries:
    old, new = (
        side.blobs.get(side.real(side.project.from_top(BASELINE_PATH))) for side in (base.listing, subject.tree)
    )
    if old and old == new:
        return subject.baseline.known(base)
    try:
        return baseline_in(base.snapshot).known(base)
    except BaselineError:  # The branch may be the one that mends it.
        return NONE_KNOWN


def _growth(entries: list[Entry], allowed: list[Entry], report: Report, tree: Listing, config: Config) -> list[Entry]:
    """The entries that are not allowed, under their own paths or under those that their files have moved on to."""

    def unexcused(listed: dict[Entry, Entry]) -> list[Entry]:
        known = {entry.identity: old for entry, old in match_entries(allowed, listed.values(), tree, config).items()}
        return [entry for entry, spelled in listed.items() if not excuses(known.get(spelled.identity), entry)]

    today = {entry: found for found, entry in report.recorded.items()}
    grown = unexcused({entry: entry for entry in entries})
    return sorted(
        unexcused({entry: today.get(entry, entry) for entry in grown}), key=lambda entry: (entry.source, entry)
    )


def _grown(entry: Entry) -> Note:
    target = entry.target or entry.package
    place = f"from {entry.source} to {target}" if target else f"for {entry.source}"
    message = (
        f"has grown: the merge base has no {'' if entry.type_only else 'runtime '}{entry.rule} violation "
        f"{place}. Remove the entry and fix the {'import' if target else 'file'}."
    )
    return Note(BASELINE_PATH, 0, "baseline", message)
