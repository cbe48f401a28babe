"""Violations and loosened rules as messages that fit every host."""

import shlex

from code_kit.cli.hooks.rule_file import RuleFile, is_manifest
from code_kit.cli.reporters.findings import finding_lines, fold
from code_kit.cli.reporters.terminal import printable
from code_kit.rules.violation import Violation
from code_kit.wording import shortened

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


def put_back_message(file: RuleFile, copy: str) -> str:
    """`copy` is the path of the version in force, or empty if there was no such file."""
    path = f"{file['root']}/{file['name']}"
    if is_manifest(file):  # It may hold other changes, which are to stay.
        headline = f"A tool call in this session changed tags that the import rules go by, in {file['name']}:"
        way_out = f"Put the tags back. The earlier file is at {copy}" if copy else "Take the tags out again."
    else:
        headline = (
            f"code-kit keeps the earlier rules in force, because a tool call in this session loosened {file['name']}:"
        )
        way_out = f"Put it back: {shlex.join(['cp', copy, path] if copy else ['rm', path])}"
    lines = [
        headline,
        *(f"  {line}" for line in shortened(file["loosening"], _MAX_FINDINGS, "in that file")),
        way_out,
        "Only the person can loosen the rules. If they made this change or asked for it, leave it and tell them.",
    ]
    return "\n".join(map(printable, lines))


def loosened_notice(file: RuleFile) -> str:
    path = f"{file['root']}/{file['name']}"
    what = f"changed the tags in {path}" if is_manifest(file) else f"loosened {path}, and is held to the earlier rules"
    return printable(f"code-kit: the agent {what}. To accept the change, save that file again or commit it yourself.")
