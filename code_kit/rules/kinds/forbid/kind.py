"""The kind: its schema, what can be wrong with a rule, and which search finds its violations."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Set
from itertools import repeat

from code_kit.analyzer.loads import EAGER, LAZY, NEVER
from code_kit.documents import field, strings
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.captures import capture_names
from code_kit.index.queries.selectors import Selector, selectors_in
from code_kit.paths import parent
from code_kit.rules.kinds.forbid.rule import DECLARED_IN, ForbidRule
from code_kit.rules.kinds.kind import SELECTORS, RuleKind, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.kinds.selecting import captures_of, files_around, may_select, selector_problems
from code_kit.rules.rule import Document, JsonPath, Layer, Problems, Rule
from code_kit.rules.violation import Violation
from code_kit.wording import suggestion
lazy from code_kit.rules.kinds.forbid.imports import ImportSearch
lazy from code_kit.rules.kinds.forbid.transitive import ChainSearch
lazy from code_kit.rules.kinds.unmatched import unmatched_selectors

_CONDITIONS = ("loads", "typeOnly", "names", "specifier", "declaredIn")
_RULE = rule_schema(
    "An import from `from` to `to` is a violation, unless its target matches `allow`.",
    name={"description": "Unique. The baseline knows the rule by it.", "$ref": "#/$defs/name"},
    **{"from": {"description": "The importers. Without it, all. <name> captures part of a name."} | SELECTORS},
    to={"description": "What they may not import. Without it, everything."} | SELECTORS,
    allow={"description": "The targets that they may import all the same."} | SELECTORS,
    loads={
        "description": "Only imports count whose target runs with the importer (eager), later (lazy), or never.",
        "type": "array",
        "minItems": 1,
        "items": {"enum": [EAGER, LAZY, NEVER]},
    },
    transitive={"description": "Whether it also holds for chains whose every import meets `loads`.", "type": "boolean"},
    typeOnly={"description": "true: only `import type` counts. false: all but that.", "type": "boolean"},
    names={"description": "Only imports of these names count. Globs, or regex:."} | SELECTORS,
    specifier={"description": "Only imports that are written so count. Globs, or regex:."} | SELECTORS,
    declaredIn={
        "description": "Only packages count that the importer's package.json lists in these fields and no other.",
        "type": "array",
        "minItems": 1,
        "items": {"enum": list(DECLARED_IN)},
    },
)
del _RULE["properties"]["paths"], _RULE["properties"]["exclude"]


class Forbid(RuleKind):
    name = "forbid"
    summary = "A file does not import what a rule of `forbid` names."
    schema = {"forbid": {"type": "array", "items": _RULE | {"required": ["name"]}}}

    def __init__(self, document: Document, layers: Mapping[str, Layer]) -> None:
        super().__init__({}, layers)
        self._rules = list(map(ForbidRule, document.get("forbid", ())))
        self.rules += self._rules
        self._sources = list(dict.fromkeys(rule.sources for rule in self._rules))
        self._roles: dict[str, Hashable] = {}
        self.needs_whole_graph = any(rule.is_transitive for rule in self._rules)
        self.sees_loads = any(rule.loads for rule in self._rules)

    def violations(self, scope: Scope) -> Iterator[Violation]:
        return (found for search, rule in self._searches(scope) for found in search.violations(rule))

    def describe(self, rule: Rule) -> str:
        return f"Rule {rule.document['name']}: {ForbidRule(rule.document).in_words()}"

    def rules_for(self, scope: Scope, path: str) -> Iterator[tuple[Rule, str]]:
        known = scope.places([path])
        for rule in self._rules:
            for captures, selected in known.captured(rule.sources, rule.captures).items():
                if path in selected:
                    yield rule, f"Rule {rule.name}: {rule.in_words(captures)}"

    @classmethod
    def problems(cls, document: object) -> Problems:
        names = []
        for index, rule in enumerate(field(document, "forbid", list)):
            if isinstance(rule, dict):
                yield from _rule_problems(document, ("forbid", index), rule)
                if (name := field(rule, "name", str)) and name in names:
                    yield ("forbid", index, "name"), f'another rule is already called "{name}".'
                names.append(name)
        for index, exception in enumerate(field(document, "exceptions", list)):
            if (name := field(exception, "name", str)) and name not in names:
                yield ("exceptions", index, "name"), f'"forbid" has no rule "{name}".{suggestion(name, names)}'
        for tag, value in field(document, "tags", dict).items():
            yield from _tag_problems(document, tag, value)

    def covers(self, path: str) -> bool:
        return any(may_select(sources, path, self.layers) for sources in self._sources)

    def reads(self, scope: Scope) -> Collection[str]:
        return {path for search, rule in self._searches(scope) for path in search.files_read(rule)}

    def blinded(self, scope: Scope, broken: Set[str]) -> Iterator[str]:
        unresolved = {found.source for found in scope.graph.imports(where.LOADED, where.UNRESOLVED, where.PASSED_ON)}
        hiding = unresolved.union(broken)
        for search, rule in self._searches(scope):
            # Once nothing imports a package, it may well be known nowhere.
            choosing = [one for one in (*rule.sources, *rule.targets) if not one.removes and one.kind != "package"]
            if unmatched_selectors(scope, choosing) or (hiding and not hiding.isdisjoint(search.files_read(rule))):
                yield rule.name

    def for_edits(self) -> list[RuleKind]:
        """Only the transitive rules have to wait for the whole graph."""
        parts = [[rule.document for rule in self._rules if rule.is_transitive == part] for part in (False, True)]
        return [Forbid({"forbid": rules}, self.layers) for rules in parts] if all(parts) else [self]

    def edge(self, found: Import) -> Hashable:
        rules = [rule for rule in self._rules if rule.follows(found)]
        if not any(found.target or rule.may_forbid_package(found) for rule in rules):
            return None
        names = found.names if any("names" in rule.document for rule in rules) else ""
        return found._replace(line=0, names=names), tuple(rule.name for rule in rules)

    def globs(self) -> dict[str, str]:
        return {}

    def selectors(self) -> Iterator[Selector]:
        for rule in self._rules:
            yield from (*rule.sources, *rule.targets)
            yield from (selector._replace(removes=True) for selector in rule.allowed)

    def role_of(self, path: str) -> Hashable:
        """It goes by the folder, which is quicker. Tags and packages cannot be told, so the top folders stand in."""
        if (folder := parent(path)) not in self._roles:
            sides = dict.fromkeys(selectors for rule in self._rules for selectors in (rule.sources, rule.targets))
            selected = (may_select(selectors, path, self.layers) for selectors in sides)
            self._roles[folder] = (*folder.split("/")[:3], *selected)
        return self._roles[folder]

    def forbidden_samples(self) -> list[str]:
        packages = (one for rule in self._rules for one in rule.targets if one.kind == "package" and not one.removes)
        return [selector.with_captures(()).value.replace("*", "sample") for selector in packages]

    def _searches(self, scope: Scope) -> Iterator[tuple[ImportSearch | ChainSearch, ForbidRule]]:
        # Every hook loads the kinds, and few need these.
        if transitive := [rule for rule in self._rules if rule.is_transitive]:
            yield from zip(repeat(ChainSearch(scope)), transitive)
        if direct := [rule for rule in self._rules if not rule.is_transitive]:
            yield from zip(repeat(ImportSearch(scope, scope.files(files_around(self._sources)))), direct)


def _rule_problems(document: object, place: JsonPath, rule: Document) -> Problems:
    captures = captures_of(selectors_in(rule.get("from")))
    for key, usable in (("from", None), ("to", captures), ("allow", captures)):
        yield from selector_problems(document, (*place, key), rule.get(key), usable)
    for key in ("names", "specifier"):
        for selector in selectors_in(rule.get(key)):
            # `node:fs` is a fine specifier, so only a regular expression is checked as a selector is.
            text = str(selector) if selector.kind != "glob" else "./" + selector.value
            yield from selector_problems(document, (*place, key), text, ())
            if selector.kind not in ("glob", "regex"):
                yield (*place, key), f'"{selector}" selects a target, so it belongs in "to".'
    loads = strings(rule.get("loads"))
    if rule.get("typeOnly") is True and loads and NEVER not in loads and "names" not in rule:
        yield (*place, "loads"), 'an `import type` never loads, so this rule holds nothing. Drop "loads" or "typeOnly".'
    if not any(key in rule for key in ("from", "to", "allow", *_CONDITIONS)):
        yield place, 'this rule forbids every import. Add "from", "to" or a condition.'


def _tag_problems(document: object, tag: str, value: object) -> Problems:
    place = ("tags", tag)
    yield from selector_problems(document, place, value, None)
    if not tag or any(mark in tag for mark in "*?{"):
        yield place, "a tag needs a name without *, ? and {. Capture a part of it with <name>."
    for name in capture_names(tag):
        if name not in captures_of(selectors_in(value)):
            yield place, f"<{name}> is not captured by each of the tag's selectors."
