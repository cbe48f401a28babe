"""`mayImport` and `mayImportTypes`: a layer imports only itself and the layers that it lists."""

import re
from collections.abc import Collection, Iterator, Mapping

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.documents import field
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.rules.kinds.kind import NAMES, RuleKind
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Document, Layer, Problems, Rule
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import listed, suggestion

_OF_TESTS = r"(?i)(?<![a-z])(?:tests?|specs?|e2e|stories|mocks?|fixtures?)(?![a-z])"


class Layers(RuleKind):
    name = "layer"
    summary = "A layer imports only itself and the layers that it lists."
    sees_loads = False
    is_part_of_layers = True
    compared_keys = ("paths", "exclude", "mayImport", "mayImportTypes", "mode")
    schema = {
        "mayImport": {"description": "The other layers that this one may import."} | NAMES,
        "mayImportTypes": {"description": "Layers from which only types may be imported."} | NAMES,
    }

    def __init__(self, document: Document, layers: Mapping[str, Layer]) -> None:
        super().__init__(document, layers)
        self.rules += layers.values()
        self._allowed = {name: _may_import(layer) for name, layer in layers.items()}

    def violations(self, scope: Scope) -> Iterator[Violation]:
        yield from filter(
            None, map(self._judge, scope.graph.imports(self.files(scope), where.leaves_layers(self._allowed)))
        )
        for layer in self.layers:
            yield from scope.barrels.violations(layer, self._judge)

    def describe(self, rule: Rule) -> str:
        values = _may_import(rule)
        types = [f"types from {name}" for name in rule.document.get("mayImportTypes", ()) if name not in values]
        return f"may import only {listed(values + types, 20)}" if values or types else "may import no other layer"

    @classmethod
    def problems(cls, document: object) -> Problems:
        for key in cls.schema:
            yield from unknown_layers(document, key)

    def reads(self, scope: Scope) -> Collection[str]:
        return scope.barrels.paths

    def _judge(self, found: Import, via: str = "") -> Violation | None:
        layer, target = self.layers[found.source_layer or ""], found.target_layer
        if target is None or target == layer.name or target in self._allowed[layer.name]:
            return None
        imported = f"imports {found.specifier}{via} ({target})"
        if target in layer.document.get("mayImportTypes", ()):
            if found.type_only or found.source.endswith(DECLARATIONS):
                return None
            message = f"{imported} at run time, but {layer.name} may import only its types."
            return violation_of(layer, self.name, found, message, "Use `import type`, or pass the value in.")
        nearest_first = sorted(self._allowed, key=lambda other: len(self._allowed[other]))
        importers = [other for other in nearest_first if target in self._allowed[other]]
        importers = [other for other in importers if _is_for_tests(layer) or not _is_for_tests(self.layers[other])]
        place = f"a layer that may import {target} ({listed(importers)})" if importers else target
        advice = f"Move this code to {place}, or pass the dependency in."
        return violation_of(layer, self.name, found, f"{imported}, but {layer.name} {self.describe(layer)}.", advice)


def unknown_layers(document: object, *keys: str) -> Problems:
    """Checks the list of layers that each layer has under some nested keys."""
    layers = field(document, "layers", list)
    names = [field(layer, "name", str) for layer in layers]
    for index, holder in enumerate(layers):
        for key in keys[:-1]:
            holder = field(holder, key, dict)
        for position, name in enumerate(field(holder, keys[-1], list)):
            if isinstance(name, str) and name not in names:
                yield ("layers", index, *keys, position), f'there is no layer "{name}".{suggestion(name, names)}'


def _may_import(layer: Rule) -> list[str]:
    return [name for name in layer.document["mayImport"] if name != layer.document["name"]]


def _is_for_tests(layer: Layer) -> bool:
    """Such a layer may import much, but is no place for the product's code."""
    return bool(re.search(_OF_TESTS, layer.name)) or all(re.search(_OF_TESTS, glob) for glob in layer.paths.patterns)
