"""A proposed change, and whether it needs judging at all."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from code_kit.analyzer.extraction.found import Extraction
from code_kit.analyzer.languages import WITH_IMPORTS, dialect_of
from code_kit.analyzer.loads import IF_USED
from code_kit.notes import UNREAD
from code_kit.rules.config.model import Config
lazy from code_kit.analyzer.extraction.extract import extract
lazy from code_kit.analyzer.extraction.header import only_gains_statements
lazy from code_kit.analyzer.extraction.uses import used_only_as_types


class Change(NamedTuple):
    """The content of a file now and as proposed. None stands for no file."""

    old: bytes | None
    new: bytes | None


class Additions(NamedTuple):
    gained: Extraction
    """The imports that a source file gains or may begin to load, and what keeps its new content from being read."""
    replaced: Extraction
    """Its old imports with the same specifiers."""


def may_add_imports(config: Config, changes: dict[str, Change]) -> bool:
    """False where no violation can come of the changes, which is quick to tell and true of most edits."""
    sources = [path for path, change in changes.items() if path.endswith(WITH_IMPORTS) and change.new is not None]
    are_judged = (config.edits_need_whole_graph or _is_covered(config, path) for path in sources)
    if not any(are_judged):
        return False
    # Of several files, one that appears, goes or holds settings may give the others' imports other targets.
    return len(changes) > 1 or any(additions(config, sources[0], changes[sources[0]]).gained[:2])


def _is_covered(config: Config, path: str) -> bool:
    """For a file in a layer, that is known without the kinds of rule."""
    return (config if config.layer_of(path) else config.for_edits).covers(path)


def additions(config: Config, path: str, change: Change) -> Additions:
    return _additions(path, change, config.edits_need_loads)


@lru_cache(maxsize=64)
def _additions(path: str, change: Change, sees_loads: bool) -> Additions:
    new = extract(change.new or b"", dialect_of(path))
    old = extract(change.old or b"", dialect_of(path)) if new.imports else new
    before, after = (Counter(found[1:] for found in side.imports) for side in (old, new))
    kept = {found for found in before if before[found] >= after[found]} if old.directive == new.directive else set()
    if sees_loads and any(found[6] == IF_USED for found in old.imports):
        now_values = _no_longer_types(path, change)
        kept = {found for found in kept if found[0] not in now_values}
    unread = [problem for problem in new.problems if problem.kind in UNREAD]
    gained = [found for found in new.imports if found[1:] not in kept]
    specifiers = {found[1] for found in gained}
    replaced = [found for found in old.imports if found[1] in specifiers]
    return Additions(Extraction(gained, unread, new.directive), Extraction(replaced, [], old.directive))


def _no_longer_types(path: str, change: Change) -> set[str]:
    """The specifiers of the statements whose names were used only as types, and are used otherwise after the change."""
    if only_gains_statements(change.old or b"", change.new or b""):
        return set()  # Nothing is used otherwise than before.

    def type_uses(content: bytes | None) -> Counter[tuple[str, bool, tuple[str, ...]]]:
        return Counter(use[1:] for use in used_only_as_types(content or b"", dialect_of(path)))

    old = type_uses(change.old)
    return {specifier for specifier, *_ in old - type_uses(change.new)} if old else set()
