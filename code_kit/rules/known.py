"""Many entries, kept so that those of a whole file can be compared with its edges at once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from typing import Any, NamedTuple

from code_kit.index.algorithms.traversal import Targets
from code_kit.rules.violation import Entry

RuleKey = tuple[str, str]
"""The `rule` and the `name` of some entries."""
FilesByRule = Mapping[RuleKey, Set[str]]


class KnownEntries(NamedTuple):
    """Its fields are plain data, which can be stored."""

    targets: dict[RuleKey, Targets]
    """Of each file whose entries for a rule all name a file that it imports at run time."""
    others: list[tuple[Any, ...]]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> KnownEntries:
        by_file = defaultdict(list)
        paths: dict[str, str] = {}
        shared = paths.setdefault  # So that each is stored once.
        for entry in entries:
            by_file[entry.rule, entry.name, shared(entry.source, entry.source)].append(entry)
        known = cls({}, [])
        for (rule, name, source), own in by_file.items():
            if all(map(is_plain, own)):
                targets = tuple(sorted({shared(entry.target, entry.target) for entry in own}))
                known.targets.setdefault((rule, name), {})[source] = targets
            else:
                known.others.extend(map(tuple, own))
        return known

    def listed(self, without: FilesByRule | None = None) -> list[Entry]:
        return self._of_files(lambda rule, files: files - without.get(rule, set()) if without else files)

    def that_may_match(self, found: Collection[Entry], has_file: Callable[[str], bool]) -> list[Entry]:
        """At least those of the same files, and of files that are gone and so may have been renamed."""
        rules, sources = {(entry.rule, entry.name) for entry in found}, {entry.source for entry in found}
        return self._of_files(
            lambda rule, files: (
                [path for path in files if path in sources or not has_file(path)] if rule in rules else ()
            )
        )

    def only(self, files: FilesByRule) -> KnownEntries:
        return KnownEntries({rule: {path: self.targets[rule][path] for path in files[rule]} for rule in files}, [])

    def number_in(self, files: FilesByRule) -> int:
        """How many entries some files have."""
        return sum(len(own) for rule in files for path, own in self.targets[rule].items() if path in files[rule])

    def joined(self, other: KnownEntries) -> KnownEntries:
        """With those of other files."""
        rules = self.targets | other.targets
        targets = {rule: self.targets.get(rule, {}) | other.targets.get(rule, {}) for rule in rules}
        return KnownEntries(targets, self.others + other.others)

    def _of_files(self, choose: Callable[[RuleKey, Set[str]], Iterable[str]]) -> list[Entry]:
        """At least those of the files that are chosen for each rule."""
        return [
            Entry(rule, source, target, "", name, False)
            for (rule, name), targets in self.targets.items()
            for source in sorted(choose((rule, name), targets.keys()))
            for target in targets[source]
        ] + list(map(Entry._make, self.others))


NONE_KNOWN = KnownEntries({}, [])


def is_plain(entry: Entry) -> bool:
    """Whether its two paths say all. A package.json may be the stand-in for an unresolved import."""
    return bool(entry.target) and not entry.type_only and not entry.target.endswith("package.json")
