"""A proposed change, and whether it needs judging at all."""

from typing import NamedTuple

from code_kit.analyzer.extract import Extraction, extract
from code_kit.analyzer.languages import SOURCES, dialect_of
from code_kit.index.snapshots.base import read_file
from code_kit.rules.config import Config


class Change(NamedTuple):
    """The content of a file now and as proposed. None stands for no file."""

    old: bytes | None
    new: bytes | None


def read_existing(path: str) -> bytes | None:
    try:
        return read_file(path)
    except OSError:
        return None


def may_add_imports(config: Config, changes: dict[str, Change]) -> bool:
    """False where no violation can come of the changes, which is quick to tell and true of most edits."""
    sources = {path: change for path, change in changes.items() if path.endswith(SOURCES) and change.new is not None}
    if not any(config.has_transitive_rules or config.covers(path) for path in sources):
        return False
    # Another file that appears, goes or changes may give the same imports other targets.
    if len(changes) > 1 and (len(sources) < len(changes) or any(change.old is None for change in sources.values())):
        return True
    return any(_has_new_import(path, change) for path, change in sources.items())


def _has_new_import(path: str, change: Change) -> bool:
    new = extract(change.new or b"", dialect_of(path))
    is_unread = any(problem.kind in ("unreadable", "oversized") for problem in new.problems)
    return is_unread or bool(new.imports and _imports(new) - _imports(extract(change.old or b"", dialect_of(path))))


def _imports(extraction: Extraction) -> set[tuple[object, ...]]:
    return {found[1:] for found in extraction.imports}
