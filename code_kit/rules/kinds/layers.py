"""`mayImport` and `mayImportTypes`: a layer imports only itself and the layers that it lists."""

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.index.graph.graph import Graph, Import, marks
from code_kit.rules.config.model import Config
from code_kit.rules.rule import Layer
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import listed


def violations(graph: Graph, config: Config) -> list[Violation]:
    cases = []
    parameters: list[str] = []
    for layer in config.layers.values():
        cases.append(f"WHEN ? THEN target_layer NOT IN ({marks(layer.may_import)})")
        parameters += [layer.name, *layer.may_import]
    if not cases:
        return []
    crossing = graph.imports(f"source_layer != target_layer AND CASE source_layer {' '.join(cases)} END", parameters)
    return [found for item in crossing if (found := judge(config, item))]


def judge(config: Config, found: Import, via: str = "") -> Violation | None:
    """`via` describes the barrel that the import came through."""
    layer, target = config.layers[found.source_layer or ""], found.target_layer
    if target is None or target == layer.name or target in layer.may_import:
        return None
    imported = f"imports {found.specifier}{via} ({target})"
    if target in layer.may_import_types:
        if found.type_only or found.source.endswith(DECLARATIONS):
            return None
        message = f"{imported} at run time, but {layer.name} may import only its types."
        return violation_of(layer, "layer", found, message, "Use `import type`, or pass the value in.")
    message = f"{imported}, but {layer.name} may import {allowed_by(layer)}."
    nearest_first = sorted(config.layers.values(), key=lambda other: len(other.may_import))
    hosts = [other.name for other in nearest_first if target in other.may_import]
    place = f"a layer that may import {target} ({listed(hosts)})" if hosts else target
    advice = f"Move this code to {place}, or pass the dependency in."
    return violation_of(layer, "layer", found, message, advice)


def allowed_by(layer: Layer) -> str:
    types = [f"types from {name}" for name in layer.may_import_types if name not in layer.may_import]
    return f"only {listed(layer.may_import + types, 20)}" if layer.may_import or types else "no other layer"
