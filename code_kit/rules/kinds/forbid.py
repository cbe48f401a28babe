"""`forbid`: files that some selectors name do not import what others name. `tags` gives files names for that."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING

from code_kit.documents import field
from code_kit.index.queries.captures import capture_names
from code_kit.index.queries.selectors import Selector, selectors_in
from code_kit.rules.kinds.forbid_rule import DEPENDENCY_FIELDS, ForbidRule
from code_kit.rules.kinds.kind import SELECTORS, RuleKind, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.kinds.selecting import captures_of, files_around, may_select, selector_problems
from code_kit.rules.rule import Document, JsonPath, Layer, Problems, Rule
from code_kit.rules.violation import Violation
from code_kit.wording import suggestion

if TYPE_CHECKING:
    from code_kit.rules.kinds.forbid_search import Search

_CONDITIONS = ("loads", "typeOnly", "names", "specifier", "declaredIn")
_RULE = rule_schema(
    "An import from `from` to `to` is a violation, unless its target matches `allow`.",
    name={"description": "Unique. The baseline knows the rule by it.", "$ref": "#/$defs/name"},
    **{"from": {"description": "The importers. Without it, all. <name> captures part of a name."} | SELECTORS},
    to={"description": "What they may not import. Without it, everything."} | SELECTORS,
    allow={"description": "The targets that they may import all the same."} | SELECTORS,
    typeOnly={"description": "true: only `import type` counts. false: all but that.", "type": "boolean"},
    names={"description": "Only imports of these names count. Globs, or regex:."} | SELECTORS,
    specifier={"description": "Only imports that are written so count. Globs, or regex:."} | SELECTORS,
    declaredIn={
        "description": "Only packages count that the importer's package.json lists in these fields and no other.",
        "type": "array",
        "minItems": 1,
        "items": {"enum": list(DEPENDENCY_FIELDS)},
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

    def violations(self, scope: Scope) -> Iterator[Violation]:
        search = self._search(scope)
        for rule in self._rules:
            yield from search.violations(rule)

    def describe(self, rule: Rule) -> str:
        own = ForbidRule(rule.document)
        return f"Rule {own.name}: {own.in_words(own.targets, own.allowed)}"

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
        search = self._search(scope)
        return {path for rule in self._rules for path in search.barrels_read(rule)}

    def globs(self) -> dict[str, str]:
        return {}

    def selectors(self) -> Iterator[Selector]:
        for rule in self._rules:
            yield from (*rule.sources, *rule.targets)
            yield from (selector._replace(removes=True) for selector in rule.allowed)

    def role_of(self, path: str) -> Hashable:
        sides = (selectors for rule in self._rules for selectors in (rule.sources, rule.targets))
        return tuple(may_select(selectors, path, self.layers) for selectors in sides)

    def forbidden_samples(self) -> list[str]:
        packages = (one for rule in self._rules for one in rule.targets if one.kind == "package" and not one.removes)
        return [selector.with_captures(()).value.replace("*", "sample") for selector in packages]

    def _search(self, scope: Scope) -> "Search":
        from code_kit.rules.kinds.forbid_search import Search  # Every hook loads the kinds, and few need this.

        return Search(scope, scope.files(files_around(self._sources)))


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
