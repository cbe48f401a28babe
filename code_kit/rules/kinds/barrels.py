"""Follows imported names through files in no layer that only pass them on, so that a barrel hides no violation."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.rules.violation import Violation

if TYPE_CHECKING:
    from code_kit.index.graph.graph import Graph

Judge = Callable[[Import, str], Violation | None]
"""Takes an import, and words on the barrel that it came through."""


class Barrels:
    def __init__(self, graph: "Graph", importers: where.Files) -> None:
        self._graph = graph
        self._importers = importers
        self.paths: set[str] = set()
        self._passed_into: dict[str, list[str]] = defaultdict(list)
        self._exits: list[Import] = []
        """The re-exports that lead into a layer or a package."""
        level = graph.targets(importers, where.INTO_NO_LAYER, where.IN_A_LAYER)
        while level := level - self.paths:
            self.paths |= level
            passed_on = graph.re_exports.passed_on(sorted(level))
            self._exits += (found for found in passed_on if found.target_layer or found.package)
            level = set()
            for found in passed_on:
                if inner := _barrel_behind(found):
                    self._passed_into[inner].append(found.source)
                    level.add(inner)

    def violations(self, layer: str, judge: Judge) -> Iterator[Violation]:
        """Judges each import of a layer as an import of what the barrels pass on."""
        leaks = [found.source for found in self._exits if judge(found._replace(source_layer=layer), "")]
        if not leaks:
            return
        # Only behind these is there anything forbidden, so only for these are exports read.
        suspects = where.one_of("target", reachable(leaks, self._passed_into))
        for found in self._graph.imports(self._importers, where.one_of("source_layer", [layer]), suspects):
            for origin, type_only in self._origins(found):
                arrival = found._replace(type_only=type_only, state=origin.state, package=origin.package)
                arrival = arrival._replace(target=origin.target, target_layer=origin.target_layer)
                if violation := judge(arrival, f", which passes on {origin.target or origin.package}"):
                    yield violation

    def _origins(self, found: Import) -> Iterator[tuple[Import, bool]]:
        """The re-exports by which the imported names leave the barrels, and whether each arrives only as a type."""
        pending = [(found.target or "", name, type_only) for name, type_only in found.imported_names]
        seen = set(pending)
        for barrel, name, type_only in pending:
            for through, name_there, passes_type in self._graph.re_exports.steps(barrel, name):
                step = (_barrel_behind(through) or "", name_there, type_only or passes_type)
                if not step[0] or through.package:
                    yield through, step[2]
                if step[0] and step not in seen:
                    seen.add(step)
                    pending.append(step)


def _barrel_behind(found: Import) -> str | None:
    return found.target if found.state == "file" and not found.target_layer else None
