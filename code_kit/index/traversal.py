"""Walks over imports: the groups that import each other, and all that a file leads to."""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, TypeVar

from code_kit.index.graph import Import

if TYPE_CHECKING:
    import networkx

Node = TypeVar("Node", bound=Hashable)


def directed_graph(edges: Iterable[tuple[Node, Node]]) -> "networkx.DiGraph[Node]":
    import networkx  # Only here, since importing it takes longer than a whole warm run.

    graph: networkx.DiGraph[Node] = networkx.DiGraph()
    graph.add_edges_from(edges)
    return graph


def tangles(edges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The strongly connected groups, each sorted. A node that imports itself is one."""
    import networkx

    graph = directed_graph(edges)
    groups = map(sorted, networkx.strongly_connected_components(graph))
    return sorted(group for group in groups if len(group) > 1 or graph.has_edge(group[0], group[0]))


def walk(starts: Iterable[str], steps: Callable[[str], Iterable[tuple[str, Import]]]) -> dict[str, Import | None]:
    """Everything reached, breadth first, each with the import that reached it. `steps` may load what it needs."""
    reached: dict[str, Import | None] = dict.fromkeys(starts)
    queue = list(reached)
    for node in queue:
        for following, step in steps(node):
            if following not in reached:
                reached[following] = step
                queue.append(following)
    return reached
