import random
from collections import defaultdict
from itertools import pairwise

import networkx
import pytest

from code_kit.index.algorithms.traversal import reachable, shortest_way, tangles


@pytest.mark.parametrize("seed", range(5))
def test_the_walks_agree_with_networkx(seed):
    generator = random.Random(seed)
    for size in range(1, 40):
        edges = {(f"n{generator.randrange(size)}", f"n{generator.randrange(size)}") for _ in range(size * 3 // 2)}
        graph, targets, sources = networkx.DiGraph(sorted(edges)), defaultdict(list), defaultdict(list)
        for source, target in sorted(edges):
            targets[source].append(target)
            sources[target].append(source)
        groups = map(sorted, networkx.strongly_connected_components(graph))
        assert tangles(sorted(edges)) == sorted(group for group in groups if group[1:] or (group[0],) * 2 in edges)
        start = min(graph)
        distances = networkx.shortest_path_length(graph, start)
        assert reachable([start], targets) == set(distances)
        for goal in graph:
            way = shortest_way([start], goal, targets.__getitem__, sources.__getitem__)
            assert len(way) == distances.get(goal, -1) + 1
            assert not way or ((way[0], way[-1]) == (start, goal) and edges.issuperset(pairwise(way)))
