"""The layers to which code could move, so that both its importer and its present layer may import it."""

from collections.abc import Collection

from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.rules.config.model import Config
from code_kit.rules.rule import Layer


def shared_layers(graph: Graph, config: Config, found: Import, files: Collection[str], is_type: bool) -> list[str]:
    """Only those that may import what the `files` do. A type is taken to need none of that. The lowest come first."""
    sides = [config.layers[name] for name in (found.source_layer, found.target_layer) if name]
    shared = [
        layer
        for layer in config.layers.values()
        if all(layer.name in _importable(side, is_type) for side in sides) and layer.name != found.target_layer
    ]
    if shared and not is_type:
        needed = [it for it in graph.imports(files) if it.target not in files]
        shared = [layer for layer in shared if all(_may_have(layer, it) for it in needed)]
    return [layer.name for layer in sorted(shared, key=lambda layer: len(layer.document["mayImport"]))]


def _importable(layer: Layer, is_type: bool) -> list[str]:
    return [layer.name, *layer.document["mayImport"], *(layer.document.get("mayImportTypes", ()) if is_type else ())]


def _may_have(layer: Layer, found: Import) -> bool:
    if found.state == "file":
        return not found.target_layer or found.target_layer in _importable(layer, bool(found.type_only))
    return layer.document.keys().isdisjoint(("denyPackages", "mustNotReach"))
