"""Drafts exceptions for files that import by a pattern, as a loader of plugins does.

The baseline would excuse only today's matches, so every new plugin would be refused.
"""

from collections import defaultdict
from posixpath import commonpath

from code_kit.paths import join, parent
from code_kit.rules.drafting.layer import literal
from code_kit.rules.rule import Document
from code_kit.rules.violation import Violation

_WHY = "It imports all the files that match a pattern."


def glob_exceptions(violations: list[Violation]) -> list[Document]:
    folders = defaultdict(set)
    for violation in violations:
        if violation.found.kind == "glob":
            folders[violation.entry.source, violation.entry.rule].add(parent(violation.entry.target))
    return [
        {"from": literal(source), "to": join(literal(commonpath(list(targets))), "**"), "rule": rule, "why": _WHY}
        for (source, rule), targets in folders.items()
    ]
