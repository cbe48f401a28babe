"""What a kind of rule states about itself. docs/internals.md shows how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Set
from typing import ClassVar, Self

from code_kit.analyzer.loads import EAGER, LAZY, NEVER
from code_kit.documents import field
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.selectors import Selector
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Document, JsonPath, Layer, Problems, Rule
from code_kit.rules.strictness import widened_fields
from code_kit.rules.violation import Violation
from code_kit.wording import listed

GLOBS = {"$ref": "#/$defs/globs"}
SELECTORS = {"$ref": "#/$defs/selectors"}
NAMES = {"$ref": "#/$defs/names"}
LOADS = {"type": "array", "minItems": 1, "items": {"enum": [EAGER, LAZY, NEVER]}}
KEYS_WITH_NAMES = ("forbid", "unreachable")
"""The keys of the config whose rules are told apart by their `name`."""


class RuleKind(ABC):
    """A subclass is a kind, and an instance is the rules of that kind in one config."""

    name: ClassVar[str]
    """What its violations, baseline entries and exceptions have as their `rule`."""
    summary: ClassVar[str]
    """What it demands, in a sentence."""
    schema: ClassVar[Document]
    """Its keys in the config, each with its JSON Schema."""
    is_part_of_layers: ClassVar[bool] = False
    """Whether those keys stand in a layer, and not at the top."""
    entry_key: ClassVar[str] = "name"
    """The key under which the baseline holds `Entry.name`."""
    has_targets: ClassVar[bool] = True
    """False if a violation is about a whole file, so that its entry names no target."""
    compared_keys: ClassVar[tuple[str, ...] | None] = None
    """The keys of a rule's document that say what it allows, if not all."""
    needs_whole_graph: bool = False
    """False if one import and the files behind it tell whether it breaks a rule. Then an edit is judged on its own."""
    sees_loads: bool = True
    """False if no verdict depends on an import's `loads`. Then an edit that changes only that is not judged."""

    def __init__(self, document: Document, layers: Mapping[str, Layer]) -> None:
        """By default each value under the kind's keys, or each item of a list there, is a rule."""
        self.layers = layers
        values = [document[key] for key in self.schema if key in document and not self.is_part_of_layers]
        self.rules = [Rule(item) for value in values for item in (value if isinstance(value, list) else [value])]

    @abstractmethod
    def violations(self, scope: Scope) -> Iterable[Violation]:
        """At least those of the files that the scope wants. The judge drops the others, and the excused ones."""

    @abstractmethod
    def describe(self, rule: Rule) -> str:
        """A sentence without its full stop. For a part of a layer, what follows the layer's name."""

    @classmethod
    def problems(cls, document: object) -> Problems:
        """What is wrong with its rules beyond what the schema says. The config may have any shape."""
        return iter(())

    def rules_for(self, scope: Scope, path: str) -> Iterator[tuple[Rule, str]]:
        """Those that hold for a file, each in words, for `trace`. That shows the file's layer by itself."""
        own = () if self.is_part_of_layers else self.rules
        return ((rule, self.describe(rule)) for rule in own if rule.covers(path))

    def for_edits(self) -> list[RuleKind]:
        """What judges a single write. It may come in parts, of which only some need the whole graph."""
        return [self]

    def covers(self, path: str) -> bool:
        """Whether a rule judges the imports of a file."""
        return any(rule.covers(path) for rule in self.rules)

    def files(self, scope: Scope) -> where.Files:
        """The files to ask the graph about, for a kind that does not need all."""
        return scope.files(
            where.IN_A_LAYER if self.is_part_of_layers else where.holds(lambda source: self.covers(source))
        )

    def reads(self, scope: Scope) -> Collection[str]:
        """The files that it does not cover, but whose imports can change a verdict."""
        return ()

    def edge(self, found: Import) -> Hashable:
        """If it needs the whole graph: what it sees of an import, or None. An edit that adds no edge is not judged."""
        return found._replace(line=0), found.loads

    def globs(self) -> dict[str, str]:
        """Those that choose its files: each as it is written, and as it is matched."""
        return {
            glob: glob + "/" if glob.endswith("/*") else glob for rule in self.rules for glob in rule.paths.patterns
        }

    def selectors(self) -> Iterable[Selector]:
        """Those of its rules, so that any that match nothing can be listed. One that only allows has `removes`."""
        return ()

    def groupings(self) -> Iterable[str]:
        """Which of `package` and `project` its rules go by. A branch that deletes a manifest changes those."""
        return ()

    def also_broken_by(self, scope: Scope) -> Iterable[str]:
        """The other files in which an edit of the scope's files may add a violation, while it adds none to those."""
        return ()

    def blinded(self, scope: Scope, broken: Set[str]) -> Iterable[str]:
        """The names of the rules that may miss violations for now, given the `broken` files. Their entries are kept."""
        return ()

    def widenings(self, new: Self) -> Iterator[str]:
        """How its rules in a new config allow more, in words. Those of a layer that is gone are left to the caller."""
        key = next(iter(self.schema))
        for rule in self.rules:
            name = rule.document.get("name")
            if self.is_part_of_layers and name not in new.layers:
                continue
            successors = [other.document for other in new.rules if other.document.get("name") == name]
            changes = [list(self.widened(rule.document, other)) for other in successors]
            if fewest := min(changes, key=len, default=["is gone"]):
                whose = f" of layer {name}" if self.is_part_of_layers else f" {name}" if name else ""
                yield f"The {key} rule{whose} {' and '.join(fewest)}."

    def widened(self, old: Document, new: Document) -> Iterator[str]:
        """Each way in which the new version of one rule allows more, in words."""
        return widened_fields(old, new, self.compared_keys)

    def role_of(self, path: str) -> Hashable:
        """The same for files that its rules treat alike. `doctor` tries the hook on a file of each role."""
        return self.covers(path)

    def forbidden_samples(self) -> list[str]:
        """Specifiers of packages that it refuses, with which `doctor` can try the hook."""
        return []


def rule_schema(description: str, **properties: Document) -> Document:
    """The schema of a rule that has `paths`, `exclude`, `why` and `mode`, and the given keys."""
    paths = {"description": "The files that the rule covers. Without it, all."} | GLOBS
    common = {"why": {"$ref": "#/$defs/why"}, "mode": {"$ref": "#/$defs/mode"}}
    keys = {"paths": paths, "exclude": GLOBS} | properties | common
    return {"description": description, "type": "object", "additionalProperties": False, "properties": keys}


def one_or_list(rule: Document) -> Document:
    """The schema of a key that holds one rule, or a list of them."""
    return rule | {"type": ["object", "array"], "items": rule}


def placed_rules(document: object, key: str) -> Iterator[tuple[JsonPath, Document]]:
    """The rules under such a key, each with its place. The config may have any shape."""
    if rule := field(document, key, dict):
        yield (key,), rule
    yield from (((key, at), rule) for at, rule in enumerate(field(document, key, list)) if isinstance(rule, dict))


def paths_of(rule: Rule) -> str:
    return listed(rule.paths.patterns, 4)
