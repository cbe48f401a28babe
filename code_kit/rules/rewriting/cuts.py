"""Which imports in cycles `fix` would rewrite. It works on the tangles alone, as planning the fix takes far longer."""

import contextlib
from collections import defaultdict

from code_kit.index.algorithms.traversal import tangles
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.queries.followed import Followed
from code_kit.rules.config.model import Config
from code_kit.rules.kinds.cycles import cycle_rules
from code_kit.rules.rewriting.origins import Origins
lazy from code_kit.rules.rewriting.remedies import Remedies

Edge = tuple[str, str]


def can_tell_cuts(config: Config) -> bool:
    """`fix` makes other cuts if the rules are only for groups, or follow more than the eager imports."""
    rules = cycle_rules(config.document)
    of_files = [rule for rule in rules if rule.by == "file"]
    return not rules or (bool(of_files) and all(rule.followed == Followed() for rule in of_files))


def cuts_by_fix(graph: Graph, members: set[str], cuts: set[Edge]) -> set[Edge]:
    """Those of some cuts in the files of all tangles. No rule but that against cycles counts."""
    imports: dict[Edge, list[Import]] = defaultdict(list)
    stays_inside = where.holds(lambda target: target in members)
    for found in graph.imports(members, where.OF_A_FILE, stays_inside, where.LOADS_EAGERLY):
        imports[found.source, found.target or ""].append(found)
    replacements = _replacements(graph, {edge: imports[edge] for edge in cuts})
    if replacements:  # Whether one of these adds a cycle depends on the others.
        replacements |= _replacements(graph, {edge: imports[edge] for edge in imports.keys() - cuts})
    while True:
        new = {(edge[0], target) for edge, targets in replacements.items() for target in targets}
        groups = tangles(new | (imports.keys() - replacements.keys()))
        group_of = {path: number for number, group in enumerate(groups) for path in group}
        added = {edge for edge in new - imports.keys() if group_of.get(edge[0], -1) == group_of.get(edge[1])}
        if not added:
            return replacements.keys() & cuts
        replacements = {
            edge: targets for edge, targets in replacements.items() if added.isdisjoint((edge[0], it) for it in targets)
        }


def _replacements(graph: Graph, imports: dict[Edge, list[Import]]) -> dict[Edge, set[str]]:
    """The files that would be loaded in the place of a barrel."""
    origins = Origins(graph)
    ends = {
        edge: {
            origins.behind(edge[1], name)[-1].path for it in same for name, is_type in it.imported_names if not is_type
        }
        for edge, same in imports.items()
        if graph.re_exports.passed_on([edge[1]])
    }
    candidates = {edge: targets for edge, targets in ends.items() if targets.isdisjoint(edge)}
    if not candidates:
        return {}
    remedies, replacements = Remedies(graph), {}
    for edge, targets in candidates.items():
        with contextlib.suppress(ValueError):
            remedies.from_origins(imports[edge])
            replacements[edge] = targets
    return replacements
