"""Recognises known violations among those found today, through renames and targets that have appeared."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from code_kit.index.graph.graph import Graph
from code_kit.index.snapshots.base import Snapshot
from code_kit.paths import basename, below, parent
from code_kit.rules.config.model import Config
from code_kit.rules.known import KnownEntries
from code_kit.rules.violation import Entry, Violation
lazy from code_kit.index.snapshots.renames import follow_renames


class _Traits(NamedTuple):
    """What no rename changes."""

    rule: tuple[str, str, str]
    layers: tuple[str | None, str | None]

    def may_become(self, other: _Traits) -> bool:
        """No layer goes with any: when a layer's folder is renamed, its `paths` hold only the old or the new name."""
        return self.rule == other.rule and all(
            old == new or None in (old, new) for old, new in zip(self.layers, other.layers, strict=True)
        )


def match_entries(
    known: Iterable[Entry], found: Iterable[Entry], snapshot: Snapshot, config: Config, before: Snapshot | None = None
) -> dict[Entry, Entry]:
    """For each found entry that is a known one, that known entry, whether or not either is type-only.

    `before` holds the uncommitted files that known entries may name.
    """
    # Of two entries for one import, the runtime one excuses more.
    spare = {entry.identity: entry for entry in sorted(known, key=lambda entry: not entry.type_only)}
    open_entries = {entry.identity: entry for entry in found}
    pairs = {open_entries.pop(identity): spare.pop(identity) for identity in spare.keys() & open_entries.keys()}
    for entry in [entry for entry in open_entries.values() if entry.others]:
        if identity := next((identity for identity in _namesakes(entry) if identity in spare), None):
            pairs[open_entries.pop(entry.identity)] = spare.pop(identity)
    if not spare or not open_entries:
        return pairs
    traits_of = {entry: _traits(entry, config) for entry in (*spare.values(), *open_entries.values())}
    # No entry follows a file into another layer, which rules most out before any file is looked for.
    wanted = {traits_of[entry] for entry in open_entries.values()}
    hopeful = {one for one in set(traits_of.values()) if one in wanted or any(map(one.may_become, wanted))}
    left = sorted(entry for entry in spare.values() if traits_of[entry] in hopeful)
    candidates = defaultdict(list)
    for entry in sorted(open_entries.values()):
        candidates[entry.source].append(entry)

    def exists(path: str) -> bool:
        return not path or snapshot.is_file(snapshot.project.from_top(path))

    def take(entry: Entry, renames: dict[str, str]) -> bool:
        source, target = (renames.get(path, path) for path in (entry.source, entry.target))
        others = (
            other
            for other in candidates[source]
            if other not in pairs and traits_of[entry].may_become(traits_of[other])
        )
        for other in sorted(others, key=lambda other: other.target != target):
            if other.target == target or _stands_for(entry._replace(target=target), other, exists):
                pairs[other] = entry
                return True
        return False

    left = [entry for entry in left if not take(entry, {})]
    places = [
        path for entry in open_entries.values() if entry not in pairs for path in (entry.source, entry.target) if path
    ]
    if places and (gone := {path for entry in left for path in (entry.source, entry.target) if not exists(path)}):
        renames = follow_renames(snapshot, gone, places, before)
        for entry in left:
            take(entry, renames)
    return pairs


def excuses(known: Entry | None, found: Entry) -> bool:
    """A type-only entry does not excuse a runtime import."""
    return known is not None and (found.type_only or not known.type_only)


def new_violations(
    known: Iterable[Entry], found: list[Violation], snapshot: Snapshot, config: Config, before: Snapshot | None = None
) -> list[Violation]:
    """The violations that the known entries do not excuse."""
    pairs = match_entries(known, entries_of(found), snapshot, config, before)
    return [violation for violation in found if not excuses(pairs.get(violation.entry), violation.entry)]


def marked(found: list[Violation], baseline: KnownEntries, graph: Graph, config: Config) -> list[Violation]:
    """The violations of a few files, each with its `baselined`."""
    known = baseline.that_may_match(entries_of(found), graph.has_file)
    return with_baselined(found, match_entries(known, entries_of(found), graph.snapshot, config))


def with_baselined(found: list[Violation], recorded: Mapping[Entry, Entry]) -> list[Violation]:
    return [it._replace(baselined=True) if excuses(recorded.get(it.entry), it.entry) else it for it in found]


def may_follow(old: Entry, new: Entry, config: Config) -> bool:
    """Whether an entry is still the same once its files have been renamed."""
    return _traits(old, config).may_become(_traits(new, config))


def entries_of(violations: Iterable[Violation]) -> list[Entry]:
    return [violation.entry for violation in violations]


def _namesakes(entry: Entry) -> list[tuple[str, ...]]:
    """Its identities with the other files that the import may stand for, and with the script that each declares."""
    others = entry.other_identities
    return others + [(*other[:2], re.sub(r"\.d\.([mc]?)ts$", r".\1js", other[2]), *other[3:]) for other in others]


def _traits(entry: Entry, config: Config) -> _Traits:
    layers = config.layer_of(entry.source), entry.target and config.layer_of(entry.target)
    return _Traits((entry.rule, entry.package, entry.name), layers)


def _stands_for(one: Entry, other: Entry, exists: Callable[[str], bool]) -> bool:
    """Whether one target is the stand-in that an unresolved import of the other is given."""
    for manifest, file in ((one, other), (other, one)):
        is_stand_in = basename(manifest.target) == "package.json" and not manifest.is_resolved
        if is_stand_in and below(file.target, parent(manifest.target)):
            return True
    return _module(one.target) == _module(other.target) and not (exists(one.target) and exists(other.target))


def _module(path: str) -> str:
    return re.sub(r"(?:/index)?(?:\.d)?\.\w+$", "", path)
