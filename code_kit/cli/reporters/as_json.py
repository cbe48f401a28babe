"""The JSON shapes that scripts rely on."""

import sys
from functools import cache
from typing import Any

from code_kit.index.graph.model import Import
from code_kit.notes import Note
from code_kit.rules.baseline.file import Encoded, encode, entry_json, json_by_line
from code_kit.rules.checks.tree import Report, Unchecked
from code_kit.rules.violation import Violation


def show_json(document: dict[str, Any]) -> None:
    sys.stdout.writelines(json_by_line(document))


def import_json(found: Import) -> dict[str, Any]:
    item: dict[str, Any] = {
        "from": found.source,
        "line": found.line,
        "specifier": found.specifier,
        "kind": found.kind,
        "typeOnly": bool(found.type_only),
        "loads": found.loads,
        "names": [name.removeprefix("type ") for name in found.names.split(",")],
    }
    if found.state == "file":
        item |= {"to": found.target} | ({"also": found.also} if found.others else {})
    elif found.state == "package":
        item |= {"package": found.package} | ({"reason": found.reason} if found.reason else {})
    elif found.state == "builtin":
        item["builtin"] = True
    else:
        item |= {"unresolved": True, "reason": found.reason} | ({"wouldBe": found.target} if found.target else {})
    return item


def violation_json(violation: Violation, *, with_chain: bool = True) -> dict[str, Any]:
    item = entry_json(violation.entry) | {
        "line": violation.line,
        "specifier": violation.specifier,
        "mode": violation.mode,
        "message": " ".join(
            filter(None, (violation.entry.source, violation.message, violation.why and f"Why: {violation.why}"))
        ),
        "advice": violation.advice,
        "baselined": violation.baselined,
    }
    if violation.why:
        item["why"] = violation.why
    if violation.chain and with_chain:
        item["chain"] = list(map(import_json, violation.chain()))
    return item


def note_json(note: Note) -> dict[str, Any]:
    return {"path": note.path, "line": note.line or None, "kind": note.kind, "message": note.message}


def report_json(report: Report) -> dict[str, Any]:
    return {
        "violations": _encoded(report.violations),
        "stale": list(map(entry_json, report.stale)),
        "idleExceptions": [idle.document | {"reason": idle.reason} for idle in report.idle_exceptions],
        "unchecked": unchecked_json(report.unchecked),
    }


def _encoded(violations: list[Violation]) -> list[str]:
    """Chains share most of their imports, so each of those is encoded once."""
    encode_import = cache(lambda found: encode(import_json(found)))

    def encoded(violation: Violation) -> str:
        text = encode(violation_json(violation, with_chain=False))
        if violation.chain:
            text = f'{text[:-1]}, "chain": [{", ".join(map(encode_import, violation.chain()))}]}}'
        return Encoded(text)

    return list(map(encoded, violations))


def unchecked_json(unchecked: Unchecked) -> dict[str, Any]:
    kinds = [note.kind for note in unchecked.problems]
    return {
        "unresolved": len(unchecked.unresolved),
        **{kind: kinds.count(kind) for kind in ("computed", "syntax", "unreadable", "oversized", "settings")},
        "unlayered": unchecked.files_in_no_layer,
        "emptyGlobs": unchecked.empty_globs,
        "nestedRepositories": unchecked.nested_repositories,
        "problems": [note_json(note) for note in unchecked.problems if note.kind != "computed"],
    }
