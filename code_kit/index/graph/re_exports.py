"""Follows a name through the files that pass it on. Rules use this to see through barrels, and `find` to look it up."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from code_kit.analyzer.extraction.found import Exports
from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph.model import Import


class Step(NamedTuple):
    """A barrel passes on a name from the target of one of its imports."""

    through: Import
    name: str
    """What it is called there."""
    type_only: bool


class ReExports:
    """Each file behind an `export *` is read once. A name is then traced back from the files that have it."""

    def __init__(self, exports: Callable[[str], Exports], imports: Callable[[list[str]], list[Import]]) -> None:
        """`imports` gives those that some files may pass on."""
        self._exports = exports
        self._imports = imports
        self._passed_on: dict[str, dict[str, list[Import]]] = {}
        self._explored: set[str] = set()
        self._exporters: dict[str | None, list[str]] = defaultdict(list)
        """The files that list each name. Under None, those that may export more than they list."""
        self._stars_into: dict[str, list[Step]] = defaultdict(list)
        self._stars_bringing: dict[str | None, dict[str, list[Step]]] = {}

    def passed_on(self, paths: list[str]) -> list[Import]:
        """The imports of some files whose names they may export again."""
        unknown = [path for path in paths if path not in self._passed_on]
        self._passed_on |= {path: {} for path in unknown}
        for found in self._imports(unknown) if unknown else ():
            self._passed_on[found.source].setdefault(found.specifier, []).append(found)
        return [found for path in paths for same in self._passed_on[path].values() for found in same]

    def steps(self, barrel: str, name: str) -> list[Step]:
        """Where a file has a name from. If no file is known to export it, each `export *` that might bring it."""
        if not self._passed_on.get(barrel) and not self.passed_on([barrel]):
            return []
        exports = self._exports(barrel)
        if name == "*":
            further = [(specifier, there, False) for _, specifier, there in exports.also_forwarded]
            return self._steps(barrel, [*exports.forwarded.values(), *further]) + self._stars(barrel)
        if name in exports.forwarded or ("*" in exports.forwarded and name not in exports.own):
            key = name if name in exports.forwarded else "*"
            further = [(specifier, there, False) for it, specifier, there in exports.also_forwarded if it == key]
            return self._steps(barrel, [exports.forwarded[key], *further])
        if name in exports.own or name == "default":
            return []
        self._explore(barrel)
        return [star._replace(name=name) for star in self._bringing(name)[barrel] or self._bringing(None)[barrel]]

    def _steps(self, barrel: str, exported: list[tuple[str, str, bool]]) -> list[Step]:
        passed = self._passed_on[barrel]
        return [
            Step(found, name, is_type) for specifier, name, is_type in exported for found in passed.get(specifier, ())
        ]

    def _stars(self, barrel: str) -> list[Step]:
        return self._steps(barrel, [(specifier, "*", is_type) for specifier, is_type in self._exports(barrel).stars])

    def _explore(self, barrel: str) -> None:
        level = {barrel}
        while level := level - self._explored:
            self._explored |= level
            self._stars_bringing.clear()
            self.passed_on(sorted(level))
            for path in level:
                exports = self._exports(path)
                for name in (*exports.own, *exports.forwarded):
                    self._exporters[name].append(path)
                if not exports.complete:
                    self._exporters[None].append(path)
            stars = [star for path in sorted(level) for star in self._stars(path)]
            for star in stars:
                self._stars_into[file_behind(star.through)].append(star)
            level = {file_behind(star.through) for star in stars}

    def _bringing(self, name: str | None) -> dict[str, list[Step]]:
        """For each barrel, its `export *` statements that lead to a file with the name."""
        if name not in self._stars_bringing:
            stars = self._stars_bringing[name] = defaultdict(list)
            ways = walk(
                self._exporters[name], lambda path: ((star.through.source, star) for star in self._stars_into[path])
            )
            for path in sorted(ways):
                for star in self._stars_into[path]:
                    stars[star.through.source].append(star)
        return self._stars_bringing[name]


def file_behind(found: Import) -> str:
    """Empty for a package or an unresolved import, whose exports are not known."""
    return (found.target or "") if found.state == "file" else ""
