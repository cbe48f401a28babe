"""`denyPackages`: a layer does not import the packages that it lists."""

from code_kit.analyzer.resolution.builtins import spellings
from code_kit.globs import Globs
from code_kit.index.graph.graph import Graph, Import, marks
from code_kit.rules.config.model import Config
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import listed


def violations(graph: Graph, config: Config) -> list[Violation]:
    denying = [layer.name for layer in config.layers.values() if layer.deny_packages]
    if not denying:
        return []

    def is_denied(layer: str, specifier: str, package: str) -> bool:
        return _matches(config.layers[layer].deny_packages, specifier, package)

    graph.define(is_denied)
    condition = (
        f"package IS NOT NULL AND source_layer IN ({marks(denying)}) AND is_denied(source_layer, specifier, package)"
    )
    return [found for item in graph.imports(condition, denying) if (found := judge(config, item))]


def judge(config: Config, found: Import, via: str = "") -> Violation | None:
    layer = config.layers[found.source_layer or ""]
    if found.target_layer == layer.name or not names_package(layer.deny_packages, found):
        return None
    others = [other.name for other in config.layers.values() if not names_package(other.deny_packages, found)]
    place = f"a layer that may ({listed(others)})" if others else "a file outside the layers"
    message = f"imports {found.specifier}{via}, but {layer.name} may not import the package {found.package}."
    advice = f"Use it in {place}, and pass the result in."
    return violation_of(layer, "package", found, message, advice, by_package=True)


def names_package(patterns: Globs, found: Import) -> bool:
    return found.package is not None and _matches(patterns, found.specifier, found.package)


def _matches(patterns: Globs, specifier: str, package: str) -> bool:
    names = spellings(package) if specifier.startswith(".") else spellings(package) | spellings(specifier)
    return any(map(patterns, names))
