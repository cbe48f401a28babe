"""A rule of `forbid` as it holds for the files that give its captures the same values."""

from collections.abc import Set
from functools import cached_property

from code_kit.index.graph.model import Import
from code_kit.index.queries.captures import Captures
from code_kit.index.queries.places import Places
from code_kit.rules.kinds.forbid.rule import ForbidRule
from code_kit.rules.violation import Violation, violation_of


class Ban:
    def __init__(self, rule: ForbidRule, captures: Captures) -> None:
        self.rule = rule
        self._captures = captures
        self._targets = tuple(selector.with_captures(captures) for selector in rule.targets)
        self._allowed = tuple(selector.with_captures(captures) for selector in rule.allowed)

    def forbidden(self, known: Places, places: Set[str]) -> Set[str]:
        found = known.among(self._targets, places)
        if self._allowed:
            found = found - known.among(self._allowed, found)
        # An import that leads nowhere is listed as not judged, unless the rule does not ask where it leads.
        return found - {""} if "" in found and (self._targets or self._allowed) else found

    def transparent(self, known: Places, places: Set[str]) -> Set[str]:
        """Those that are seen through if they are barrels: the rule neither judges them itself nor lets them pass."""
        places = places - known.captured(self.rule.sources, self.rule.captures).get(self._captures, set())
        if self._allowed:
            places = places - known.among(self._allowed, places)
        return places - known.removed(self._targets, places)

    def spares(self, known: Places, path: str) -> bool:
        """Whether `allow` or a `!` in `to` names a file."""
        return bool((self._allowed and known.among(self._allowed, {path})) or known.removed(self._targets, {path}))

    def violation(self, found: Import, what: str, *, is_end: bool = True) -> Violation:
        """`what` follows the specifier in the message. An import in the middle of a chain is no end."""
        rule = self.rule
        kinds = {selector.kind for selector in self._targets if not selector.removes}
        by_package = not found.target or (is_end and bool(found.package) and kinds == {"package"})
        named = found._replace(package=found.package or found.specifier) if by_package else found
        message = f"imports {found.specifier}{what}, against the rule {rule.name}: {self._words}."
        violation = violation_of(rule, "forbid", named, message, rule.advice, by_package=by_package, name=rule.name)
        return violation._replace(found=found)

    @cached_property
    def _words(self) -> str:
        return self.rule.in_words(self._captures)
