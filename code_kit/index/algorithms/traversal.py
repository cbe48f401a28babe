"""Walks over imports: the groups that import each other, and all that a file leads to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain, repeat
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import networkx

Step = TypeVar("Step")
Node = TypeVar("Node", bound=Hashable)
Neighbours = Mapping[str, Iterable[str]]


def directed_graph(edges: Iterable[tuple[Node, Node]]) -> "networkx.DiGraph[Node]":
    import networkx  # Only here, since importing it takes longer than a whole warm run.

    graph: networkx.DiGraph[Node] = networkx.DiGraph()
    graph.add_edges_from(edges)
    return graph


def tangles(edges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The strongly connected groups, each sorted. A node that imports itself is one.

    This is Tarjan's algorithm. Importing networkx for it would take longer than a whole repeat run.
    """
    targets = defaultdict(list)
    for source, target in edges:
        targets[source].append(target)
    groups: list[list[str]] = []
    done: set[str] = set()
    lowest: dict[str, int] = {}
    pending: list[str] = []
    path = [("", -1, iter(targets))]
    while True:
        node, position, onward = path[-1]
        for target in onward:
            if target in done or target not in targets:
                continue
            if target not in lowest:
                lowest[target] = len(pending)
                path.append((target, len(pending), iter(targets[target])))
                pending.append(target)
                break
            lowest[node] = min(lowest[node], lowest[target])
        else:
            path.pop()
            if not path:
                return sorted(groups)
            if lowest[node] < position:
                lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
                continue
            group, pending[position:] = pending[position:], []
            done.update(group)
            if len(group) > 1 or node in targets[node]:
                groups.append(sorted(group))


def shortest_way(start: str, goal: str, targets: Neighbours, sources: Neighbours) -> list[str]:
    """The nodes on it, with both ends, or nothing. It searches from both ends, and so sees few nodes."""
    before: dict[str, str] = {start: start}
    after: dict[str, str] = {goal: goal}
    near, far = (before, [start], targets), (after, [goal], sources)
    meetings = {start} & {goal}
    while not meetings:
        if len(near[1]) > len(far[1]):
            near, far = far, near
        came_from, level, neighbours = near
        found = {next_: node for node in level for next_ in neighbours.get(node, ()) if next_ not in came_from}
        if not found:
            return []
        came_from |= found
        level[:] = found
        meetings = found.keys() & far[0].keys()
    way = [min(meetings)]
    for came_from in (before, after):
        while came_from[way[-1]] != way[-1]:
            way.append(came_from[way[-1]])
        if came_from is before:
            way.reverse()
    return way


def reachable(starts: Iterable[str], neighbours: Neighbours) -> set[str]:
    """The starts and all that they lead to."""
    reached: set[str] = set()
    level = set(starts)
    while level:
        reached |= level
        level = set(chain.from_iterable(map(neighbours.get, level, repeat(())))) - reached
    return reached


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
