"""Puts files into the groups that a picture or a cycle search takes as its nodes."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from code_kit.paths import join, parent, upwards
lazy from code_kit.index.graph.graph import Graph

GROUPINGS = ("folder", "package", "layer", "file")
CYCLE_GROUPINGS = (*GROUPINGS, "project")
DEFAULT_DEPTH = 2
ROOT = "."
NO_LAYER = "(no layer)"
_NO_PROJECT = "(no project)"
UNGROUPED = {NO_LAYER, _NO_PROJECT}


def grouping(graph: Graph, by: str, depth: int = DEFAULT_DEPTH) -> Callable[[str], str]:
    """Gives the node of a root-relative path. `by` is in CYCLE_GROUPINGS, and a folder is cut to `depth` segments."""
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
        package = graph.package_around(folder)
        if package is None:
            return cut(folder)
        home = project.from_root(package.folder) or ROOT
        return f"{package.name} ({home})" if package.name in shared_names() else package.name or home

    @cache
    def is_project(folder: str) -> bool:
        """To Nx, a package.json inside a project starts another only if the workspace lists it, or it has `nx`."""
        if graph.has_file(join(folder, "project.json")):
            return True
        packages, top = graph.resolver.packages, project.from_top(folder)
        if not (package := packages.at(top)):
            return False
        members = (packages.workspaces.members(root).get(package.name, ()) for root in upwards(parent(top)))
        return "nx" in package.manifest or (bool(top) and any(top in folders for folders in members))

    @cache
    def project_around(folder: str) -> str:
        if (home := next(filter(is_project, upwards(folder)), None)) is not None:
            return home or ROOT
        # The package at the root is the workspace itself, whose configs every project may import.
        package = graph.resolver.packages.project(project.from_top(folder))
        return (project.from_root(package.folder) if package else "") or _NO_PROJECT

    node_of: dict[str, Callable[[str], str]] = {
        "folder": lambda path: cut(parent(path)),
        "package": lambda path: package_around(parent(path)),
        "project": lambda path: project_around(parent(path)),
        "layer": lambda path: graph.options.layer_of(path) or NO_LAYER,
        "file": lambda path: path,
    }
    return node_of[by]
