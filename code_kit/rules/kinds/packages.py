"""`denyPackages`: a layer does not import the packages that it lists."""

from collections.abc import Iterator, Mapping

from code_kit.analyzer.resolution.builtins import spellings
from code_kit.globs import Globs
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.rules.kinds.kind import GLOBS, RuleKind
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Document, Layer, Rule
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import listed


class DeniedPackages(RuleKind):
    name = "package"
    summary = "A layer does not import the packages that it denies."
    sees_loads = False
    is_part_of_layers = True
    compared_keys = ("denyPackages",)
    schema = {"denyPackages": {"description": "Packages and builtins that this layer may not import."} | GLOBS}

    def __init__(self, document: Document, layers: Mapping[str, Layer]) -> None:
        super().__init__(document, layers)
        self._denied = {
            name: Globs(layer.document.get("denyPackages", ()), below=False) for name, layer in layers.items()
        }
        self.rules += (layer for name, layer in layers.items() if self._denied[name])

    def violations(self, scope: Scope) -> Iterator[Violation]:
        def is_denied(source_layer: str, specifier: str, package: str) -> bool:
            return bool(source_layer and package) and matches_package(self._denied[source_layer], specifier, package)

        denying = [name for name, patterns in self._denied.items() if patterns]
        conditions = where.OF_A_PACKAGE, where.one_of("source_layer", denying), where.holds(is_denied)
        yield from filter(None, map(self._judge, scope.graph.imports(self.files(scope), *conditions)))
        for layer in denying:
            yield from scope.barrels.violations(layer, self._judge)

    def describe(self, rule: Rule) -> str:
        return f"never imports {listed(rule.document['denyPackages'])}"

    def forbidden_samples(self) -> list[str]:
        return [name.replace("*", "sample") for denied in self._denied.values() for name in denied.patterns]

    def _judge(self, found: Import, via: str = "") -> Violation | None:
        layer = self.layers[found.source_layer or ""]
        denied = self._denied[layer.name]
        # A pattern such as `@shop/*` is not meant for the layer's own package. Its very name is.
        is_own = found.target_layer == layer.name and not {found.package, found.specifier}.intersection(denied.patterns)
        if is_own or not names_package(denied, found):
            return None
        others = [other for other, patterns in self._denied.items() if not names_package(patterns, found)]
        place = f"a layer that may ({listed(others)})" if others else "a file outside the layers"
        message = f"imports {found.specifier}{via}, but {layer.name} may not import the package {found.package}."
        advice = f"Use it in {place}, and pass the result in."
        return violation_of(layer, self.name, found, message, advice, by_package=True)


def names_package(patterns: Globs, found: Import) -> bool:
    return found.package is not None and matches_package(patterns, found.specifier, found.package)


def matches_package(patterns: Globs, specifier: str, package: str) -> bool:
    names = spellings(package) if specifier.startswith(".") else spellings(package) | spellings(specifier)
    return any(map(patterns, names))
