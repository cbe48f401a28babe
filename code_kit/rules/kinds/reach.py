"""`mustNotReach`: no chain of runtime imports leads from a layer to the layers or packages that it lists."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping

from code_kit.analyzer.loads import NEVER
from code_kit.documents import field
from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import Targets, grouped, reachable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.rules.kinds.chains import Chains, Link
from code_kit.rules.kinds.kind import GLOBS, NAMES, RuleKind, rule_schema
from code_kit.rules.kinds.layers import unknown_layers
from code_kit.rules.kinds.packages import matches_package, names_package
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Document, Layer, Problems, Rule
from code_kit.rules.violation import CHAIN_ADVICE, Violation, violation_of
from code_kit.wording import listed
lazy from code_kit.index.queries.edges import edges_of

_Files = tuple[set[str], Targets]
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
        for rule in self.rules:
            ends = _Ends(rule)
            starts, last_files = ends.first_and_last_files(scope)
            if last_files:
                chains = Chains(scope, (self.name, rule.document["name"]), edges_of(scope.graph), ends.is_end)
                yield from map(ends.violation, chains.links(_unless_ignored(scope, starts), last_files))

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
        starts = scope.graph.importers(
            where.ALL, where.one_of("source_layer", [it.document["name"] for it in self.rules])
        )
        return reachable(_unless_ignored(scope, set(starts)), targets)

    def edge(self, found: Import) -> Hashable:
        may_lead_on = (found.target or names_package(self._packages, found)) and found.loads != NEVER
        return (found.state, found.target or found.specifier, found.directive) if may_lead_on else None


def _unless_ignored(scope: Scope, paths: set[str]) -> set[str]:
    return {path for path in paths if not scope.ignore(path)} if scope.ignore else paths


class _Ends:
    """What one layer must not reach."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._layer: str = rule.document["name"]
        self._layers = rule.document.get("layers", ())
        self._packages = Globs(rule.document.get("packages", ()), below=False)
        self._verdicts: dict[tuple[str, str], bool] = {}

    def first_and_last_files(self, scope: Scope) -> _Files:
        """Those of the layer; and at least those in which a chain can end, with their targets in forbidden layers."""
        graph = scope.graph

        def is_named(specifier: str, package: str | None) -> bool:
            return package is not None and matches_package(self._packages, specifier, package)

        def among(files: where.Files) -> _Files:
            found = graph.imports(files, where.MAY_LOAD, where.enters_layers(self._layers))
            last = grouped((one.source, one.target or "") for one in found)
            if self._packages:
                found = graph.imports(files, where.MAY_LOAD, where.OF_A_PACKAGE, where.holds(is_named))
                last = dict.fromkeys((one.source for one in found), ()) | last
            in_layer = graph.importers(files, where.one_of("source_layer", [self._layer]))
            return set(in_layer), last

        def fit(stored: _Files, changed: set[str]) -> _Files:
            first, last = among(changed)
            return stored[0] - changed | first, {
                path: ends for path, ends in stored[1].items() if path not in changed
            } | last

        key = f"first and last files {[self._layer, *self._layers]!a} {self._packages.patterns!a}"
        return graph.summaries.get(key, lambda: among(where.ALL), fit)

    def is_end(self, found: Import) -> bool:
        if found.target_layer in self._layers:
            return True
        if not found.package or found.target_layer == self._layer:
            return False
        key = (found.specifier, found.package)
        if key not in self._verdicts:
            self._verdicts[key] = names_package(self._packages, found)
        return self._verdicts[key]

    def violation(self, link: Link) -> Violation:
        found, last, chain = link
        is_package = last.target_layer not in self._layers
        end = f"the package {last.package}" if is_package else f"{last.target} ({last.target_layer})"
        message = f"imports {found.specifier}, and so {self._layer} reaches {end}, which it must not."
        by_package = is_package and last is found
        finding = f"{self._layer} {last.source} {end}"
        return violation_of(
            self._rule,
            "reach",
            found,
            message,
            CHAIN_ADVICE,
            by_package=by_package,
            name=self._layer,
            chain=chain,
            finding=finding,
        )
