"""The source files that a manifest, a lockfile or a tsconfig applies to, though they do not import it."""

from collections import defaultdict
from collections.abc import Iterable

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.analyzer.resolution.manifests import INSTALL_FILES
from code_kit.documents import strings
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph.graph import Graph
from code_kit.paths import basename, parent


def configured_files(graph: Graph, paths: Iterable[str]) -> list[str]:
    """Paths are relative to the root, and may lie above it."""
    project, snapshot = graph.project, graph.listing
    listed = list(map(project.from_top, paths))
    folders = {parent(path) for path in listed if basename(path) in INSTALL_FILES}
    found = {path for folder in folders for path in snapshot.below(folder and folder + "/")}
    if documents := _documents(listed):
        found.update(_compiled_with(graph, sorted(filter(_is_tsconfig, _extending(graph, documents)))))
    return [project.from_root(path) for path in found if snapshot.is_source(path)]


def settings_among(graph: Graph, paths: Iterable[str]) -> set[str]:
    """Those whose whole effect `configured_files` gives."""
    listed = list(map(graph.project.from_top, paths))
    found = {path for path in listed if basename(path) in INSTALL_FILES}
    if documents := _documents(listed):
        found |= _extending(graph, documents).intersection(documents)
    return set(map(graph.project.from_root, found))


def _documents(paths: list[str]) -> list[str]:
    """A tsconfig can extend a JSON file of any name."""
    return [path for path in paths if path.endswith(".json") and basename(path) not in INSTALL_FILES]


def _extending(graph: Graph, documents: list[str]) -> set[str]:
    """The tsconfigs and their bases that are one of the documents, or extend one at any remove."""
    resolver = graph.resolver
    configs = [path for path in graph.listing.paths if is_settings(path) and _is_tsconfig(path)]
    extenders = defaultdict(list)
    known = set(configs)
    for path in configs:
        for specifier in strings((resolver.finder.settings(path) or {}).get("extends")):
            if base := resolver.tsconfigs.extended(parent(path), specifier.replace("\\", "/")):
                extenders[graph.listing.real(base)].append(path)
                configs += {base} - known
                known.add(base)
    return reachable(documents, extenders) & known


def _compiled_with(graph: Graph, paths: list[str]) -> list[str]:
    """The files that one of the tsconfigs owns, or includes from beside their own, as tsconfig.build.json does."""
    resolver, snapshot = graph.resolver, graph.listing
    configs = set(filter(None, map(resolver.tsconfigs.load, paths)))
    in_folder = defaultdict(list)
    for config in configs:
        in_folder[config.folder].append(config)

    def is_configured(path: str) -> bool:
        importer = resolver.importer(path)
        if importer.tsconfig in configs or importer.nearest_tsconfig in configs:
            return True
        beside = in_folder.get(importer.nearest_tsconfig.folder, ()) if importer.nearest_tsconfig else configs
        return any(config.includes(path) for config in beside)

    below = {path for folder in in_folder for path in snapshot.below(folder and folder + "/")}
    return [path for path in below if snapshot.is_source(path) and is_configured(path)]


def _is_tsconfig(path: str) -> bool:
    return basename(path).startswith(("tsconfig", "jsconfig"))
