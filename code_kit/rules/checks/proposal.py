"""A proposed change, and whether it needs judging at all."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from code_kit.analyzer.languages import SOURCES, dialect_of
from code_kit.notes import UNREAD
from code_kit.rules.config.model import Config

if TYPE_CHECKING:
    from code_kit.analyzer.extraction.extract import Extraction


class Change(NamedTuple):
    """The content of a file now and as proposed. None stands for no file."""

    old: bytes | None
    new: bytes | None


def may_add_imports(config: Config, changes: dict[str, Change]) -> bool:
    """False where no violation can come of the changes, which is quick to tell and true of most edits."""
    sources = [path for path, change in changes.items() if path.endswith(SOURCES) and change.new is not None]
    if not any(config.covers(path) or config.needs_whole_graph for path in sources):
        return False
    # Of several files, one that appears, goes or holds settings may give the others' imports other targets.
    return len(changes) > 1 or any(additions(sources[0], changes[sources[0]]))


@lru_cache(maxsize=64)
def additions(path: str, change: Change) -> "Extraction":
    """The imports that a source file gains, and what keeps its new content from being read."""
    from code_kit.analyzer.extraction.extract import Extraction, extract

    new = extract(change.new or b"", dialect_of(path))
    old = {found[1:] for found in extract(change.old or b"", dialect_of(path)).imports} if new.imports else ()
    unread = [problem for problem in new.problems if problem.kind in UNREAD]
    return Extraction([found for found in new.imports if found[1:] not in old], unread)
