"""The files whose imports may have other targets once some files have come or gone."""

from collections.abc import Collection

from code_kit.analyzer.resolution.finder import change_keys, is_settings
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph

_MAX_SQL_KEYS = 40


def may_be_retargeted(graph: Graph, paths: Collection[str]) -> list[str]:
    """`paths` are from the top."""
    graph.load(where.ALL)
    if any(is_settings(path) or path.endswith(".json") or path in graph.listing.links for path in paths):
        return graph.importers()  # A tsconfig may extend a JSON file of any name.
    keys = {key for path in paths for key in change_keys(path)}
    if len(keys) > _MAX_SQL_KEYS:
        probed_one = where.holds(lambda probed: not keys.isdisjoint(probed[1:-1].split("/")))
    else:
        tests = " OR ".join("instr(probed, ?)" for _ in keys) or "0"
        probed_one = where.Condition(tests, tuple(f"/{key}/" for key in keys))
    return graph.importers(where.ALL, probed_one)
