"""Collects the rules that come over into a config, and those that do not."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from code_kit.rules.config.validation import validate
from code_kit.rules.kinds.kind import KEYS_WITH_NAMES, placed_rules
from code_kit.rules.rule import Document

AS_WRITTEN = {"specifier": "**"}
"""A rule with a specifier judges the file that an import names, and does not see through barrels."""


class Untranslatable(Exception):
    """Its message is the reason why a rule is left out."""


class Untranslated(NamedTuple):
    name: str
    reason: str


class DraftedRule:
    """What one rule of another tool becomes."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.mode = "block"
        self.why = ""
        self.tags: dict[str, list[str]] = {}
        self.rules: list[tuple[str, Document]] = []
        """Each with its key in the config."""
        self.left_out: list[Untranslated] = []
        self.notes: list[str] = []

    def forbid(self, fields: Document, name: str = "", why: str = "") -> None:
        fields = {key: value if key in ("loads", "declaredIn") else _alone(value) for key, value in fields.items()}
        self.add("forbid", {"name": name or self.name} | fields, why)

    def add(self, key: str, fields: Document, why: str = "") -> None:
        rule = fields | {"why": why or self.why}
        if self.mode != "block":
            rule["mode"] = self.mode
        self.rules.append((key, {field: value for field, value in rule.items() if value not in ([], "")}))

    def leave_out(self, part: str, reason: str) -> None:
        """For a rule of which the rest is drafted: all that the draft refuses, the tool refuses too."""
        self.left_out.append(Untranslated(f"{self.name}, {part}", reason))


class Translation:
    def __init__(self, config: Document) -> None:
        """All that `config` has stays in the draft."""
        self.config = dict(config)
        self.translated: list[str] = []
        self.untranslated: list[Untranslated] = []
        self.notes: list[str] = []
        """Where code-kit and the tool see the same code differently."""
        self._existing = {
            (key, rule.get("name")): rule for key in KEYS_WITH_NAMES for _, rule in placed_rules(config, key)
        }
        self._names: set[tuple[str, str]] = set()

    @contextmanager
    def rule(self, name: str) -> Iterator[DraftedRule]:
        """Takes in what the block drafts, or nothing of it if the block raises Untranslatable."""
        drafted = DraftedRule(name)
        try:
            yield drafted
            self._take_in(drafted)
        except Untranslatable as error:
            self.leave_out(name, str(error))

    def leave_out(self, name: str, reason: str) -> None:
        self.untranslated.append(Untranslated(name, reason))

    def note(self, *notes: str) -> None:
        self.notes = list(dict.fromkeys([*self.notes, *notes]))

    def _take_in(self, drafted: DraftedRule) -> None:
        if drafted.rules:
            self.config |= self._changes(drafted)
            self._names.update((key, rule["name"]) for key, rule in drafted.rules if key in KEYS_WITH_NAMES)
            self.translated.append(drafted.name)
            self.note(*drafted.notes)
        elif not drafted.left_out:
            raise Untranslatable("It forbids no import, so there is nothing to draft.")
        self.untranslated += drafted.left_out

    def _changes(self, drafted: DraftedRule) -> Document:
        changes: Document = {}
        tags = self.config.get("tags", {})
        for tag, selectors in drafted.tags.items():
            if tags.get(tag, _alone(selectors)) != _alone(selectors):
                raise Untranslatable(f'The config has another tag "{tag}". Rename or remove that one.')
            changes.setdefault("tags", dict(tags))[tag] = _alone(selectors)
        names = set(self._names)
        for key, rule in drafted.rules:
            if key in KEYS_WITH_NAMES:
                numbered = (rule["name"] if number == 1 else f"{rule['name']}-{number}" for number in count(1))
                rule["name"] = next(name for name in numbered if (key, name) not in names)
                names.add((key, rule["name"]))
                if self._existing.get((key, rule["name"]), rule) != rule:
                    raise Untranslatable(f'The config has another rule "{rule["name"]}". Rename or remove that one.')
            before = changes.get(key, self.config.get(key, []))
            rules = before if isinstance(before, list) else [before]
            if rule not in rules:
                changes[key] = [*rules, rule] if rules or key in KEYS_WITH_NAMES else rule
        if problems := validate(json.dumps(self.config | changes).encode())[1]:
            raise Untranslatable(_why_invalid(problems[0]))
        return changes


def negated(selectors: list[str]) -> list[str]:
    return ["!" + selector for selector in selectors]


def _why_invalid(problem: str) -> str:
    place, _, cause = problem.partition(": ")
    if cause.endswith('is not of type "object"'):
        return f'The config can hold only one "{place[2:]}", and has one.'
    return f"It would not be valid here: {cause or place}"


def _alone(value: Any) -> Any:
    """A list of selectors without repeats, and without its brackets if one is left."""
    if not isinstance(value, list):
        return value
    distinct = list(dict.fromkeys(value))
    return distinct[0] if len(distinct) == 1 else distinct
