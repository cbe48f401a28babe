"""What `verify` found, for code scanning (SARIF 2.1.0) and as the annotations and summary of a GitHub job."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from code_kit import __version__
from code_kit.cli.reporters.findings import finding_lines, fold
from code_kit.cli.reporters.line_hash import line_hash
from code_kit.cli.reporters.terminal import notice, printable
from code_kit.index.project import Project, as_bytes
from code_kit.index.snapshots.base import Snapshot
from code_kit.rules.checks.gate import Verdict
from code_kit.rules.kinds.registry import kind_named, kind_names
from code_kit.wording import counted

# In a SARIF message, brackets make a link and braces a placeholder.
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_LOOSENED = "loosened"
_OTHER_RULES = {_LOOSENED: "A branch may not add an import that only its own change to the rules allows."}
_OTHER_CHECK = "One of the checks that `code-kit verify` makes besides the import rules."
_HELP = "The alert's message says what to do. To see it on your own machine, run `code-kit verify`."
_MAX_SUMMARY_BYTES = 1024 * 1024 - 1000  # GitHub drops a step's whole summary if it is over 1 MiB.


class _Result(NamedTuple):
    rule: str
    level: str
    path: str
    """From the top of the repository, which is where both formats start."""
    line: int
    text: str
    identity: tuple[str, ...]


def sarif(verdict: Verdict, tree: Snapshot) -> dict[str, Any]:
    results = list(_results(verdict, tree.project, folded=False))
    rules = [_sarif_rule(rule) for rule in sorted({item.rule for item in results})]
    run = {
        "tool": {"driver": {"name": "code-kit", "version": __version__, "rules": rules}},
        "results": [_sarif_result(item, tree) for item in results],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def annotations(verdict: Verdict, project: Project) -> Iterator[str]:
    for item in _results(verdict, project, folded=True):
        place = f"file={_property(item.path)},line={item.line}," if item.path else ""
        yield f"::{item.level} {place}title={_property('code-kit ' + item.rule)}::{_data(item.text)}"


def write_job_summary(verdict: Verdict, project: Project, closing_lines: list[str]) -> None:
    """GitHub shows only ten annotations of each level for a step, so the summary lists all findings, errors first."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    results = sorted(_results(verdict, project, folded=True), key=lambda item: item.level != "error")
    try:
        with open(path, "ab") as file:
            file.write(f"\n### code-kit: {'passed' if verdict.passes else 'failed'}\n\n".encode())
            file.write(_code_block("\n".join(closing_lines)))
            for number, item in enumerate(results):
                block = _code_block(item.text)
                if file.tell() + len(block) > _MAX_SUMMARY_BYTES:
                    left = counted(len(results) - number, "more finding")
                    file.write(f"{left} did not fit. To see all, run `code-kit verify`.\n".encode())
                    break
                file.write(block)
    except OSError as error:
        notice(f"The job summary could not be written to {path}: {error.strerror}.")


def _code_block(text: str) -> bytes:
    """Markdown takes indented lines literally, and unlike a fence, no text can end them."""
    return ("".join(f"    {printable(line)}\n" for line in text.split("\n")) + "\n").encode()


def _results(verdict: Verdict, project: Project, *, folded: bool) -> Iterator[_Result]:
    for violations, name in ((verdict.report.violations, None), (verdict.loosened, _LOOSENED)):
        new = [violation for violation in violations if not violation.baselined]
        for finding in fold(new) if folded else ([violation] for violation in new):
            first = finding[0]
            text = "\n".join(map(printable, finding_lines(finding)))
            level = "error" if first.blocks else "warning"
            path = project.from_top(first.entry.source)
            yield _Result(name or first.entry.rule, level, path, first.line, text, first.entry.identity)
    for note in verdict.failures:
        path = note.path and project.from_top(note.path)
        yield _Result(note.kind, "error", path, note.line or 1, note.located(), (note.path, note.message))


def _sarif_rule(rule: str) -> dict[str, Any]:
    description = kind_named(rule).summary if rule in kind_names() else _OTHER_RULES.get(rule, _OTHER_CHECK)
    return {
        "id": rule,
        "shortDescription": {"text": f"code-kit: {rule}"},
        "fullDescription": {"text": description},
        "help": {"text": f"{description} {_HELP}"},
    }


def _sarif_result(item: _Result, tree: Snapshot) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(as_bytes(item.path)) or ".", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": item.line},
    }
    # Without the line, so that a result stays the same one when code moves.
    fingerprint = hashlib.sha256("\0".join((item.rule, *item.identity)).encode()).hexdigest()
    of_line = fingerprint  # For a result that is about no file, or one that is gone.
    with contextlib.suppress(OSError):
        if tree.is_file(item.path):
            of_line = line_hash(tree.read(tree.real(item.path)), item.line)
    return {
        "ruleId": item.rule,
        "level": item.level,
        "message": {"text": item.text.translate(_SARIF_ESCAPES)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"codeKit/v1": fingerprint, "primaryLocationLineHash": of_line},
    }


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
