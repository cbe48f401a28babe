"""`exceptions`: imports that the config excuses, perhaps until a date."""

import time
from collections.abc import Collection
from typing import NamedTuple

from code_kit.analyzer.resolution.builtins import spellings
from code_kit.documents import strings
from code_kit.globs import Globs
from code_kit.index.graph.model import Import
from code_kit.rules.rule import Document, globs_of


class IdleException(NamedTuple):
    position: int
    document: Document
    reason: str


class Exceptions:
    def __init__(self, document: Document) -> None:
        self._all: list[Document] = document.get("exceptions", [])
        today = time.strftime("%Y-%m-%d")
        self._in_force = {
            position: (
                item,
                globs_of(item, "from"),
                globs_of(item, "to"),
                Globs(strings(item.get("package")), below=False),
            )
            for position, item in enumerate(self._all)
            if item.get("until", today) >= today
        }
        self._used: set[int] = set()

    def importers(self, rule: str, name: str, paths: Collection[str]) -> set[str]:
        """Those of some files of which it may excuse an import."""
        own = [sources for item, sources, _, _ in self._in_force.values() if _is_for(item, rule, name)]
        return {path for sources in own for path in filter(sources, paths)}

    def excuse(self, rule: str, found: Import, name: str = "") -> bool:
        excused = False
        for position, (item, sources, targets, packages) in self._in_force.items():
            if _is_for(item, rule, name) and sources(found.source):
                # A package may be named under `to` as well.
                names = (
                    spellings(found.package) | {found.specifier}
                    if found.package
                    else [found.specifier]
                    if found.reason
                    else []
                )
                if (
                    not (targets or packages)
                    or (found.target and targets(found.target))
                    or any(targets(one) or packages(one) for one in names)
                ):
                    self._used.add(position)
                    excused = True
        return excused

    def idle(self) -> list[IdleException]:
        """Those that have expired, or excused nothing so far."""
        return [
            IdleException(
                position, item, "matches no violation" if position in self._in_force else f"expired on {item['until']}"
            )
            for position, item in enumerate(self._all)
            if position not in self._used
        ]


def _is_for(exception: Document, rule: str, name: str) -> bool:
    return bool(exception.get("rule", rule) == rule and exception.get("name", name) == name)
