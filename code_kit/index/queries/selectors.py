"""Selectors: the one language for naming files and packages, such as `src/**`, `layer:ui` or `package:pg`."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from code_kit.analyzer.resolution.builtins import spellings
from code_kit.errors import UserError
from code_kit.globs import GlobError, Globs
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.groups import grouping
from code_kit.paths import below
from code_kit.patterns import searcher

PREFIXES = ("layer", "package", "regex")
Predicate = Callable[[str], object]


class Selector(NamedTuple):
    kind: str
    """One of PREFIXES, `glob`, or `path` for a file or folder whose name is taken to the letter."""
    value: str
    removes: bool = False

    def files(self, graph: Graph) -> Predicate:
        """Tests a path from the root. Raises UserError for a glob or a regular expression that is not valid."""
        value = self.value
        if self.kind == "path":
            return lambda path: path == value or below(path, value) is not None
        if self.kind == "glob":
            return _globs(value + "/", below=True)
        if self.kind == "regex":
            try:
                return searcher(value)
            except ValueError as error:
                raise UserError(f"{value} is not a regular expression: {error}.") from None
        group_of = graph.options.layer_of if self.kind == "layer" else grouping(graph, "package")
        matches = cache(_globs(value, below=False))
        return lambda path: (group := group_of(path)) is not None and (group == value or matches(group))

    def packages(self) -> Predicate:
        """Tests the name under which a package or a builtin is imported."""
        matches = _globs(self.value, below=False) if self.kind == "package" else Globs(())
        return lambda name: any(map(matches, spellings(name)))


def parse_selector(text: str) -> Selector:
    prefix, _, value = text.removeprefix("!").partition(":")
    kind, value = (prefix, value) if prefix in PREFIXES and ":" in text else ("glob", text.removeprefix("!"))
    if not value:
        raise UserError(f"{text or 'An argument'} is empty. Name a path, a layer, a package or a glob.")
    return Selector(kind, value, text.startswith("!"))


class Selection:
    """What any of some selectors takes and none removes. If all of them remove, they start from everything."""

    def __init__(self, selectors: Iterable[Selector], *graphs: Graph) -> None:
        """A file may be selected in any of the graphs."""
        self.selectors = list(selectors)
        self.has_file = self._joined(lambda selector: map(selector.files, graphs))
        self.has_package = self._joined(lambda selector: [selector.packages()])

    def _joined(self, tests_of: Callable[[Selector], Iterable[Predicate]]) -> Callable[[str], bool]:
        taking = [test for selector in self.selectors if not selector.removes for test in tests_of(selector)]
        removing = [test for selector in self.selectors if selector.removes for test in tests_of(selector)]

        def holds(name: str) -> bool:
            is_taken = any(test(name) for test in taking) if taking else bool(removing)
            return is_taken and not any(test(name) for test in removing)

        return cache(holds)


def _globs(pattern: str, *, below: bool) -> Globs:
    try:
        return Globs([pattern], below=below)
    except GlobError as error:
        raise UserError(f"The glob {pattern.removesuffix('/')} {error}.") from None
