"""Follows imported names through files in no layer that only pass them on, so that a barrel hides no violation."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.rules.violation import Violation
lazy from code_kit.index.graph.graph import Graph

Judge = Callable[[Import, str], Violation | None]
"""Takes an import, and words on the barrel that it came through."""


class Barrels:
    def __init__(self, graph: Graph, importers: where.Files) -> None:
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
            for arrival in arrivals(self._graph, found, _barrel_behind):
                is_exit = arrival.package or not _barrel_behind(arrival)
                if is_exit and (violation := judge(arrival, passed_on_words(arrival))):
                    yield violation


def arrivals(graph: Graph, found: Import, barrel_behind: Callable[[Import], str | None]) -> Iterator[Import]:
    """An import of a barrel, as an import of each place that one of its names is passed on from.

    `barrel_behind` gives the file in which a name is to be followed further, if any.
    """
    pending = [(found.target or "", name, type_only) for name, type_only in found.imported_names]
    seen = set(pending)
    for barrel, name, was_type in pending:
        for through, name_there, passes_type in graph.re_exports.steps(barrel, name):
            type_only = was_type or passes_type
            arrival = found._replace(
                names=name_there, type_only=type_only, state=through.state, package=through.package
            )
            arrival = arrival._replace(target=through.target, target_layer=through.target_layer)
            arrival = arrival._replace(others=through.others, is_also=found.is_also or through.is_also)
            yield arrival
            if (inner := barrel_behind(arrival)) and (step := (inner, name_there, type_only)) not in seen:
                seen.add(step)
                pending.append(step)


def passed_on_words(arrival: Import) -> str:
    return f", which passes on {arrival.target or arrival.package}"


def _barrel_behind(found: Import) -> str | None:
    return found.target if found.state == "file" and not found.target_layer else None
