from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from rule_support import importing, pairs, violations


@settings(max_examples=40)
@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=14))
def test_it_agrees_with_brute_force(edges):
    distance = {(a, b): 0 if a == b else 1 if (a, b) in edges else 99 for a, b in product(range(7), repeat=2)}
    for via, a, b in product(range(7), repeat=3):
        distance[a, b] = min(distance[a, b], distance[a, via] + distance[via, b])
    files = {f"{a}.ts": importing(*(f"./{b}" for source, b in edges if source == a)) for a in range(7)}
    found = {(item.entry.source, item.entry.target): len(item.chain()) for item in violations(files, cycles={})}
    assert found == {(f"{a}.ts", f"{b}.ts"): 1 + distance[b, a] for a, b in edges if distance[b, a] < 99}


def test_types_and_lazy_imports_close_no_cycle():
    files = {"a.ts": importing("./b", "./c", "./d"), "b.ts": "import type {} from './a';", "c.ts": "import('./a');"}
    assert pairs(files | {"d.d.ts": importing("./a")}, cycles={}) == set()


def test_a_cycle_counts_if_it_touches_the_paths():
    files = {"src/a.ts": importing("../lib/b"), "lib/b.ts": importing("../src/a"), "lib/c.ts": importing("./c")}
    assert pairs(files, cycles={"paths": ["src"]}) == {("src/a.ts", "lib/b.ts"), ("lib/b.ts", "src/a.ts")}


def test_excusing_one_import_excuses_the_cycles_through_it():
    files = {"a.ts": importing("./b"), "b.ts": importing("./a", "./c"), "c.ts": importing("./b")}
    assert pairs(files, cycles={}, exceptions=[{"from": "b.ts", "to": "a.ts"}]) == {("b.ts", "c.ts"), ("c.ts", "b.ts")}
