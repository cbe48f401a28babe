"""Seeded random import graphs as real repositories, and brute force to compare answers with."""

import random


def random_edges(seed, nodes=9):
    """Maps each edge between the files f0.ts, f1.ts, ... to whether it is type-only."""
    chance = random.Random(seed)
    density = chance.choice([0.1, 0.2, 0.35])
    files = [f"f{number}.ts" for number in range(nodes)]
    return files, {(a, b): chance.random() < 0.25 for a in files for b in files if chance.random() < density}


def sources_of(files, edges):
    return {
        file: "".join(f"import {'type ' * edges[a, b]}{{ x }} from './{b[:-3]}';\n" for a, b in edges if a == file)
        for file in files
    }


def closure(edges):
    """Every pair that a path of one or more edges joins."""
    pairs = set(edges)
    while longer := {(a, d) for a, b in pairs for c, d in edges if b == c} - pairs:
        pairs |= longer
    return pairs


def simple_paths(edges, start, goal):
    """Every path that visits no node twice, except that it may end where it starts."""
    found, pending = [], [(start,)]
    for path in pending:
        for source, target in edges:
            if source == path[-1] and (target == goal or target not in path):
                (found if target == goal else pending).append((*path, target))
    return found


def importing(*specifiers):
    return "".join(f"import {{ x }} from '{specifier}';\n" for specifier in specifiers)
