"""`cycles`: files, or groups of them, do not import each other in a circle. By default only eager imports count."""

from collections.abc import Hashable, Iterator, Mapping
from functools import partial

from code_kit.analyzer.loads import NEVER
from code_kit.documents import field
from code_kit.index.graph.model import Import
from code_kit.index.queries.groups import CYCLE_GROUPINGS
from code_kit.rules.kinds.cycle_rule import CycleRule
from code_kit.rules.kinds.kind import LOADS, RuleKind, one_or_list, paths_of, placed_rules, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Document, Layer, Problems, Rule
from code_kit.rules.strictness import widened_fields
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import counted, listed
lazy from code_kit.rules.kinds import tangles

_RULE = rule_schema(
    "Forbids cycles of imports.",
    by={"description": "What may not import each other in a circle. By default, files.", "enum": list(CYCLE_GROUPINGS)},
    depth={"description": "With folders: how many segments name one. By default 2.", "type": "integer", "minimum": 1},
    loads={"description": "Only imports that load in these ways make a cycle. By default, the eager ones."} | LOADS,
    typeOnly={
        "description": 'With "never" in loads. false: `import type` makes no cycle. "follow": it makes one, but is no '
        "violation itself.",
        "enum": [False, "follow"],
    },
)


class Cycles(RuleKind):
    name = "cycle"
    summary = "Files, folders, packages, projects or layers do not load each other in a circle."
    schema = {"cycles": one_or_list(_RULE)}
    needs_whole_graph = True

    def __init__(self, document: Document, layers: Mapping[str, Layer]) -> None:
        super().__init__(document, layers)
        self._rules = cycle_rules(document)

    def violations(self, scope: Scope) -> Iterator[Violation]:
        for rule in self._rules:
            by, name, advice = rule.by, rule.name, rule.advice
            for tangle, imports in _tangles(scope, rule):
                nodes = tangle.targets
                size = f"among {counted(len(nodes), by)}" if len(nodes) > 1 else "of this file with itself"
                size += ("" if by == "file" else f" ({listed(nodes, 4)})") + rule.imports_in_words
                finding = name + next(iter(nodes))
                for found in imports if rule.reports_types else (it for it in imports if not it.type_only):
                    message = f"imports {found.specifier}, which is part of a cycle {size}."
                    chain = partial(tangle.cycle_through, found)
                    yield violation_of(rule, self.name, found, message, advice, name=name, chain=chain, finding=finding)

    def also_broken_by(self, scope: Scope) -> Iterator[str]:
        """A type import that is followed but not reported shows in the other imports of its cycle."""
        for rule in self._rules:
            for tangle, imports in (
                _tangles(scope, rule) if rule.followed.takes_types and not rule.reports_types else ()
            ):
                yield from (step.source for found in imports if found.type_only for step in tangle.cycle_through(found))

    def groupings(self) -> set[str]:
        return {rule.by for rule in self._rules} & {"package", "project"}

    def describe(self, rule: Rule) -> str:
        own = CycleRule(rule.document)
        forms = {"file": "", "folder": f" between folders {counted(own.depth, 'level')} deep"}
        place = f" in {paths_of(rule)}" if "paths" in rule.document else ""
        spared = "; `import type` itself is not reported" if rule.document.get("typeOnly") else ""
        return f"No import cycles{forms.get(own.by, f' between {own.by}s')}{place}{own.imports_in_words}{spared}"

    @classmethod
    def problems(cls, document: object) -> Problems:
        for place, rule in placed_rules(document, "cycles"):
            if field(rule, "depth", int) and field(rule, "by", str) != "folder":
                yield (*place, "depth"), 'it goes with "by": "folder".'
            if field(rule, "by", str) == "layer" and not field(document, "layers", list):
                yield (*place, "by"), 'the config has no "layers".'
            if "typeOnly" in rule and NEVER not in field(rule, "loads", list):
                yield (*place, "typeOnly"), 'it goes with "never" in "loads". Without that, types make no cycle anyway.'

    def widened(self, old: Document, new: Document) -> Iterator[str]:
        before, after = CycleRule(old), CycleRule(new)
        if lost := [way for way in before.followed.loads if way not in after.followed.loads]:
            yield f"takes {', '.join(lost)} out of loads"
        elif before.followed.takes_types and new.get("typeOnly") not in (None, old.get("typeOnly")):
            yield "spares `import type`"
        if (before.by, before.depth) != (after.by, after.depth):
            yield "changes by" if before.by != after.by else "changes depth"
        yield from widened_fields(old, new, ("paths", "exclude", "mode"))

    def edge(self, found: Import) -> Hashable:
        if not found.target or not any(taken := tuple(rule.followed.takes(found) for rule in self._rules)):
            return None
        return found.state, found.target, taken, found.type_only


def _tangles(scope: Scope, rule: CycleRule) -> Iterator[tuple[tangles.Tangle, list[Import]]]:
    return tangles.of_files(scope, rule) if rule.by == "file" else tangles.of_groups(scope, rule)


def cycle_rules(document: Document) -> list[CycleRule]:
    rules = document.get("cycles", [])
    return list(map(CycleRule, rules if isinstance(rules, list) else [rules]))


def cycle_rule_of(document: Document, violation: Violation) -> CycleRule | None:
    """None for a violation of another kind."""
    rules = cycle_rules(document) if violation.entry.rule == Cycles.name else ()
    return next((rule for rule in rules if rule.name == violation.entry.name), None)
