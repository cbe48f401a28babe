"""Violations counted by rule and by pair."""

from collections.abc import Iterator
from typing import Any

from code_kit.cli.reporters.terminal import styled
from code_kit.rules.checks.summary import RuleCount
from code_kit.wording import shortened

_MAX_PAIRS = 10


def summary_lines(counts: list[RuleCount]) -> Iterator[str]:
    width = len(f"{len(counts[0].violations):,}") if counts else 0
    for count in counts:
        states = ", ".join(f"{number:,} {state}" for state, number in _states(count).items() if number)
        yield styled(f"{len(count.violations):>{width},}  {count.violations[0].entry.rule_words} ({states})", "bold")
        pairs = [f"{number:>{width},}  {' -> '.join(filter(None, pair))}" for pair, number in count.pairs]
        yield from (f"{'':{width}}  {line}" for line in shortened(pairs, _MAX_PAIRS))


def summary_json(counts: list[RuleCount]) -> dict[str, Any]:
    return {
        "rules": [_rule(count) | {"count": len(count.violations)} | _states(count) for count in counts],
        "pairs": [
            _rule(count) | {"from": source, "to": target or None, "count": number}
            for count in counts
            for (source, target), number in count.pairs
        ],
    }


def _rule(count: RuleCount) -> dict[str, Any]:
    return {"rule": count.rule, "name": count.name} if count.name else {"rule": count.rule}


def _states(count: RuleCount) -> dict[str, int]:
    new, baselined = sum(one.blocks for one in count.violations), sum(one.baselined for one in count.violations)
    return {"new": new, "baselined": baselined, "warned": len(count.violations) - new - baselined}
