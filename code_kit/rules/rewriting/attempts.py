"""Tries remedies together, and keeps those that remove a violation and add none."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.rules.rewriting.remedies import Remedy
from code_kit.rules.violation import Violation


class Attempt:
    """At the imports that one file has of one target."""

    def __init__(self, found: Import, ways: list[Callable[[], Remedy]]) -> None:
        self.found = found
        self.aims: set[tuple[str, ...]] = set()
        """The identities of the violations of which it must remove one."""
        self.remedy: Remedy | None = None
        self.reason = ""
        """Why the first remedy that applies was not taken."""
        self._ways = iter(ways)

    def try_next(self, reason: str = "") -> None:
        self.reason = self.reason or reason
        self.remedy = None
        for way in self._ways:
            try:
                self.remedy = way()
                return
            except ValueError as error:
                self.reason = self.reason or str(error)


class Outcome(NamedTuple):
    graph: Graph
    violations: list[Violation]


Trial = Callable[[list[Attempt]], Outcome]
"""Judges the files as the attempts would leave them."""


def settle(attempts: list[Attempt], before: Outcome, trial: Trial) -> tuple[list[Attempt], Outcome]:
    """All are tried at once, since a cycle may go only with several. Those that fail are taken out, round by round."""
    known = {(it.entry.identity, it.mode): it.entry.type_only for it in before.violations}

    def added_in(outcome: Outcome) -> list[Violation]:
        # An import of a type that becomes one of a value is a new violation too.
        return [it for it in outcome.violations if known.get((it.entry.identity, it.mode), 2) > it.entry.type_only]

    for attempt in attempts:
        attempt.try_next()
    while attempts := [attempt for attempt in attempts if attempt.remedy]:
        outcome = trial(attempts)
        added = added_in(outcome)
        failed = dict(_failures(attempts, outcome, added))
        if added and not failed:
            # The violation lies in another file. The first attempt with which it appears is taken out.
            sizes = range(1, len(attempts))
            first = bisect_left(sizes, True, key=lambda size: _has(trial(attempts[:size]), added[0]))
            failed = {attempts[first]: _adds(added[0])}
        if not failed:
            return attempts, outcome
        for attempt, reason in failed.items():
            attempt.try_next(reason)
    return [], before


def _failures(attempts: list[Attempt], outcome: Outcome, added: list[Violation]) -> Iterator[tuple[Attempt, str]]:
    remaining = {violation.entry.identity for violation in outcome.violations}
    added_by = {(violation.entry.source, violation.specifier): violation for violation in added}
    for attempt in attempts:
        assert attempt.remedy
        places = sorted((attempt.found.source, specifier) for specifier in attempt.remedy.specifiers)
        if violation := next(filter(None, map(added_by.get, places)), None):
            yield attempt, _adds(violation)
        elif attempt.aims <= remaining:
            yield attempt, ""


def _has(outcome: Outcome, violation: Violation) -> bool:
    return any(other.entry == violation.entry for other in outcome.violations)


def _adds(violation: Violation) -> str:
    return f"it would add a violation: {violation.entry.source} {violation.message}".rstrip(".")
