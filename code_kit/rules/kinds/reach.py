"""`mustNotReach`: no chain of runtime imports leads from a layer to the layers or packages that it lists."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import walk
from code_kit.index.graph.graph import Graph, Import
from code_kit.rules.config.model import Config
from code_kit.rules.exceptions import Exceptions
from code_kit.rules.kinds.packages import names_package
from code_kit.rules.rule import Layer, Rule
from code_kit.rules.violation import MAX_CHAIN_HOPS, Violation, violation_of

_ADVICE = "Cut the chain: use `import type`, split the file that needs both sides, or pass the dependency in."


def violations(graph: Graph, config: Config, exceptions: Exceptions) -> Iterator[Violation]:
    if not config.has_reach_rules:
        return
    outgoing = defaultdict(list)
    for found in graph.imports("runtime"):
        outgoing[found.source].append(found)
    for layer in config.layers.values():
        if layer.must_not_reach:
            starts = [
                path
                for path, found in outgoing.items()
                if found[0].source_layer == layer.name and not config.ignore(path)
            ]
            yield from _Chains(layer, layer.must_not_reach, outgoing, exceptions).violations(starts)


class _Chains:
    def __init__(self, layer: Layer, rule: Rule, outgoing: dict[str, list[Import]], exceptions: Exceptions) -> None:
        self._layer = layer.name
        self._rule = rule
        self._outgoing = outgoing
        self._exceptions = exceptions
        self._forbidden_layers = rule.document.get("layers", ())
        self._forbidden_packages = Globs(rule.document.get("packages", ()), below=False)
        self._verdicts: dict[tuple[str, str], bool] = {}

    def violations(self, starts: list[str]) -> Iterator[Violation]:
        on_paths = self._search(starts, self._outgoing)
        # An excused import is taken out, so the imports that only led to it are excused too.
        remaining = [found for found in on_paths if not self._exceptions.excuse("reach", found)]
        if len(remaining) < len(on_paths):
            outgoing = defaultdict(list)
            for found in remaining:
                outgoing[found.source].append(found)
            remaining = self._search(starts, outgoing)
        for found in remaining:
            last = found if self._is_end(found) else self._end_of[found.target or ""]
            is_package = last.target_layer not in self._forbidden_layers
            end = f"the package {last.package}" if is_package else f"{last.target} ({last.target_layer})"
            message = f"imports {found.specifier}, and so {self._layer} reaches {end}, which it must not."
            violation = violation_of(
                self._rule, "reach", found, message, _ADVICE, by_package=is_package and last is found
            )
            entry = violation.entry._replace(layer=self._layer)
            yield violation._replace(
                entry=entry, chain=partial(self._chain, found), finding=f"{self._layer} {last.source} {end}"
            )

    def _search(self, starts: list[str], outgoing: dict[str, list[Import]]) -> list[Import]:
        """Each import on a path from a start to the first forbidden target."""
        ends: dict[str, list[Import]] = defaultdict(list)
        incoming = defaultdict(list)

        def onwards(path: str) -> Iterator[tuple[str, Import]]:
            for found in outgoing.get(path, ()):
                if self._is_end(found):
                    ends[path].append(found)
                elif found.state == "file" and found.target:
                    incoming[found.target].append(found)
                    yield found.target, found

        self._way_in = walk(starts, onwards)
        leading_on = walk(ends, lambda path: ((found.source, found) for found in incoming[path]))
        self._way_out = {path: step or ends[path][0] for path, step in leading_on.items()}
        self._end_of: dict[str, Import] = {}
        for path, step in leading_on.items():
            self._end_of[path] = self._end_of[step.target or ""] if step else ends[path][0]
        return [found for path in leading_on for found in (*ends.get(path, ()), *incoming[path])]

    def _is_end(self, found: Import) -> bool:
        if found.target_layer in self._forbidden_layers:
            return True
        if not found.package or found.target_layer == self._layer:
            return False
        key = (found.specifier, found.package)
        if key not in self._verdicts:
            self._verdicts[key] = names_package(self._forbidden_packages, found)
        return self._verdicts[key]

    def _chain(self, found: Import) -> list[Import]:
        chain = [found]
        while len(chain) < MAX_CHAIN_HOPS // 2 and (step := self._way_in[chain[0].source]):
            chain.insert(0, step)
        while len(chain) < MAX_CHAIN_HOPS and not self._is_end(chain[-1]):
            chain.append(self._way_out[chain[-1].target or ""])
        return chain
