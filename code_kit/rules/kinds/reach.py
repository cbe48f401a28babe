"""`mustNotReach`: no chain of runtime imports leads from a layer to the layers or packages that it lists."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Set
from functools import partial

from code_kit.analyzer.loads import EAGER, LAZY, NEVER
from code_kit.documents import field
from code_kit.globs import Globs
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.searches import imports_from, leading_to
from code_kit.rules.kinds.chains import ADVICE, Chains, Link, by_source
from code_kit.rules.kinds.kind import GLOBS, NAMES, RuleKind, rule_schema
from code_kit.rules.kinds.layers import unknown_layers
from code_kit.rules.kinds.packages import matches_package, names_package
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Document, Layer, Problems, Rule
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import listed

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
        graph = scope.graph
        for rule in self.rules:
            ends = _Ends(rule)
            leading_on = leading_to(graph, ends.last_files(scope))
            if scope.only is not None and scope.only.isdisjoint(leading_on):
                continue
            starts = _starts(rule, scope, leading_on)
            outgoing = by_source(imports_from(graph, starts, leading_on, ends.or_into(leading_on), ends.is_end))
            is_excused = partial(scope.exceptions.excuse, self.name, name=rule.document["name"])
            yield from map(
                ends.violation, Chains(graph, ends.is_end, (EAGER, LAZY)).links(starts, outgoing, is_excused)
            )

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
        return reachable((path for rule in self.rules for path in _starts(rule, scope, where.ALL)), targets)

    def edge(self, found: Import) -> Hashable:
        may_lead_on = (found.target or names_package(self._packages, found)) and found.loads != NEVER
        return (found.state, found.target or found.specifier, found.directive) if may_lead_on else None


def _starts(rule: Rule, scope: Scope, files: where.Files) -> list[str]:
    in_layer = scope.graph.importers(files, where.one_of("source_layer", [rule.document["name"]]))
    return sorted(path for path in in_layer if not scope.ignore(path))


class _Ends:
    """What one layer must not reach."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._layer: str = rule.document["name"]
        self._layers = rule.document.get("layers", ())
        self._packages = Globs(rule.document.get("packages", ()), below=False)
        self._verdicts: dict[tuple[str, str], bool] = {}

    def last_files(self, scope: Scope) -> set[str]:
        """At least those in which a chain can end."""
        graph = scope.graph

        def is_named(specifier: str, package: str | None) -> bool:
            return package is not None and matches_package(self._packages, specifier, package)

        def among(files: where.Files) -> set[str]:
            found = graph.imports(files, where.MAY_LOAD, where.enters_layers(self._layers))
            if self._packages:
                found += graph.imports(files, where.MAY_LOAD, where.OF_A_PACKAGE, where.holds(is_named))
            return {one.source for one in found}

        key = f"last files {self._layers!a} {self._packages.patterns!a}"
        return graph.summaries.get(key, lambda: among(where.ALL), lambda stored, changed: stored | among(changed))

    def or_into(self, files: Set[str]) -> where.Condition:
        """The import may end a chain, or leads to one of the files."""
        layers, has_packages = self._layers, bool(self._packages)
        return where.holds(
            lambda target, target_layer, package: (
                target in files or target_layer in layers or (has_packages and bool(package))
            )
        )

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
        violation = violation_of(self._rule, "reach", found, message, ADVICE, by_package=by_package, name=self._layer)
        return violation._replace(chain=chain, finding=f"{self._layer} {last.source} {end}")
