"""`mustNotReach`: no chain of runtime imports leads from a layer to the layers or packages that it lists."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from code_kit.analyzer.loads import NEVER, passes_client
from code_kit.documents import field
from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import reachable, walk
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.rules.kinds.kind import GLOBS, NAMES, RuleKind, rule_schema
from code_kit.rules.kinds.layers import unknown_layers
from code_kit.rules.kinds.packages import names_package
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Document, Layer, Problems, Rule
from code_kit.rules.violation import MAX_CHAIN_HOPS, Violation, violation_of
from code_kit.wording import listed

_ADVICE = "Cut the chain: use `import type`, split the file that needs both sides, or pass the dependency in."


_RULE = rule_schema(
    "What this layer may not load at run time through any chain of imports.", layers=NAMES, packages=GLOBS
)
del _RULE["properties"]["paths"], _RULE["properties"]["exclude"]


class Reach(RuleKind):
    name = "reach"
    summary = "No chain of runtime imports leads from a layer to what it must not reach."
    is_part_of_layers = True
    compared_keys = ("layers", "packages", "mode")
    schema = {"mustNotReach": _RULE}
    entry_key = "layer"
    needs_whole_graph = True

    def __init__(self, document: Document, layers: Mapping[str, Layer]) -> None:
        super().__init__(document, layers)
        for layer in layers.values():
            own = layer.document.get("mustNotReach", {})
            if own.get("layers") or own.get("packages"):
                self.rules.append(Rule(layer.document | own))
        self._packages = Globs((name for rule in self.rules for name in rule.document.get("packages", ())), below=False)

    def violations(self, scope: Scope) -> Iterator[Violation]:
        outgoing = _by_source(scope.graph.imports(where.ALL, where.MAY_LOAD))
        for rule in self.rules:
            yield from _Chains(rule, outgoing, scope).violations(_starts(rule, scope))

    def describe(self, rule: Rule) -> str:
        return f"must not reach {listed(rule.document.get('layers', []) + rule.document.get('packages', []))}"

    @classmethod
    def problems(cls, document: object) -> Problems:
        yield from unknown_layers(document, "mustNotReach", "layers")
        for index, layer in enumerate(field(document, "layers", list)):
            if field(layer, "name", str) in field(field(layer, "mustNotReach", dict), "layers", list):
                yield ("layers", index, "mustNotReach", "layers"), "a layer always reaches itself."

    def reads(self, scope: Scope) -> Collection[str]:
        targets = defaultdict(list)
        for source, target in scope.graph.edges(where.ALL, where.MAY_LOAD, where.OF_A_FILE):
            targets[source].append(target)
        return reachable((path for rule in self.rules for path in _starts(rule, scope)), targets)

    def edge(self, found: Import) -> Hashable:
        may_lead_on = (found.target or names_package(self._packages, found)) and found.loads != NEVER
        return (found.state, found.target or found.specifier, found.directive) if may_lead_on else None


def _starts(rule: Rule, scope: Scope) -> list[str]:
    in_layer = scope.graph.importers(where.one_of("source_layer", [rule.document["name"]]))
    return sorted(path for path in in_layer if not scope.ignore(path))


def _by_source(imports: list[Import]) -> dict[str, list[Import]]:
    outgoing = defaultdict(list)
    for found in imports:
        outgoing[found.source].append(found)
    return outgoing


_Place = tuple[str, bool]
"""A file, and whether the chain has passed a `use client` file before it."""


class _Hop(NamedTuple):
    start: _Place
    found: Import
    end: _Place | None
    """None where the target is forbidden."""


class _Chains:
    def __init__(self, rule: Rule, outgoing: dict[str, list[Import]], scope: Scope) -> None:
        self._layer: str = rule.document["name"]
        self._rule = rule
        self._outgoing = outgoing
        self._scope = scope
        self._forbidden_layers = rule.document.get("layers", ())
        self._forbidden_packages = Globs(rule.document.get("packages", ()), below=False)
        self._verdicts: dict[tuple[str, str], bool] = {}

    def violations(self, starts: list[str]) -> Iterator[Violation]:
        def narrowed(hops: list[_Hop], keeps: Callable[[Import], bool]) -> list[_Hop]:
            on_paths = {hop.found for hop in hops}
            kept = set(filter(keeps, on_paths))
            if len(kept) == len(on_paths):
                return hops
            sources = {found.source for found in kept}
            return self._search(starts, {path: [it for it in self._outgoing[path] if it in kept] for path in sources})

        hops = self._search(starts, self._outgoing)
        self._scope.graph.prepare_loads([hop.found for hop in hops])
        hops = narrowed(hops, lambda found: found.loads != NEVER)
        # An excused import is taken out, so the imports that only led to it are excused too.
        for hop in narrowed(hops, lambda found: not self._scope.exceptions.excuse("reach", found, self._layer)):
            found, last = hop.found, self._end_of[hop.end] if hop.end else hop.found
            is_package = last.target_layer not in self._forbidden_layers
            end = f"the package {last.package}" if is_package else f"{last.target} ({last.target_layer})"
            message = f"imports {found.specifier}, and so {self._layer} reaches {end}, which it must not."
            by_package = is_package and last is found
            violation = violation_of(
                self._rule, "reach", found, message, _ADVICE, by_package=by_package, name=self._layer
            )
            yield violation._replace(chain=partial(self._chain, hop), finding=f"{self._layer} {last.source} {end}")

    def _search(self, starts: list[str], outgoing: dict[str, list[Import]]) -> list[_Hop]:
        """Each hop on a path from a start to the first forbidden target."""
        ends: dict[_Place, list[_Hop]] = defaultdict(list)
        incoming = defaultdict(list)

        def onwards(place: _Place) -> Iterator[tuple[_Place, _Hop]]:
            imports = outgoing.get(place[0])
            has_passed = passes_client(imports[0].directive, place[1]) if imports else None
            if not imports or has_passed is None:
                return
            for found in imports:
                if self._is_end(found):
                    ends[place].append(_Hop(place, found, None))
                elif found.state == "file" and found.target:
                    hop = _Hop(place, found, following := (found.target, has_passed))
                    incoming[following].append(hop)
                    yield following, hop

        self._way_in = walk(((path, False) for path in starts), onwards)
        leading_on = walk(ends, lambda place: ((hop.start, hop) for hop in incoming[place]))
        self._way_out = {place: hop or ends[place][0] for place, hop in leading_on.items()}
        self._end_of: dict[_Place, Import] = {}
        for place, hop in self._way_out.items():
            self._end_of[place] = self._end_of[hop.end] if hop.end else hop.found
        return [hop for place in leading_on for hop in (*ends.get(place, ()), *incoming[place])]

    def _is_end(self, found: Import) -> bool:
        if found.target_layer in self._forbidden_layers:
            return True
        if not found.package or found.target_layer == self._layer:
            return False
        key = (found.specifier, found.package)
        if key not in self._verdicts:
            self._verdicts[key] = names_package(self._forbidden_packages, found)
        return self._verdicts[key]

    def _chain(self, hop: _Hop) -> list[Import]:
        chain = [hop]
        while len(chain) < MAX_CHAIN_HOPS // 2 and (earlier := self._way_in[chain[0].start]):
            chain.insert(0, earlier)
        while len(chain) < MAX_CHAIN_HOPS and chain[-1].end:
            chain.append(self._way_out[chain[-1].end])
        return [step.found for step in chain]
