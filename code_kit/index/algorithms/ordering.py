"""Orders the nodes of a graph so that few imports point backwards.

The best order is NP-hard to find. This is the greedy order of Eades, Lin and Smyth, improved by moving single nodes.
"""

import heapq
from collections import defaultdict
from collections.abc import Mapping

Pair = tuple[str, str]
Weights = Mapping[Pair, int]
"""How many imports lead from one node to another."""
_Neighbours = dict[str, dict[str, int]]

_MAX_ROUNDS = 4
_ONE_ROUND_FROM_EDGES = 50_000  # Later rounds gain little, and on such a graph each takes half a second.


def importers_first(weights: Weights) -> list[str]:
    """The nodes, each before those that it imports. Without a cycle, no import points backwards."""
    outgoing: _Neighbours = defaultdict(dict)
    incoming: _Neighbours = defaultdict(dict)
    for (source, target), weight in sorted(weights.items()):
        if source != target:
            outgoing[source][target] = incoming[target][source] = weight
    nodes = sorted({node for pair in weights for node in pair})
    order = _greedy(nodes, outgoing, incoming)
    for _ in range(_MAX_ROUNDS if len(weights) < _ONE_ROUND_FROM_EDGES else 1):
        order, previous = _sifted(order, outgoing, incoming), order
        if order == previous:
            break
    return order


def backwards(order: list[str], weights: Weights) -> list[Pair]:
    """The edges against an order, sorted. Without them there is no cycle."""
    position = {node: index for index, node in enumerate(order)}
    return sorted(pair for pair in weights if position[pair[0]] >= position[pair[1]])


def _greedy(nodes: list[str], outgoing: _Neighbours, incoming: _Neighbours) -> list[str]:
    """Takes a node that imports nothing to the end; else to the front one that imports more than it is imported."""
    importers = {node: sum(incoming[node].values()) for node in nodes}
    imports = {node: sum(outgoing[node].values()) for node in nodes}

    def urgency(node: str) -> tuple[bool, bool, int, str]:
        return imports[node] > 0, importers[node] > 0, importers[node] - imports[node], node

    queue = sorted(map(urgency, nodes))
    front: list[str] = []
    end: list[str] = []
    left = set(nodes)
    while left:
        entry = heapq.heappop(queue)
        node = entry[-1]
        if node not in left or entry != urgency(node):
            continue
        left.remove(node)
        (front if imports[node] else end).append(node)
        for neighbours, totals in ((outgoing[node], importers), (incoming[node], imports)):
            for other, weight in neighbours.items():
                if other in left:
                    totals[other] -= weight
                    heapq.heappush(queue, urgency(other))
    return front + end[::-1]


def _sifted(order: list[str], outgoing: _Neighbours, incoming: _Neighbours) -> list[str]:
    """Moves each node in turn to where the fewest of its imports point backwards."""
    # A place is a tuple, so that there is always room just after another node.
    place: dict[str, tuple[int, ...]] = {node: (index,) for index, node in enumerate(order)}
    for turn, node in enumerate(order):
        passed = [(place[other], weight) for other, weight in outgoing[node].items()]
        passed += [(place[other], -weight) for other, weight in incoming[node].items()]
        passed.sort(reverse=True)
        cost_here = sum(weight for there, weight in passed if there < place[node])
        cost = 0  # Counted from the cost of the very front.
        lowest: tuple[int, tuple[int, ...]] = (0, (-1,))
        while passed:
            there, weight = passed.pop()
            cost += weight
            if not passed or passed[-1][0] != there:
                lowest = min(lowest, (cost, there))
        if lowest[0] < cost_here:
            place[node] = (*lowest[1], -turn)
    return sorted(order, key=place.__getitem__)
