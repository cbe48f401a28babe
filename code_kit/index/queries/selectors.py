"""Selectors: the one language for naming files and packages, such as `src/**`, `layer:ui` or `package:pg`."""

import re
from typing import NamedTuple

from code_kit.documents import strings
from code_kit.errors import UserError
from code_kit.index.queries.captures import Captures, filled
from code_kit.patterns import searcher

PREFIXES = ("layer", "tag", "package", "regex")


class Selector(NamedTuple):
    kind: str
    """One of PREFIXES, `glob`, or `path` for a file or folder whose name is taken to the letter."""
    value: str
    removes: bool = False

    def __str__(self) -> str:
        """Without its `!`."""
        return f"{self.kind}:{self.value}" if self.kind in PREFIXES else self.value

    def with_captures(self, captures: Captures) -> Selector:
        """A capture whose value is not given stands for any name."""
        if "<" not in self.value:
            return self
        values = dict(captures)

        def plain(name: str) -> str:
            if self.kind == "regex":
                return re.escape(values[name]) if name in values else "[^/]+"
            return re.sub(r"[*{},<\\]", "?", values[name]) if name in values else "*"  # A glob has no escapes.

        value = filled(self.value, plain)
        # `package:*` is only the outside packages, while `package:<name>` is any.
        return self._replace(value="**" if (self.kind, value) == ("package", "*") else value)


Selectors = tuple[Selector, ...]
"""What any of them takes and none removes. If none takes, they start from everything."""


def parse_selector(text: str) -> Selector:
    if not (selector := split_selector(text)).value:
        raise UserError(f"{text or 'An argument'} is empty. Name a path, a layer, a tag, a package or a glob.")
    if selector.kind == "regex":
        try:
            searcher(selector.value)
        except ValueError as error:
            raise UserError(f"{selector.value} is not a regular expression: {error}.") from None
    return selector


def split_selector(text: str) -> Selector:
    prefix, colon, value = text.removeprefix("!").partition(":")
    kind, value = (prefix, value) if prefix in PREFIXES and colon else ("glob", text.removeprefix("!"))
    return Selector(kind, value, text.startswith("!"))


def selectors_in(value: object) -> Selectors:
    """A field of the config that holds one or a list."""
    return tuple(map(split_selector, strings(value)))
