"""The files whose imports may have other targets once some files have come or gone."""

from collections.abc import Collection

from code_kit.analyzer.resolution.finder import change_keys, is_settings
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph


def may_be_retargeted(graph: Graph, paths: Collection[str]) -> list[str]:
    """`paths` are from the top."""
    graph.load(where.ALL)
    if any(is_settings(path) or path.endswith(".json") or path in graph.listing.links for path in paths):
        return graph.importers()  # A tsconfig may extend a JSON file of any name.
    return graph.files_that_probed({key for path in paths for key in change_keys(path)})
