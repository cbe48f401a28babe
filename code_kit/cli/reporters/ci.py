"""What `verify` found, for code scanning (SARIF 2.1.0) and as GitHub Actions annotations."""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from code_kit import __version__
from code_kit.cli.reporters.findings import finding_lines, fold
from code_kit.cli.reporters.terminal import printable
from code_kit.index.project import Project, as_bytes
from code_kit.rules.checks.gate import Verdict

# In a SARIF message, brackets make a link and braces a placeholder.
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


class _Result(NamedTuple):
    rule: str
    level: str
    path: str
    """From the top of the repository, which is where both formats start."""
    line: int
    text: str
    identity: tuple[str, ...]


def sarif(verdict: Verdict, project: Project) -> dict[str, Any]:
    results = list(_results(verdict, project, folded=False))
    rules = [
        {"id": rule, "shortDescription": {"text": f"code-kit: {rule}"}}
        for rule in sorted({item.rule for item in results})
    ]
    run = {
        "tool": {"driver": {"name": "code-kit", "version": __version__, "rules": rules}},
        "results": list(map(_sarif_result, results)),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def annotations(verdict: Verdict, project: Project) -> Iterator[str]:
    for item in _results(verdict, project, folded=True):
        place = f"file={_property(item.path)},line={item.line}," if item.path else ""
        yield f"::{item.level} {place}title={_property('code-kit ' + item.rule)}::{_data(item.text)}"


def _results(verdict: Verdict, project: Project, *, folded: bool) -> Iterator[_Result]:
    for violations, name in ((verdict.report.violations, None), (verdict.loosened, "loosened")):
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


def _sarif_result(item: _Result) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(as_bytes(item.path)) or ".", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": item.line},
    }
    # Without the line, so that a result stays the same one when code moves.
    fingerprint = hashlib.sha256("\0".join((item.rule, *item.identity)).encode()).hexdigest()
    return {
        "ruleId": item.rule,
        "level": item.level,
        "message": {"text": item.text.translate(_SARIF_ESCAPES)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"codeKit/v1": fingerprint},
    }


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
