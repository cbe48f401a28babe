"""The other files that offer an imported name: behind a barrel, and in front of the file that declares it."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from code_kit.analyzer.editing.spelling import split_request
from code_kit.analyzer.languages import SOURCES
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.re_exports import Step


class Offer(NamedTuple):
    """A file that exports a name."""

    path: str
    name: str
    type_only: bool = False
    """Whether only its type is passed on, on the way from the first file."""
    order: tuple[int, ...] = ()
    """The line of each re-export on that way, which says in which order a barrel loads its files."""


class Origins:
    def __init__(self, graph: Graph, max_files: int | None = None) -> None:
        """It does not look behind an `export *` that would have it read more than `max_files`."""
        self._graph, self._max_files = graph, max_files
        self._is_large = cache(self._passes_on_too_many)
        self.behind = cache(self._behind)

    def _behind(self, path: str, name: str) -> list[Offer]:
        """The file itself, and each from which the name is passed on, as far as that is certain."""
        way = [Offer(path, name)]
        while (step := self._only_step(way[-1])) and all(it.path != step.through.target for it in way):
            last, through = way[-1], step.through
            way.append(
                Offer(through.target or "", step.name, last.type_only or step.type_only, (*last.order, through.line))
            )
            if through.others:  # Each of its variants may have the name from somewhere else.
                break
        return way

    def in_front(self, path: str, name: str, among: Collection[str]) -> list[Offer]:
        """Those of some files that export the same thing, under any name."""
        origin = self.behind(path, name)[-1]
        offers = []
        for other in among:
            names = dict.fromkeys([name, origin.name, *self._graph.exports(other).forwarded])
            ends = ((it, self.behind(other, it)[-1]) for it in names if other != path)
            same = (Offer(other, it, end.type_only) for it, end in ends if end[:2] == origin[:2])
            offers += [offer for offer in [next(same, None)] if offer]
        return offers

    def _only_step(self, offer: Offer) -> Step | None:
        exports = self._graph.exports(offer.path)
        if offer.name == "*" or offer.name in exports.own:
            return None
        if offer.name not in exports.forwarded and self._is_large(offer.path):
            return None
        steps = [step for step in self._graph.re_exports.steps(offer.path, offer.name) if not step.through.is_also]
        if len({(step.through.target, step.name) for step in steps}) != 1:
            return None
        step = min(steps, key=lambda step: step.type_only)
        through = step.through
        is_plain = through.kind in ("import", "export") and split_request(through.specifier)[1] == through.specifier
        # `use client` and `use server` make of a barrel more than a way to its files.
        if not is_plain or through.directive or through.state != "file" or step.name == "*":
            return None
        target = through.target or ""
        is_listed = offer.name in exports.forwarded or self._lists(target, step.name, {offer.path})
        return step if is_listed and target.endswith(SOURCES) else None

    def _passes_on_too_many(self, barrel: str) -> bool:
        seen, level = {barrel}, {barrel}
        while level and self._max_files is not None:
            level = {found.target for found in self._graph.re_exports.passed_on(sorted(level)) if found.target} - seen
            seen |= level
            if len(seen) > self._max_files:
                return True
        return False

    def _lists(self, path: str, name: str, seen: set[str]) -> bool:
        """False where an `export *` only might bring the name."""
        exports = self._graph.exports(path)
        if name in exports.own or name in exports.forwarded:
            return True
        if self._is_large(path):
            return False
        seen.add(path)
        targets = [step.through.target for step in self._graph.re_exports.steps(path, name)]
        return any(self._lists(target, name, seen) for target in targets if target and target not in seen)
