"""An import that breaks a rule."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from code_kit.index.graph.model import PATH_SEPARATOR, Import, are_types
from code_kit.rules.rule import Rule

MAX_CHAIN_HOPS = 100
CHAIN_ADVICE = "Cut the chain: use `import type`, split the file that needs both sides, or pass the dependency in."


class Entry(NamedTuple):
    """What identifies a violation over time, and so what the baseline lists."""

    rule: str
    """The name of the kind."""
    source: str
    target: str
    """Empty where a package was imported, or the violation is about the whole file."""
    package: str
    name: str
    """Which rule of the kind, where one import can break several: for `reach`, the layer. Else empty."""
    type_only: bool
    is_resolved: bool = False
    """Whether the target is known to be the imported file itself. The baseline file does not say."""
    others: str = ""
    """Those of the import: the other files that it may stand for."""

    @property
    def identity(self) -> tuple[str, ...]:
        return self[:5]

    @property
    def other_identities(self) -> list[tuple[str, ...]]:
        """Those that it would have with each of the other files as its target."""
        return [self._replace(target=path).identity for path in self.others.split(PATH_SEPARATOR) if path]

    @property
    def rule_words(self) -> str:
        return f"{self.rule} {self.name}".rstrip()

    def __str__(self) -> str:
        return " -> ".join(filter(None, (self.source, self.target or self.package)))


class Violation(NamedTuple):
    entry: Entry
    found: Import
    """Through a barrel, it has the target that the barrel passes on."""
    mode: str
    message: str
    """Reads on from the file's name: `imports ../db (db), but ...`."""
    why: str | None
    advice: str
    chain: Callable[[], list[Import]] | None = None
    """Finds one shortest chain, for a kind that needs the whole graph. Most are never shown."""
    finding: str | None = None
    """The same for all the violations of one tangle or chain."""
    baselined: bool = False

    @property
    def line(self) -> int:
        return self.found.line

    @property
    def specifier(self) -> str:
        return self.found.specifier

    @property
    def blocks(self) -> bool:
        return self.mode == "block" and not self.baselined


def violation_of(
    rule: Rule,
    kind: str,
    found: Import,
    message: str,
    advice: str,
    *,
    by_package: bool = False,
    name: str = "",
    chain: Callable[[], list[Import]] | None = None,
    finding: str | None = None,
) -> Violation:
    target, package = ("", found.package) if by_package else (found.target, "")
    # As it is written: a tsconfig that comes to keep `import { type A }` must not void the entry.
    type_only = are_types(found.names, found.type_only)
    others = found.others if target else ""
    entry = Entry(kind, found.source, target or "", package or "", name, type_only, found.state == "file", others)
    return Violation(entry, found, rule.mode, message, rule.why, advice, chain, finding)


def merged(violations: Iterable[Violation]) -> list[Violation]:
    """One for each rule, file and target: the first of the gravest occurrences. Sorted by file and line."""
    gravest_first = sorted(
        violations, key=lambda it: (it.mode != "block", it.found.is_also, it.entry.type_only, it.line)
    )
    by_identity: dict[tuple[str, ...], Violation] = {}
    for found in gravest_first:
        # An import that stands for several files breaks a rule once.
        if not found.found.is_also or by_identity.keys().isdisjoint(found.entry.other_identities):
            by_identity.setdefault(found.entry.identity, found)
    return sorted(by_identity.values(), key=lambda found: (found.entry.source, found.line, found.entry))
