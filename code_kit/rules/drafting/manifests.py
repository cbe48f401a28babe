"""What the manifests say: which folders are packages, and which of those depend on each other."""

from collections import Counter
from collections.abc import Iterator

from code_kit.documents import field
from code_kit.index.algorithms.ordering import Pair
from code_kit.index.graph.graph import Graph
from code_kit.index.snapshots.base import Snapshot
from code_kit.paths import parent, upwards

_NEEDED_FIELDS = ("dependencies", "peerDependencies", "optionalDependencies")
_WORKSPACE_SHARE = 0.8


def manifest_folders(snapshot: Snapshot) -> set[str]:
    """The folders with a package.json, or with the project.json of Nx."""
    project = snapshot.project
    found = (path for name in ("package", "project") for path in snapshot.json_files(f"{project.prefix}**/{name}.json"))
    return {parent(project.from_root(path)) for path in found}


def package_of_folders(manifests: set[str], sizes: Counter[str]) -> dict[str, str]:
    """The outermost package around each folder.

    A manifest whose code is mostly in other packages is a workspace's and no package's, unless it is one of a list.
    """
    around = {folder: [above for above in upwards(folder) if above in manifests] for folder in sizes}
    own: Counter[str] = Counter()
    nested: Counter[str] = Counter()
    for folder, packages in around.items():
        for depth, package in enumerate(packages):
            (nested if depth else own)[package] += sizes[folder]

    in_folder = Counter(map(parent, filter(None, manifests)))

    def is_package(folder: str) -> bool:
        is_listed = "/" in folder and in_folder[parent(folder)] > 1
        return bool(folder) and (is_listed or nested[folder] < _WORKSPACE_SHARE * (own[folder] + nested[folder]))

    outermost = {folder: next(filter(is_package, reversed(packages)), "") for folder, packages in around.items()}
    return {folder: package for folder, package in outermost.items() if package}


def declared_dependencies(graph: Graph, folders: set[str]) -> Iterator[tuple[Pair, bool]]:
    """Each package with one that it lists, and whether it needs that for more than development."""
    packages, project = graph.resolver.packages, graph.project
    for folder in sorted(folders):
        if not (package := packages.at(project.from_top(folder))):
            continue
        for name in package.dependencies:
            sibling = packages.sibling(package.folder, name)
            if sibling and (target := project.from_root(sibling.folder)) in folders and target != folder:
                yield (folder, target), any(name in field(package.manifest, key, dict) for key in _NEEDED_FIELDS)
