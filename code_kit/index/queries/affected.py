"""What a change can affect: the changed files, those that their settings govern, and all that import any of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.queries.configured import governed_files
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Index
from code_kit.paths import join, parent


class Change(NamedTuple):
    paths: Collection[str]
    """The files that were added, edited or deleted, relative to the root. A renamed one is there under both names."""
    before: Listing | None = None
    """A snapshot that still has the deleted files. It shows which imports used to lead to them."""


class WorkspacePackage(NamedTuple):
    name: str
    """Its folder, if its package.json has no name."""
    folder: str
    """Relative to the root, which is `.`."""


def change_between(before: Listing, after: Listing) -> Change:
    differing = {path for path, _ in before.blobs.items() ^ after.blobs.items()}
    return Change(sorted(map(after.project.from_root, differing)), before)


def affected_files(index: Index, graph: IndexedGraph, change: Change) -> list[str]:
    """The affected paths below the root, sorted. The changed ones are among them, also those that are gone."""
    graph.load_where()
    edges = _edges(graph)
    reached = {*change.paths, *governed_files(graph, change.paths)}
    if change.before and any(_may_retarget(path, graph.snapshot, change.before) for path in change.paths):
        earlier = index.graph(change.before, graph.settings)
        earlier.load_where()
        retargeted = {source for source, _ in set(edges).symmetric_difference(_edges(earlier))}
        reached.update(filter(graph.has_file, retargeted.union(governed_files(earlier, change.paths))))
    importers = defaultdict(list)
    for source, target in edges:
        importers[target].append(source)
    return sorted(path for path in reachable(reached, importers) if not path.startswith("../"))


def packages_holding(graph: IndexedGraph, paths: Iterable[str]) -> list[WorkspacePackage]:
    """The package that each path lies in, by the nearest package.json. Sorted by name."""
    project, packages = graph.project, graph.linker.resolver.packages
    found = set()
    for package in filter(None, {packages.nearest(project.from_top(folder)) for folder in set(map(parent, paths))}):
        folder = parent(project.from_root(join(package.folder, "package.json"))) or "."
        found.add(WorkspacePackage(package.name or folder, folder))
    return sorted(found)


def _edges(graph: IndexedGraph) -> list[tuple[str, str]]:
    # The table has no index by target. One pass over two columns is quicker than building one, and stays linear.
    return graph.db.execute("SELECT source, target FROM imports WHERE target IS NOT NULL").fetchall()


def _may_retarget(path: str, now: Listing, before: Listing) -> bool:
    """Whether an unchanged import may have led elsewhere before, with no trace of that in today's graph."""
    listed = now.project.from_top(path)
    return not now.is_file(listed) or is_settings(listed) or listed in now.links or listed in before.links
