import random
from itertools import pairwise, permutations

import pytest
from question_support import closure, random_edges, simple_paths

from code_kit.index.algorithms.cuts import find_tangles
from code_kit.index.algorithms.ordering import backwards, importers_first


def weighted(seed, nodes):
    chance = random.Random(seed)
    return {edge: chance.randint(1, 9) for edge in random_edges(seed, nodes)[1]}


def cost(order, weights):
    return sum(weights[edge] for edge in backwards(order, weights))


def test_nothing_points_backwards_without_a_cycle():
    for seed in range(100):
        rank = random.Random(seed).sample(range(9), 9)
        weights = {(a, b): n for (a, b), n in weighted(seed, 9).items() if rank[int(a[1])] < rank[int(b[1])]}
        assert backwards(importers_first(weights), weights) == []


def test_the_order_is_close_to_the_best_one():
    found = best = 0
    for seed in range(60):
        weights = {(a, b): n for (a, b), n in weighted(seed, 6).items() if a != b}
        order = importers_first(weights)
        found += cost(order, weights)
        best += min(cost(other, weights) for other in permutations(order))
    assert 0 < best <= found <= 1.05 * best


def test_the_lighter_direction_gives_way():
    assert importers_first({("db", "ui"): 1, ("ui", "db"): 20}) == ["ui", "db"]


def test_tangles_agree_with_brute_force():
    for seed in range(200):
        weights = weighted(seed, 8)
        joined = closure(weights)
        groups = {tuple(sorted({b for c, b in joined if c == a and (b, a) in joined})) for a, z in joined if a == z}
        found = find_tangles(weights)
        assert sorted(tuple(tangle.members) for tangle in found) == sorted(groups)
        kept = set(weights).difference(*(tangle.cut for tangle in found))
        assert not any(a == b for a, b in closure(kept))
        for members, example, cut in found:
            assert all(a == b or (b, a) in closure(kept) for a, b in cut), "an edge of the cut is not needed"
            assert set(example) <= set(weights)
            assert all(one[1] == other[0] for one, other in pairwise([*example, example[0]]))
            assert len(example) == min(len(path) - 1 for a in members for path in simple_paths(weights, a, a))


@pytest.mark.parametrize("shape", ["ring", "both ways"])
def test_a_long_chain_needs_no_recursion(shape):
    names = [f"{number:05}" for number in range(20_000)]
    back = [(names[-1], names[0])] if shape == "ring" else pairwise(names[::-1])
    (tangle,) = find_tangles(dict.fromkeys([*pairwise(names), *back], 1))
    assert (len(tangle.example), len(tangle.cut)) == ((20_000, 1) if shape == "ring" else (2, 19_999))
