"""Violations as a message that fits every host."""

from code_kit.cli.reporters.findings import finding_lines, fold
from code_kit.cli.reporters.terminal import printable
from code_kit.rules.violation import Violation

_MAX_FINDINGS = 6
_MAX_LINES_OF_A_FINDING = 14


def violations_message(headline: str, violations: list[Violation], *, blocking: bool) -> str:
    """The blocking violations or the warnings under a headline, or nothing if there are none."""
    findings = fold([violation for violation in violations if violation.blocks == blocking])
    lines = []
    for finding in findings[:_MAX_FINDINGS]:
        own = list(finding_lines(finding))
        half = _MAX_LINES_OF_A_FINDING // 2
        lines += own if len(own) <= _MAX_LINES_OF_A_FINDING else [*own[:half], "    ...", *own[-half:]]
    if len(findings) > _MAX_FINDINGS:
        lines.append(f"... and {len(findings) - _MAX_FINDINGS:,} more.")
    return "\n".join(map(printable, [headline, *lines])) if lines else ""
