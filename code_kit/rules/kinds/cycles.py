"""`cycles`: files, or folders, packages or layers, do not load each other in a circle. Only eager imports count."""

from collections.abc import Hashable, Iterator
from functools import partial

from code_kit.analyzer.loads import EAGER
from code_kit.documents import field
from code_kit.index.graph.model import Import
from code_kit.index.queries.groups import DEFAULT_DEPTH, GROUPINGS
from code_kit.rules.kinds.kind import RuleKind, paths_of, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import JsonPath, Problems, Rule
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import counted, listed

_ADVICE = "Move what both sides need to a {} of its own, or load one side with `import type` or `import()`."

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
        from code_kit.rules.kinds import tangles  # Every hook loads the kinds.

        for rule in self.rules:
            by, depth = _nodes(rule)
            name = {"file": "", "folder": f"by folder {depth}"}.get(by, f"by {by}")
            for tangle, imports in (
                tangles.of_files(scope, rule) if by == "file" else tangles.of_groups(scope, rule, by, depth)
            ):
                nodes = tangle.targets
                size = f"among {counted(len(nodes), by)}" if len(nodes) > 1 else "of this file with itself"
                size += f" ({listed(nodes, 4)})" if name else ""
                advice, finding = _ADVICE.format(by), name + next(iter(nodes))
                for found in imports:
                    message = f"imports {found.specifier}, which is part of a cycle {size}."
                    chain = partial(tangle.cycle_through, found)
                    yield violation_of(rule, self.name, found, message, advice, name=name, chain=chain, finding=finding)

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


def _nodes(rule: Rule) -> tuple[str, int]:
    return rule.document.get("by", "file"), int(rule.document.get("depth", DEFAULT_DEPTH))
