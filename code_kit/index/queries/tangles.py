"""The tangles of files that load each other up front. A change is followed without searching the whole graph again."""

from collections.abc import Collection, Set

from code_kit.index.algorithms.traversal import Targets, between, shortest_way, sources_within, tangles_in
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.edges import Edges, edges_of


def file_tangles(graph: Graph, through: Set[str] | None = None) -> list[Targets]:
    """The edges inside each: of all, or of those `through` some files."""
    edges = edges_of(graph)
    if through is not None and not any(_leads_back(edges, path, edges.eager.get(path, ())) for path in through):
        return []
    found = graph.summaries.get(
        "tangles", lambda: _among(edges, edges.eager), lambda stored, changed: _fitted(edges, stored, changed)
    )
    return found if through is None else [tangle for tangle in found if not tangle.keys().isdisjoint(through)]


def _among(edges: Edges, files: Collection[str]) -> list[Targets]:
    """Only the files that would be in a cycle if no statement were dropped are parsed for this."""
    found = tangles_in(edges.eager, files)
    files_of = {path: tangle.keys() for tangle in found for path in tangle}
    return tangles_in(edges.eager, files_of) if edges.settle(files_of, files_of.__getitem__) else found


def _fitted(edges: Edges, stored: list[Targets], changed: set[str]) -> list[Targets]:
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
        leaving = [target for target in edges.eager.get(path, ()) if target not in old_tangle.get(path, ())]
        if _leads_back(edges, path, leaving):
            joining.append(path)
    # With a file, this has all of its tangle.
    joined = between(joining, joining, edges.eager, edges.importers)
    intact = [tangle for tangle in intact if next(iter(tangle)) not in joined]
    return sorted(intact + _among(edges, loose | joined), key=lambda tangle: next(iter(tangle)))


def _if_intact(edges: Edges, tangle: Targets, changed: set[str]) -> Targets | None:
    """The tangle with its changed edges, if each that it has lost has a way around it."""
    edges.settle(changed, lambda _path: tangle.keys())
    fitted = tangle | {path: tuple(filter(tangle.__contains__, edges.eager.get(path, ()))) for path in changed}
    lost = ((path, target) for path in changed for target in tangle[path] if target not in fitted[path])
    sources = sources_within(fitted, edges.importers)
    has_ways = all(shortest_way(fitted[path], target, fitted.__getitem__, sources) for path, target in lost)
    return fitted if has_ways else None


def _leads_back(edges: Edges, path: str, targets: Collection[str]) -> bool:
    """It may be true of a file that is in no cycle, and is never false of one that is."""
    eager, importers = edges.eager, edges.importers
    return bool(shortest_way(targets, path, lambda node: eager.get(node, ()), lambda node: importers.get(node, ())))
