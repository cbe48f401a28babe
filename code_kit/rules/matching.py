"""Recognises known violations among those found today, through renames and targets that have appeared."""

import re
from collections import defaultdict
from collections.abc import Iterable

from code_kit.index.snapshots.base import Snapshot
from code_kit.rules.config import Config
from code_kit.rules.violation import Entry, Violation


def pair(
    known: Iterable[Entry], found: Iterable[Entry], snapshot: Snapshot, config: Config, before: Snapshot | None = None
) -> dict[Entry, Entry]:
    """For each found entry that is a known one, that known entry, whether or not either is type-only.

    `before` holds the uncommitted files that known entries may name.
    """
    # Of two entries for one import, the runtime one excuses more.
    spare = {entry.identity: entry for entry in sorted(known, key=lambda entry: not entry.type_only)}
    open_entries = {entry.identity: entry for entry in found}
    pairs = {open_entries.pop(identity): spare.pop(identity) for identity in spare.keys() & open_entries.keys()}
    if not spare or not open_entries:
        return pairs
    by_importer = defaultdict(list)
    for entry in sorted(open_entries.values()):
        by_importer[entry.rule, entry.source, entry.package, entry.layer].append(entry)

    def exists(path: str) -> bool:
        return not path or snapshot.is_file(snapshot.project.from_top(path))

    def take(entries: Iterable[Entry], renames: dict[str, str]) -> list[Entry]:
        """Pairs what it can, and gives the entries that are left."""
        left = []
        for entry in entries:
            source, target = (renames.get(path, path) for path in (entry.source, entry.target))
            candidates = by_importer[entry.rule, source, entry.package, entry.layer]
            same = (
                other
                for other in sorted(candidates, key=lambda other: other.target != target)
                if other.target == target
                or (
                    _stands_for(target, other.target, exists(target) and exists(other.target))
                    and config.layer_of(target) == config.layer_of(other.target)
                )
            )
            if other := next(same, None):
                candidates.remove(other)
                pairs[other] = entry
            else:
                left.append(entry)
        return left

    left = take(sorted(spare.values()), {})
    unpaired = [entry for entry in open_entries.values() if entry not in pairs]
    rules = {entry.rule for entry in unpaired}
    if gone := {
        path for entry in left if entry.rule in rules for path in (entry.source, entry.target) if not exists(path)
    }:
        from code_kit.index.renames import follow_renames

        candidates = [path for entry in unpaired for path in (entry.source, entry.target) if path]
        renames = follow_renames(snapshot, gone, candidates, before)
        take(left, {old: new for old, new in renames.items() if config.layer_of(old) == config.layer_of(new)})
    return pairs


def excuses(known: Entry | None, found: Entry) -> bool:
    """A type-only entry does not excuse a runtime import."""
    return known is not None and (found.type_only or not known.type_only)


def beyond(
    known: Iterable[Entry], found: list[Violation], snapshot: Snapshot, config: Config, before: Snapshot | None = None
) -> list[Violation]:
    """The violations that the known entries do not excuse."""
    pairs = pair(known, entries_of(found), snapshot, config, before)
    return [violation for violation in found if not excuses(pairs.get(violation.entry), violation.entry)]


def entries_of(violations: Iterable[Violation]) -> list[Entry]:
    return [violation.entry for violation in violations]


def _stands_for(one: str, other: str, both_exist: bool) -> bool:
    """Whether one target is the stand-in that an unresolved import of the other is given."""
    for manifest, file in ((one, other), (other, one)):
        if manifest.rpartition("/")[2] == "package.json" and file.startswith(manifest.removesuffix("package.json")):
            return True
    return not both_exist and _module(one) == _module(other)


def _module(path: str) -> str:
    return re.sub(r"(?:/index)?(?:\.d)?\.\w+$", "", path)
