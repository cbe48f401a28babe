"""One rule of `forbid`: its selectors, its conditions, and how it reads in words."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.loads import EAGER, NEVER
from code_kit.analyzer.resolution.builtins import spellings
from code_kit.documents import field, strings
from code_kit.globs import Globs
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.captures import Captures, capture_names, filled, match_names
from code_kit.index.queries.selectors import Selector, Selectors, selectors_in
from code_kit.paths import parent
from code_kit.patterns import searcher
from code_kit.rules.kinds.selecting import in_words, loads_in_words
from code_kit.rules.rule import Document, Rule
from code_kit.rules.violation import CHAIN_ADVICE
lazy from code_kit.analyzer.resolution.packages import Package
lazy from code_kit.index.graph.graph import Graph

_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
SEVERAL, UNLISTED = "several", "none"
DECLARED_IN = (*_FIELDS, SEVERAL, UNLISTED, *(f"!{key}" for key in _FIELDS))
"""The values of `declaredIn`."""


class ForbidRule(Rule):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name: str = document["name"]
        self.sources, self.targets, self.allowed = (selectors_in(document.get(key)) for key in ("from", "to", "allow"))
        self.loads: list[str] | None = document.get("loads")
        self.is_transitive: bool = document.get("transitive", False)
        self.sees_through_barrels = bool(self.sources) and "specifier" not in document and "declaredIn" not in document
        """Those two conditions are about how the importer itself names its target."""

    @cached_property
    def captures(self) -> tuple[str, ...]:
        """The names whose values decide what a file may import."""
        using = (*self.targets, *self.allowed, *(selector for selector in self.sources if selector.removes))
        return tuple(sorted({name for selector in using for name in capture_names(selector.value)}))

    @cached_property
    def declared_in(self) -> list[str]:
        """As with selectors, a list of only `!` starts from everything."""
        wanted = strings(self.document.get("declaredIn"))
        return [*wanted, *_FIELDS, UNLISTED] if all(key.startswith("!") for key in wanted) else wanted

    @cached_property
    def takes_specifier(self) -> Callable[[str], bool]:
        matches = _text_test(selectors_in(self.document.get("specifier")))
        return cache(lambda specifier: matches(spellings(specifier)))

    @cached_property
    def takes_name(self) -> Callable[[str], bool]:
        """An import of the whole module takes every name."""
        matches = _text_test(selectors_in(self.document.get("names")))
        return cache(lambda name: name == "*" or matches([name]))

    @property
    def advice(self) -> str:
        document = self.document
        if self.loads == [EAGER]:
            return "Load it later with `import()`, or take only its types with `import type`."
        if self.is_transitive:
            return CHAIN_ADVICE
        if "declaredIn" in document:
            return "Change where package.json lists the package, or do without it here."
        if document.get("typeOnly") is False or (self.loads and NEVER not in self.loads):
            return "Use `import type`, or pass the value in."
        spelled = [one.value for one in selectors_in(document.get("specifier")) if not one.removes]
        if "specifier" in document and all(text.startswith(".") for text in spelled):
            return "Name the target in another way."
        if self.allowed:
            return "Import it from a place that the rule allows, or pass it in."
        return (
            "Move this code to where the rule allows the import, or pass it in." if self.sources else "Do without it."
        )

    def narrowing(self, *, with_names: bool = False) -> list[where.Condition]:
        """Quick tests that every import of a violation passes. Behind a barrel, names and types may differ."""
        conditions = [where.MAY_LOAD] if self.loads and NEVER not in self.loads else []
        if "specifier" in self.document:
            conditions.append(where.holds(lambda specifier: self.takes_specifier(specifier)))
        if "names" in self.document and with_names:
            takes = self.takes_name
            conditions.append(where.holds(lambda names: any(map(takes, names.replace("type ", "").split(",")))))
        return conditions

    def follows(self, found: Import) -> bool:
        """Whether an import meets `loads`. That may parse the importer, so it is asked last."""
        return self.loads is None or found.loads in self.loads

    def meets_conditions(self, found: Import, graph: Graph) -> bool:
        """All but `loads`."""
        document = self.document
        if "specifier" in document and not self.takes_specifier(found.specifier):
            return False
        owner = owner_of(graph, parent(found.source)) if "declaredIn" in document else None
        if "declaredIn" in document and not self.is_declared_so(owner, found.package or ""):
            return False
        if document.get("typeOnly") is False and found.is_also and (found.target or "").endswith(DECLARATIONS):
            return False  # The values come from the script, and only their types from its declaration file.
        as_types = [bool(found.type_only)]
        if "names" in document:
            as_types = [is_type for name, is_type in found.imported_names if self.takes_name(name)]
        return any(document.get("typeOnly") in (None, is_type) for is_type in as_types)

    def may_forbid_package(self, found: Import) -> bool:
        """For an import that leads to no file. It goes by the name alone."""
        taking = [selector.with_captures(()) for selector in self.targets if not selector.removes]
        names = spellings(found.package or "")
        return not taking or any(any(match_names(one.value, names).values()) for one in taking if one.kind == "package")

    def is_declared_so(self, owner: Package | None, package: str) -> bool:
        """Whether a package.json lists a package as `declaredIn` says."""
        wanted = self.declared_in
        if not owner or package not in owner.dependencies:
            # No package.json lists itself, or a name with a colon: that is a runtime's or a bundler's own.
            return UNLISTED in wanted and ":" not in package and package not in ("", owner and owner.name)
        fields = {key for key in _FIELDS if package in field(owner.manifest, key, dict)}
        if any(f"!{key}" in wanted for key in fields):
            return False
        named = set(_FIELDS).intersection(wanted)
        if SEVERAL in wanted and len(fields) > 1:
            return not named or not named.isdisjoint(fields)
        return fields <= named

    def in_words(self, captures: Captures = ()) -> str:
        sources, targets, allowed = (
            tuple(one._replace(value=filled(one.value, dict(captures).get)) for one in selectors)
            for selectors in (self.sources, self.targets, self.allowed)
        )
        who = f"{in_words(sources, 'files')} may not" if sources else "no file may"
        verb = "reach" if self.is_transitive else "import"
        what = f"{verb} {in_words(targets, 'a package' if 'declaredIn' in self.document else 'anything')}"
        if strings(self.document.get("specifier", "**")) != ["**"]:
            specifier = _texts_in_words("specifier", self.document["specifier"])
            is_alone = not targets and not self.is_transitive and "declaredIn" not in self.document
            what = f"use {specifier}" if is_alone else f"{what} by {specifier}"
        clauses = [f"{who} {what}", *self._conditions_in_words()]
        return ", ".join([*clauses, f"except {in_words(allowed, 'anything')}"] if allowed else clauses)

    def _conditions_in_words(self) -> Iterator[str]:
        document = self.document
        if "declaredIn" in document:
            yield f"if package.json {_declared_in_words(document['declaredIn'])}"
        if self.loads:
            which = "through imports that load" if self.is_transitive else "so that it loads"
            yield f"{which} {loads_in_words(self.loads)}"
        elif self.is_transitive:
            yield "through any chain of imports"
        if "names" in document:
            yield f"for {_texts_in_words('name', document['names'])}"
        if "typeOnly" in document:
            yield "with `import type`" if document["typeOnly"] else "unless with `import type`"


def owner_of(graph: Graph, folder: str) -> Package | None:
    return graph.resolver.packages.project(graph.project.from_top(folder))


def _declared_in_words(wanted: list[str]) -> str:
    named, spared = (" or ".join(key for key in _FIELDS if mark + key in wanted) for mark in ("", "!"))
    ways = []
    if SEVERAL in wanted:
        ways.append(f"lists it in {named or 'several fields'}" + (f" and not in {spared}" if spared else ""))
    elif named:
        ways.append(f"lists it only in {named}")
    if UNLISTED in wanted:
        ways.append("does not list it")
    return " or ".join(ways) or f"does not list it in {spared}"


def _texts_in_words(noun: str, value: object) -> str:
    """As in `the name Link`, or `a specifier that matches /^a/ but not a/b`."""
    selectors = [one for one in selectors_in(value) if one.removes or one.value != "**"]
    taken, removed = (
        " or ".join(f"/{one.value}/" if one.kind == "regex" else str(one) for one in selectors if one.removes == side)
        for side in (False, True)
    )
    if any(one.kind == "regex" or any(mark in one.value for mark in "*?{") for one in selectors):
        matching = f"matches {taken}" + (f" but not {removed}" if removed else "")
        return f"a {noun} that {matching if taken else f'does not match {removed}'}"
    return (f"the {noun} {taken}" if taken else f"any {noun}") + (f" but {removed}" if removed else "")


def _text_test(selectors: Selectors) -> Callable[[Collection[str]], bool]:
    """Globs and regular expressions over a name or a specifier, given in each of its spellings."""

    def test_of(selector: Selector) -> Callable[[str], object]:
        if selector.kind == "regex":
            return searcher(selector.value)
        # A glob for paths drops `./`, which in a specifier says something.
        globs = Globs([str(selector).replace(".", "\0")], below=False)
        return lambda text: globs(text.replace(".", "\0"))

    taking = [test_of(one) for one in selectors if not one.removes]
    removing = [test_of(one) for one in selectors if one.removes]

    def matches(texts: Collection[str]) -> bool:
        is_taken = not taking or any(test(text) for test in taking for text in texts)
        return is_taken and not any(test(text) for test in removing for text in texts)

    return matches
