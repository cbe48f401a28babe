"""Violations as text: where, what, why, and what to do next. Commands and hooks say it the same way."""

from collections.abc import Iterator

from code_kit.analyzer.loads import LAZY, NEVER
from code_kit.cli.reporters.terminal import styled
from code_kit.index.graph.model import Import
from code_kit.rules.violation import Violation

LOADS_MARKS = {LAZY: "lazy", NEVER: "never loads"}


def fold(violations: list[Violation]) -> list[list[Violation]]:
    """One finding for each tangle or chain, and one for each other violation."""
    findings: dict[object, list[Violation]] = {}
    for violation in violations:
        key = (violation.entry.rule, violation.finding, violation.baselined) if violation.finding else violation.entry
        findings.setdefault(key, []).append(violation)
    return list(findings.values())


def finding_lines(finding: list[Violation]) -> Iterator[str]:
    first = finding[0]
    label = " [baselined]" if first.baselined else " [warning]" if first.mode == "warn" else ""
    headline = f"{first.entry.source}:{first.line}  {first.message}{label}"
    yield styled(headline, "dim" if first.baselined else "red" if first.blocks else "yellow")
    if first.baselined:
        return
    chain = first.chain() if first.chain else []
    if len(chain) > 1:
        yield from ("    " + typed_hop_line(hop) for hop in chain)
    shown = {(hop.source, hop.target or hop.package) for hop in chain}
    if more := sum(
        (other.entry.source, other.entry.target or other.entry.package) not in shown for other in finding[1:]
    ):
        yield f"  {more:,} more of its imports {'is' if more == 1 else 'are'} listed with --json."
    if first.why:
        yield f"  Why: {first.why}"
    yield f"  {first.advice}"


def violation_lines(violations: list[Violation]) -> list[str]:
    return [line for finding in fold(violations) for line in finding_lines(finding)]


def hop_line(found: Import) -> str:
    return f"{found.source}:{found.line}  {found.specifier} -> {target_text(found)}"


def typed_hop_line(found: Import) -> str:
    """Marks an import that does not load its target at once, and names the other files that it may stand for."""
    line = f"{hop_line(found)} (also {', '.join(found.also)})" if found.others else hop_line(found)
    return f"{line}  [{mark}]" if (mark := mark_of(found)) else line


def mark_of(found: Import) -> str:
    return "type" if found.type_only else LOADS_MARKS.get(found.loads, "")


def target_text(found: Import) -> str:
    if found.state == "unresolved":
        return f"unresolved ({found.reason}{f'; would be {found.target}' if found.target else ''})"
    return found.target or f"{found.state} {found.package}{f', or an {found.reason}' if found.reason else ''}"
