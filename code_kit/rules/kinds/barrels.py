"""Follows imported names through files in no layer that only pass them on, so that a barrel hides no violation."""

from collections import defaultdict
from collections.abc import Iterator

from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph.graph import Graph, Import, batches, marks
from code_kit.rules.config.model import Config
from code_kit.rules.kinds import layers, packages
from code_kit.rules.violation import Violation

_INTO_NO_LAYER = "target_layer IS NULL AND state = 'file' AND source_layer IS NOT NULL"


def violations(graph: Graph, config: Config) -> Iterator[Violation]:
    barrels = _Barrels(graph, graph.column(f"SELECT DISTINCT target FROM imports WHERE {_INTO_NO_LAYER}"))
    for layer in config.layers:
        leaks = [item.source for item in barrels.exits if any(_judge(config, item._replace(source_layer=layer)))]
        # Only behind these is there anything forbidden, so only for these are exports read.
        suspects = list(walk(leaks, lambda path: ((item.source, item) for item in barrels.passed_into[path])))
        for batch in batches(suspects):
            for found in graph.imports(f"source_layer = ? AND target IN ({marks(batch)})", [layer, *batch]):
                for origin, type_only in barrels.origins(found):
                    arrival = found._replace(type_only=type_only, state=origin.state, package=origin.package)
                    arrival = arrival._replace(target=origin.target, target_layer=origin.target_layer)
                    yield from filter(
                        None, _judge(config, arrival, f", which passes on {origin.target or origin.package}")
                    )


def _judge(config: Config, found: Import, via: str = "") -> tuple[Violation | None, Violation | None]:
    return layers.judge(config, found, via), packages.judge(config, found, via)


class _Barrels:
    def __init__(self, graph: Graph, entrances: list[str]) -> None:
        self._graph = graph
        self._passed: dict[str, dict[str, Import]] = {}
        self._offers_by_name: dict[str, dict[str, bool | None]] = {}
        self.passed_into: dict[str, list[Import]] = defaultdict(list)
        self.exits: list[Import] = []
        """The re-exports that lead into a layer or a package."""
        while entrances:
            graph.load(entrances)
            self._passed |= {path: {} for path in entrances}
            found = [
                item
                for batch in batches(entrances)
                for item in graph.imports(f"source IN ({marks(batch)}) AND passes_on", batch)
            ]
            for item in found:
                self._passed[item.source][item.specifier] = item
                if item.target_layer or item.package:
                    self.exits.append(item)
                if inner := _barrel_behind(item):
                    self.passed_into[inner].append(item)
            entrances = list({inner for item in found if (inner := _barrel_behind(item)) and inner not in self._passed})

    def origins(self, found: Import) -> Iterator[tuple[Import, bool]]:
        """The re-exports by which the imported names leave the barrels, and whether each arrives only as a type."""
        names = [(name.removeprefix("type "), name.startswith("type ")) for name in found.names.split(",")]
        pending = [(found.target or "", name, is_type or bool(found.type_only)) for name, is_type in names]
        seen = set(pending)
        for barrel, name, type_only in pending:
            for item, name_there, passes_type in self._steps(barrel, name):
                step = (_barrel_behind(item) or "", name_there, type_only or passes_type)
                if not step[0] or item.package:
                    yield item, step[2]
                if step[0] and step not in seen:
                    seen.add(step)
                    pending.append(step)

    def _steps(self, barrel: str, name: str) -> list[tuple[Import, str, bool]]:
        passed = self._passed[barrel]
        if not passed:
            return []
        exports = self._graph.exports(barrel)
        stars = [(specifier, name, type_only) for specifier, type_only in exports.stars]
        if name == "*":
            steps = [*exports.forwarded.values(), *stars]
        elif name in exports.forwarded:
            steps = [exports.forwarded[name]]
        elif name in exports.own or name == "default":
            steps = []
        else:
            # If no file is known to export the name, it counts against each one that might.
            answers = [self._offers(passed.get(specifier), name) for specifier, _, _ in stars]
            steps = [star for star, answer in zip(stars, answers, strict=True) if answer is (True in answers or None)]
        return [(passed[specifier], there, type_only) for specifier, there, type_only in steps if specifier in passed]

    def _offers(self, star: Import | None, name: str) -> bool | None:
        """Whether an `export *` brings the name; None if that cannot be known."""
        path = _file_behind(star)
        offers = self._offers_by_name.setdefault(name, {"": None})
        if path not in offers:
            self._find_offers(path, name, offers)
        return offers[path]

    def _find_offers(self, start: str, name: str, offers: dict[str, bool | None]) -> None:
        """Answers for every file on the way at once, so that a long chain of barrels is walked only once."""
        starred_by: dict[str, list[str]] = {start: []}
        pending = [start]
        for path in pending:
            if path in offers:
                continue
            exports = self._graph.exports(path)
            offers[path] = name in exports.own or name in exports.forwarded or (False if exports.complete else None)
            if exports.stars and not offers[path]:
                by_specifier = {inner.specifier: inner for inner in self._graph.imports_of(path)}
                for inner in (_file_behind(by_specifier.get(specifier)) for specifier, _ in exports.stars):
                    pending += [inner] * (inner not in starred_by)
                    starred_by.setdefault(inner, []).append(path)
        for answer in (True, None):
            spreading = [path for path in pending if offers[path] is answer]
            for outer in (outer for path in spreading for outer in starred_by[path]):
                if offers[outer] not in (True, answer):
                    offers[outer] = answer
                    spreading.append(outer)


def _file_behind(found: Import | None) -> str:
    return (found.target or "") if found and found.state == "file" else ""


def _barrel_behind(found: Import) -> str | None:
    return found.target if found.state == "file" and not found.target_layer else None
