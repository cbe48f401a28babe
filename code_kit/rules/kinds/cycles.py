"""`cycles`: files do not load each other in a circle. `import()` and types load nothing up front, so are left out."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from code_kit.index.graph import Graph, Import, batches, marks
from code_kit.index.traversal import shortest_chain, tangles
from code_kit.rules.config import Config
from code_kit.rules.exceptions import Exceptions
from code_kit.rules.violation import MAX_CHAIN_HOPS, Violation, violation_of

LOADS_UP_FRONT = "runtime AND kind != 'dynamic' AND state = 'file'"
_ADVICE = "Move what both sides need to a file of its own, or load one side with `import type` or `import()`."


def violations(graph: Graph, config: Config, exceptions: Exceptions) -> Iterator[Violation]:
    rule = config.cycles
    if not rule:
        return
    groups = tangles(graph.db.execute(f"SELECT source, target FROM imports WHERE {LOADS_UP_FRONT}"))
    group_of = {path: number for number, group in enumerate(groups) for path in group}
    inside = [
        found
        for batch in batches(list(group_of))
        for found in graph.imports(f"source IN ({marks(batch)}) AND {LOADS_UP_FRONT}", batch)
        if group_of[found.source] == group_of.get(found.target or "")
    ]
    # An excused import is taken out, so the imports that formed a cycle only with it are excused too.
    remaining = [found for found in inside if not exceptions.excuse_import("cycle", found)]
    if len(remaining) < len(inside):
        groups = tangles((found.source, found.target or "") for found in remaining)
    outgoing = defaultdict(list)
    for found in remaining:
        outgoing[found.source].append(found)
    for group in groups:
        if any(rule.covers(path) and not config.ignore(path) for path in group):
            members = set(group)
            within = {path: [found for found in outgoing[path] if found.target in members] for path in group}
            size = f"a cycle among {len(group)} files" if len(group) > 1 else "a cycle of this file with itself"
            for found in (found for path in group for found in within[path]):
                violation = violation_of(
                    rule, "cycle", found, f"imports {found.specifier}, which is part of {size}.", _ADVICE
                )
                yield violation._replace(chain=partial(_cycle_through, found, within), finding=group[0])


def _cycle_through(found: Import, outgoing: dict[str, list[Import]]) -> list[Import]:
    if found.target == found.source:
        return [found]
    way_back = shortest_chain(
        [found.target or ""], outgoing.__getitem__, lambda step: step.target == found.source, MAX_CHAIN_HOPS
    )
    return [found, *way_back]
