"""The tangles of files that import each other in a circle. A change is followed without a whole new search."""

from collections.abc import Collection, Set
from typing import NamedTuple

from code_kit.index.algorithms.traversal import Targets, between, shortest_way, sources_within, tangles_in
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.edges import Edges, edges_of
from code_kit.index.queries.followed import EVERY_WAY, Followed


class FollowedEdges(NamedTuple):
    all: Edges
    """It may have more."""
    targets: Targets


def followed_edges(graph: Graph, followed: Followed) -> FollowedEdges:
    if followed == Followed():  # Forbidden chains follow the lazy imports too, and share these edges.
        edges = edges_of(graph)
        return FollowedEdges(edges, edges.eager)
    loads = None if followed.loads == EVERY_WAY else followed.loads
    edges = edges_of(graph, loads, with_type_only=followed.with_type_only)
    return FollowedEdges(edges, edges.targets)


def file_tangles(graph: Graph, followed: Followed, through: Set[str] | None = None) -> list[Targets]:
    """The edges inside each: of all, or of those `through` some files."""
    edges = followed_edges(graph, followed)
    if through is not None and not any(_leads_back(edges, path, edges.targets.get(path, ())) for path in through):
        return []
    found = graph.summaries.get(
        f"tangles {followed}",
        lambda: _among(edges, edges.targets),
        lambda stored, changed: _fitted(edges, stored, changed),
    )
    return found if through is None else [tangle for tangle in found if not tangle.keys().isdisjoint(through)]


def _among(edges: FollowedEdges, files: Collection[str]) -> list[Targets]:
    """Only the files that would be in a cycle if no statement were dropped are parsed for this."""
    found = tangles_in(edges.targets, files)
    files_of = {path: tangle.keys() for tangle in found for path in tangle}
    return tangles_in(edges.targets, files_of) if edges.all.settle(files_of, files_of.__getitem__) else found


def _fitted(edges: FollowedEdges, stored: list[Targets], changed: set[str]) -> list[Targets]:
    """A cycle lies in an old tangle, or passes an edge of a changed file that leaves that file's old tangle."""
    intact: list[Targets] = []
    loose: set[str] = set()
    old_tangle: dict[str, Targets] = {}
    for tangle in stored:
        own = tangle.keys() & changed
        old_tangle |= dict.fromkeys(own, tangle)
        if fitted := _if_intact(edges, tangle, own) if own else tangle:
            intact.append(fitted)
        else:
            loose.update(tangle)
    joining = []
    for path in changed:
        leaving = [target for target in edges.targets.get(path, ()) if target not in old_tangle.get(path, ())]
        if _leads_back(edges, path, leaving):
            joining.append(path)
    # With a file, this has all of its tangle.
    joined = between(joining, joining, edges.targets, edges.all.importers)
    intact = [tangle for tangle in intact if next(iter(tangle)) not in joined]
    return sorted(intact + _among(edges, loose | joined), key=lambda tangle: next(iter(tangle)))


def _if_intact(edges: FollowedEdges, tangle: Targets, changed: set[str]) -> Targets | None:
    """The tangle with its changed edges, if each that it has lost has a way around it."""
    edges.all.settle(changed, lambda _path: tangle.keys())
    fitted = tangle | {path: tuple(filter(tangle.__contains__, edges.targets.get(path, ()))) for path in changed}
    lost = ((path, target) for path in changed for target in tangle[path] if target not in fitted[path])
    sources = sources_within(fitted, edges.all.importers)
    has_ways = all(shortest_way(fitted[path], target, fitted.__getitem__, sources) for path, target in lost)
    return fitted if has_ways else None


def _leads_back(edges: FollowedEdges, path: str, targets: Collection[str]) -> bool:
    """It may be true of a file that is in no cycle, and is never false of one that is."""
    outgoing, importers = edges.targets, edges.all.importers
    return bool(shortest_way(targets, path, lambda node: outgoing.get(node, ()), lambda node: importers.get(node, ())))
