"""Finds the import statements whose names a file uses only as types, which the TypeScript compiler drops.

Each file is judged alone, as bundlers do, and without its tsconfig. What is in doubt counts as a value.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from tree_sitter import Node

from code_kit.analyzer.extraction.extract import may_be_dropped, unreadable
from code_kit.analyzer.extraction.found import TypeUse
from code_kit.analyzer.extraction.header import normalize
from code_kit.analyzer.extraction.occurrences import Use, declared_scope, use_of
from code_kit.analyzer.extraction.sites import Script, Site
from code_kit.analyzer.extraction.syntax import parse_script
from code_kit.analyzer.languages import SCRIPT_DIALECTS, STYLE_DIALECTS
lazy from code_kit.analyzer.extraction.components import scripts_in

_NAME_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")
# Each name costs a search of the file, and each occurrence a walk down the tree. Past this much, names count as values.
_MAX_STEPS = 500_000
_BYTES_PER_STEP = 2000


@lru_cache(maxsize=2)  # The check before a write asks about a file's old and new content more than once.
def used_only_as_types(source: bytes, dialect: str) -> list[TypeUse]:
    """Leaves out a statement whose names are not used at all yet. Raises TimeoutError."""
    source = normalize(source)
    if unreadable(source) or dialect in STYLE_DIALECTS:
        return []
    found = []
    for script in (script for script in _scripts(source, dialect) if script.dialect in ("ts", "tsx")):
        uses = _Uses(script, b"" if dialect in SCRIPT_DIALECTS else _outside(source, script))
        by_place: dict[tuple[int, str], list[Site]] = {}
        line, position = source.count(b"\n", 0, script.start) + 1, 0
        for site in may_be_dropped(script.code, script.dialect):
            line += script.code.count(b"\n", position, site.start)
            position = site.start
            if site.specifier is not None:
                by_place.setdefault((line, site.specifier), []).append(site)
        for (line, specifier), sites in by_place.items():
            use = max(map(uses.of_statement, sites))
            if use in (Use.TYPE, Use.METADATA):
                names = tuple(binding.local for site in sites for binding in site.bindings) if uses.has_jsx else ()
                found.append((line, specifier, use == Use.METADATA, names))
    return found


def _scripts(source: bytes, dialect: str) -> Iterable[Script]:
    if dialect in SCRIPT_DIALECTS:
        return [Script(0, source, dialect)]
    return scripts_in(source, dialect)


def _outside(source: bytes, script: Script) -> bytes:
    """A component's markup and other scripts, spelled so that `<my-card>` and `v-focus` hold `mycard` and `vfocus`."""
    end = script.start + len(script.code)
    if script.code != source[script.start : end]:  # Ember's templates lie inside the script.
        return b" ".join(part.rpartition(b"<template>")[2] for part in source.split(b"</template>")[:-1]).lower()
    text = (source[: script.start] + b" " + source[end:]).lower()
    return text + b" " + text.replace(b"-", b"") + b" " + re.sub(rb"\bv-", b"v", text)


class _Uses:
    def __init__(self, script: Script, outside: bytes) -> None:
        self._code = script.code
        self._outside = outside
        self._dialect = script.dialect
        self._steps_left = _MAX_STEPS
        self.has_jsx = script.dialect == "tsx" and (b"</" in script.code or b"/>" in script.code)
        pragmas = re.findall(rb"@jsx(?:Frag)?\s++([\w$]++)", script.code, re.IGNORECASE) if self.has_jsx else []
        self._factories = set(pragmas)

    @cached_property
    def _root(self) -> Node:
        return parse_script(self._code, self._dialect)

    def of_statement(self, site: Site) -> Use:
        """The strongest use of any of its names."""
        if (
            self._code[max(0, site.start - 100) : site.start].rstrip().endswith(b"export")
        ):  # `export import a = require("a")`
            return Use.VALUE
        strongest = Use.NONE
        for binding in site.bindings:
            use = self._of_name(binding.local.encode())
            strongest = max(strongest, min(use, Use.TYPE) if binding.type_only else use)
            if strongest == Use.VALUE:
                break
        return strongest

    def _of_name(self, name: bytes) -> Use:
        self._steps_left -= (len(self._code) + len(self._outside)) // _BYTES_PER_STEP
        if self._steps_left < 0 or name in self._factories:
            return Use.VALUE
        if next(_positions(self._outside, name.lower()), None) is not None:
            return Use.VALUE
        strongest = Use.NONE
        shadowed_until = 0
        for position in _positions(self._code, name):
            path = self._path(position, position + len(name))
            self._steps_left -= len(path)
            if self._steps_left < 0:
                return Use.VALUE
            use = use_of(path)
            # A use above the declaration that shadows it is taken for the import's, which errs towards loading.
            if use == Use.VALUE and (scope := declared_scope(path)):
                shadowed_until = max(shadowed_until, scope.end_byte)
            elif use == Use.VALUE and position >= shadowed_until:
                return use
            elif use != Use.VALUE:
                strongest = max(strongest, use)
        return strongest

    def _path(self, start: int, end: int) -> list[Node]:
        """The smallest node around the span, and then each node around that."""
        node = self._root.descendant_for_byte_range(start, end) or self._root
        path = [self._root]
        while path[-1] != node and (child := path[-1].child_with_descendant(node)):
            path.append(child)
        return path[::-1]


def _positions(text: bytes, name: bytes) -> Iterator[int]:
    """Where the name stands as a whole word."""
    position = text.find(name)
    while position >= 0:
        end = position + len(name)
        if _NAME_BYTES.isdisjoint(text[max(0, position - 1) : position] + text[end : end + 1]):
            yield position
        position = text.find(name, end)
