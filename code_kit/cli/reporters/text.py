"""The report on a whole tree, as text."""

from collections.abc import Iterator

from code_kit.cli.reporters.findings import violation_lines
from code_kit.cli.reporters.terminal import notice
from code_kit.notes import Note
from code_kit.rules.checks.tree import Report, Unchecked
from code_kit.wording import counted, listed

_PROBLEM_NOUNS = {
    "computed": "computed specifier",
    "syntax": "syntax error",
    "unreadable": "unreadable file",
    "oversized": "oversized file",
    "settings": "broken settings file",
}


def report_lines(report: Report, *, with_baselined: bool = True) -> Iterator[str]:
    violations = sorted(report.violations, key=lambda violation: not violation.baselined)
    yield from violation_lines([violation for violation in violations if with_baselined or not violation.baselined])
    for entry in report.stale:
        yield f"Fixed: {entry} ({entry.rule_words})"
    if report.stale:
        yield "  Drop what is fixed from the baseline with: code-kit baseline --write"
    for idle in report.idle_exceptions:
        yield f"The exception $.exceptions[{idle.position}] for {idle.document['from']} {idle.reason}."


def totals(report: Report) -> str:
    found, total = report.violations, len(report.violations) + report.unlisted
    blocking = sum(violation.blocks for violation in found)
    baselined = sum(violation.baselined for violation in found) + report.unlisted
    warnings = total - blocking - baselined
    parts = [f"{blocking:,} new", f"{baselined:,} baselined", *([counted(warnings, "warning")] if warnings else [])]
    files = counted(report.unchecked.files, "file")
    return f"{counted(total, 'violation')} in {files}: {', '.join(parts)}." if total else f"No violations in {files}."


def unchecked_line(unchecked: Unchecked) -> str:
    kinds = [note.kind for note in unchecked.problems]
    counts = [
        (len(unchecked.unresolved), "unresolved import", None),
        *((kinds.count(kind), noun, None) for kind, noun in _PROBLEM_NOUNS.items()),
        (unchecked.files_in_no_layer, "file in no layer", "files in no layer"),
        (len(unchecked.nested_repositories), "nested repository", "nested repositories"),
        (len(unchecked.empty_globs), "glob that matches nothing", "globs that match nothing"),
    ]
    parts = ", ".join(counted(*count) for count in counts if count[0])
    globs = f" ({listed(unchecked.empty_globs, 3)})" if unchecked.empty_globs else ""
    return f"Not judged: {parts}{globs}. List them with: code-kit check --unjudged" if parts else "Not judged: nothing."


def tell_problems(problems: list[Note]) -> None:
    for note in problems:
        if note.kind != "computed":
            notice(note.located())
