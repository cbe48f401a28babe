"""`cycles`: files, or folders, packages or layers, do not load each other in a circle. Only eager imports count."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import pairwise

from code_kit.analyzer.loads import EAGER
from code_kit.documents import field
from code_kit.index.algorithms.traversal import Neighbours, shortest_way, tangles
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.groups import DEFAULT_DEPTH, GROUPINGS, grouping
from code_kit.index.queries.searches import imports_in_cycles
from code_kit.rules.kinds.kind import RuleKind, paths_of, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import JsonPath, Problems, Rule
from code_kit.rules.violation import MAX_CHAIN_HOPS, Violation, violation_of
from code_kit.wording import counted, listed

_ADVICE = "Move what both sides need to a {} of its own, or load one side with `import type` or `import()`."
# A search may visit its whole tangle. Each tangle has this many visits, so that listing its cycles stays linear.
_VISITS = 10_000_000
NodeOf = Callable[[str], str]

_RULE = rule_schema(
    "Forbids cycles of imports that load up front.",
    by={"description": "What may not import each other in a circle. By default, files.", "enum": list(GROUPINGS)},
    depth={"description": "With folders: how many segments name one. By default 2.", "type": "integer", "minimum": 1},
)


class Cycles(RuleKind):
    name = "cycle"
    summary = "Files, folders, packages or layers do not load each other in a circle."
    schema = {"cycles": _RULE | {"type": ["object", "array"], "items": _RULE}}
    needs_whole_graph = True

    def violations(self, scope: Scope) -> Iterator[Violation]:
        of_files = cache(lambda: imports_in_cycles(scope.graph, scope.only))
        for rule in self.rules:
            by, depth = _nodes(rule)
            if by == "file":
                yield from self._violations_of(scope, rule, of_files(), str)
            else:
                from code_kit.index.queries.cycles import between_nodes  # Every hook loads the kinds.

                node_of = cache(grouping(scope.graph, by, depth))
                followed = between_nodes(scope.graph, by, node_of, rule.exclude or None)
                yield from self._violations_of(scope, rule, scope.graph.imports(where.ALL, *followed), node_of)

    def describe(self, rule: Rule) -> str:
        by, depth = _nodes(rule)
        nodes = {"file": "", "folder": f" between folders {counted(depth, 'level')} deep"}.get(by, f" between {by}s")
        return f"No import cycles{nodes}" + (f" in {paths_of(rule)}" if "paths" in rule.document else "")

    @classmethod
    def problems(cls, document: object) -> Problems:
        places: list[tuple[JsonPath, object]] = [(("cycles",), field(document, "cycles", dict))]
        places += ((("cycles", index), rule) for index, rule in enumerate(field(document, "cycles", list)))
        for place, rule in places:
            if field(rule, "depth", int) and field(rule, "by", str) != "folder":
                yield (*place, "depth"), 'it goes with "by": "folder".'
            if field(rule, "by", str) == "layer" and not field(document, "layers", list):
                yield (*place, "by"), 'the config has no "layers".'

    def edge(self, found: Import) -> Hashable:
        return (found.state, found.target) if found.target and found.loads == EAGER else None

    def _violations_of(self, scope: Scope, rule: Rule, imports: list[Import], node_of: NodeOf) -> Iterator[Violation]:
        by, depth = _nodes(rule)
        name = {"file": "", "folder": f"by folder {depth}"}.get(by, f"by {by}")
        # An excused import is taken out, so the imports that formed a cycle only with it are excused too.
        remaining = (found for found in imports if not scope.exceptions.excuse(self.name, found))
        for tangle in _tangles(remaining, node_of):
            if any(rule.covers(found.source) and not scope.ignore(found.source) for found in tangle.imports):
                nodes = tangle.nodes
                size = f"among {counted(len(nodes), by)}" if len(nodes) > 1 else "of this file with itself"
                size += f" ({listed(nodes, 4)})" if name else ""
                for found in (found for found in tangle.imports if scope.wants(found.source)):
                    message = f"imports {found.specifier}, which is part of a cycle {size}."
                    advice = _ADVICE.format(by)
                    violation = violation_of(rule, self.name, found, message, advice, name=name)
                    yield violation._replace(chain=partial(tangle.cycle_through, found), finding=name + nodes[0])


def _nodes(rule: Rule) -> tuple[str, int]:
    return rule.document.get("by", "file"), int(rule.document.get("depth", DEFAULT_DEPTH))


def _tangles(imports: Iterable[Import], node_of: NodeOf) -> list["_Tangle"]:
    edges = [((node_of(found.source), node_of(found.target or "")), found) for found in imports]
    groups = [_Tangle(nodes, node_of) for nodes in tangles(edge for edge, _ in edges)]
    tangle_of = {node: tangle for tangle in groups for node in tangle.nodes}
    for edge, found in edges:
        if (tangle := tangle_of.get(edge[0])) and tangle is tangle_of.get(edge[1]):
            tangle.imports.append(found)
            tangle.first_along.setdefault(edge, found)
    return groups


class _Tangle:
    def __init__(self, nodes: list[str], node_of: NodeOf) -> None:
        self.nodes = nodes
        self.imports: list[Import] = []
        self.first_along: dict[tuple[str, str], Import] = {}
        self._node_of = node_of
        self._searches_left = max(100, _VISITS // len(nodes))

    def cycle_through(self, found: Import) -> list[Import]:
        """A shortest one, or nothing once the searches are used up."""
        self._searches_left -= 1
        if self._searches_left < 0:
            return []
        start, end = self._node_of(found.target or ""), self._node_of(found.source)
        way_back = shortest_way(start, end, *self._neighbours)
        return [found, *(self.first_along[step] for step in pairwise(way_back[:MAX_CHAIN_HOPS]))]

    @cached_property
    def _neighbours(self) -> tuple[Neighbours, Neighbours]:
        targets, sources = defaultdict(list), defaultdict(list)
        for source, target in self.first_along:
            targets[source].append(target)
            sources[target].append(source)
        return targets, sources
