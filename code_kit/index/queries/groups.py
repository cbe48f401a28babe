"""Puts files into the groups that a picture or a cycle search takes as its nodes."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from code_kit.paths import parent
lazy from code_kit.index.graph.graph import Graph
lazy from code_kit.index.queries.tags import Manifests

GROUPINGS = ("folder", "package", "layer", "file")
CYCLE_GROUPINGS = (*GROUPINGS, "project")
DEFAULT_DEPTH = 2
ROOT = "."
NO_LAYER = "(no layer)"
_NO_PROJECT = "(no project)"
UNGROUPED = {NO_LAYER, _NO_PROJECT}


def grouping(
    graph: Graph, by: str, depth: int = DEFAULT_DEPTH, borrowed: Manifests | None = None
) -> Callable[[str], str]:
    """Gives the node of a root-relative path. `by` is in CYCLE_GROUPINGS, and a folder is cut to `depth` segments.

    `borrowed` has the packages and projects of another snapshot.
    """
    project = graph.project

    @cache
    def cut(folder: str) -> str:
        return "/".join(folder.split("/")[:depth]) or ROOT

    @cache
    def shared_names() -> set[str]:
        packages = filter(None, map(graph.package_around, set(map(parent, graph.sources()))))
        counts = Counter(name for name, _ in {(package.name, package.folder) for package in packages})
        return {name for name, count in counts.items() if name and count > 1}

    @cache
    def package_around(folder: str) -> str:
        if borrowed:
            return home_of(folder) or cut(folder)
        package = graph.package_around(folder)
        if package is None:
            return cut(folder)
        home = project.from_root(package.folder) or ROOT
        return f"{package.name} ({home})" if package.name in shared_names() else package.name or home

    @cache
    def manifests() -> Manifests:
        return borrowed or Manifests(graph.snapshot, graph.resolver.finder.kept)

    @cache
    def home_of(folder: str) -> str | None:
        """The folder of its project, or of its package."""
        if by in manifests().starts_here(folder):
            return folder or ROOT
        return home_of(parent(folder)) if folder else None

    node_of: dict[str, Callable[[str], str]] = {
        "folder": lambda path: cut(parent(path)),
        "package": lambda path: package_around(parent(path)),
        "project": lambda path: home_of(parent(path)) or _NO_PROJECT,
        "layer": lambda path: graph.options.layer_of(path) or NO_LAYER,
        "file": lambda path: path,
    }
    return node_of[by]
