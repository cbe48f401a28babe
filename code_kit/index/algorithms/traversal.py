"""Walks over imports: the groups that import each other, and all that a file leads to."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import repeat
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import networkx

Step = TypeVar("Step")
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


def reachable(starts: Iterable[str], neighbours: Mapping[str, Iterable[str]]) -> set[str]:
    """The starts and all that they lead to."""
    return set(walk(starts, lambda node: zip(neighbours.get(node, ()), repeat(None))))


def walk(starts: Iterable[Node], steps: Callable[[Node], Iterable[tuple[Node, Step]]]) -> dict[Node, Step | None]:
    """Everything reached, breadth first, each with the step that reached it. `steps` may load what it needs."""
    reached: dict[Node, Step | None] = dict.fromkeys(starts)
    queue = list(reached)
    for node in queue:
        for following, step in steps(node):
            if following not in reached:
                reached[following] = step
                queue.append(following)
    return reached
