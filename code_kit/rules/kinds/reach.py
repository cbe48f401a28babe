"""`mustNotReach`: no chain of runtime imports leads from a layer to the layers or packages that it lists."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import partial

from code_kit.documents import field
from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import reachable, walk
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.rules.exceptions import Exceptions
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
        outgoing = _by_source(scope.graph.imports(where.ALL, where.RUNTIME))
        for rule in self.rules:
            yield from _Chains(rule, outgoing, scope.exceptions).violations(_starts(rule, scope))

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
        for source, target in scope.graph.edges(where.ALL, where.RUNTIME, where.OF_A_FILE):
            targets[source].append(target)
        return reachable((path for rule in self.rules for path in _starts(rule, scope)), targets)

    def edge(self, found: Import) -> Hashable:
        may_lead_on = found.runtime and (found.target or names_package(self._packages, found))
        return (found.state, found.target or found.specifier) if may_lead_on else None


def _starts(rule: Rule, scope: Scope) -> list[str]:
    in_layer = scope.graph.sources(where.one_of("source_layer", [rule.document["name"]]))
    return sorted(path for path in in_layer if not scope.ignore(path))


def _by_source(imports: list[Import]) -> dict[str, list[Import]]:
    outgoing = defaultdict(list)
    for found in imports:
        outgoing[found.source].append(found)
    return outgoing


class _Chains:
    def __init__(self, rule: Rule, outgoing: dict[str, list[Import]], exceptions: Exceptions) -> None:
        self._layer: str = rule.document["name"]
        self._rule = rule
        self._outgoing = outgoing
        self._exceptions = exceptions
        self._forbidden_layers = rule.document.get("layers", ())
        self._forbidden_packages = Globs(rule.document.get("packages", ()), below=False)
        self._verdicts: dict[tuple[str, str], bool] = {}

    def violations(self, starts: list[str]) -> Iterator[Violation]:
        on_paths = self._search(starts, self._outgoing)
        # An excused import is taken out, so the imports that only led to it are excused too.
        remaining = [found for found in on_paths if not self._exceptions.excuse("reach", found, self._layer)]
        if len(remaining) < len(on_paths):
            remaining = self._search(starts, _by_source(remaining))
        for found in remaining:
            last = found if self._is_end(found) else self._end_of[found.target or ""]
            is_package = last.target_layer not in self._forbidden_layers
            end = f"the package {last.package}" if is_package else f"{last.target} ({last.target_layer})"
            message = f"imports {found.specifier}, and so {self._layer} reaches {end}, which it must not."
            by_package = is_package and last is found
            violation = violation_of(
                self._rule, "reach", found, message, _ADVICE, by_package=by_package, name=self._layer
            )
            yield violation._replace(chain=partial(self._chain, found), finding=f"{self._layer} {last.source} {end}")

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
