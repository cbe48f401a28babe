"""Walks over imports: the groups that import each other, and all that a file leads to."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Set
from functools import cache
from itertools import chain, repeat

lazy import networkx

Neighbours = Mapping[str, Iterable[str]]
Targets = dict[str, tuple[str, ...]]
"""Those of each node, sorted."""


def directed_graph[Node: Hashable](edges: Iterable[tuple[Node, Node]]) -> networkx.DiGraph[Node]:
    graph: networkx.DiGraph[Node] = networkx.DiGraph()
    graph.add_edges_from(edges)
    return graph


def tangles(edges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The strongly connected groups, each sorted. A node that imports itself is one."""
    targets = grouped(edges)
    return _groups(targets, targets)


def tangles_in(targets: Targets, nodes: Collection[str]) -> list[Targets]:
    """Likewise, among some nodes, and each with the edges inside it."""
    found = []
    for group in _groups(targets, targets.keys() & nodes):
        is_inside = set(group).__contains__
        found.append({node: tuple(filter(is_inside, targets[node])) for node in group})
    return found


def grouped(pairs: Iterable[tuple[str, str]]) -> Targets:
    """The second of each pair, by the first."""
    seconds = defaultdict(set)
    for first, second in pairs:
        seconds[first].add(second)
    return {first: tuple(sorted(own)) for first, own in seconds.items()}


def sources_within(tangle: Targets, importers: Neighbours) -> Callable[[str], list[str]]:
    """The sources of a node's edges, sorted. `importers` has at least those."""
    return cache(lambda node: sorted({it for it in importers.get(node, ()) if node in tangle.get(it, ())}))


def _groups(targets: Neighbours, nodes: Collection[str]) -> list[list[str]]:
    """This is Tarjan's algorithm. Importing networkx for it would take longer than a whole repeat run."""
    groups: list[list[str]] = []
    left = set(nodes)
    lowest: dict[str, int] = {}
    pending: list[str] = []
    path = [("", -1, iter(nodes))]
    while True:
        node, position, onward = path[-1]
        for target in onward:
            if target not in left:
                continue
            if target not in lowest:
                lowest[target] = len(pending)
                path.append((target, len(pending), iter(targets[target])))
                pending.append(target)
                break
            if lowest[target] < lowest[node]:
                lowest[node] = lowest[target]
        else:
            path.pop()
            if not path:
                return sorted(groups)
            if lowest[node] < position:
                lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
                continue
            group, pending[position:] = pending[position:], []
            left.difference_update(group)
            if len(group) > 1 or node in targets[node]:
                groups.append(sorted(group))


def shortest_way(
    starts: Iterable[str], goal: str, targets: Callable[[str], Iterable[str]], sources: Callable[[str], Iterable[str]]
) -> list[str]:
    """The nodes on it, with both ends, or nothing. It searches from both ends, and so sees few nodes."""
    before: dict[str, str] = {start: start for start in starts}
    after: dict[str, str] = {goal: goal}
    near, far = (before, list(before), targets), (after, [goal], sources)
    meetings = before.keys() & {goal}
    while not meetings:
        if len(near[1]) > len(far[1]):
            near, far = far, near
        came_from, level, neighbours = near
        found = {next_: node for node in level for next_ in neighbours(node) if next_ not in came_from}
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
    return set().union(*_levels(starts, neighbours, set()))


def between(
    starts: Iterable[str],
    ends: Iterable[str],
    targets: Neighbours,
    sources: Neighbours,
    avoiding: Set[str] = frozenset(),
) -> set[str]:
    """At least the nodes on a way from a start to an end, and only some that a start leads to.

    It searches from both sides until one is exhausted, so its time goes by the smaller.
    """
    ahead, behind = set(avoiding), set(avoiding)
    forwards, backwards = _levels(starts, targets, ahead), _levels(ends, sources, behind)
    while next(backwards, None) if (is_backwards := len(behind) < len(ahead)) else next(forwards, None):
        pass
    if not is_backwards:
        return ahead - avoiding
    return set().union(*_levels(starts, targets, set(avoiding), within=behind))


def _levels(
    starts: Iterable[str], neighbours: Neighbours, seen: set[str], within: Set[str] | None = None
) -> Iterator[set[str]]:
    """The nodes at each distance. It adds them to those `seen`."""
    level = set(starts)
    while level := (level if within is None else level & within) - seen:
        seen |= level
        yield level
        level = set(chain.from_iterable(map(neighbours.get, level, repeat(()))))


def walk[Node: Hashable, Step](
    starts: Iterable[Node], steps: Callable[[Node], Iterable[tuple[Node, Step]]]
) -> dict[Node, Step | None]:
    """Everything reached, breadth first, each with the step that reached it. `steps` may load what it needs."""
    reached: dict[Node, Step | None] = dict.fromkeys(starts)
    queue = list(reached)
    for node in queue:
        for following, step in steps(node):
            if following not in reached:
                reached[following] = step
                queue.append(following)
    return reached
