"""Byte scans that decide how much of a script has to be parsed. They never read an import."""

import re
from collections.abc import Iterator
from itertools import pairwise

COMMENT = rb"//[^\n]*+|/\*[^*]*+\*++(?:[^/*][^*]*+\*++)*+/"
_STATEMENT = re.compile(
    rb"(?:[\s;]++|" + COMMENT + rb"""|['"]use \w++['"](?=[;\n]))*+"""
    rb"""((?:import|export)\b(?:[\w\s{},*$]*from)?\s*+(?:'[^'\n\\]*+'|"[^"\n\\]*+")"""
    rb"|import \w++ = require\('[\w@./-]++'\))(?=[ ]*+[;\n]|\Z)"
)
_DIRECTIVE = rb"(?:[\s;]++|#![^\n]*+|" + COMMENT + rb""")*+(['"])([^'"\n]*+)\1"""


def normalize(source: bytes) -> bytes:
    """The source without a byte order mark, and with LF line ends."""
    source = source.removeprefix(b"\xef\xbb\xbf")
    return source.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in source else source


def leading_statements(source: bytes) -> Iterator[tuple[int, int]]:
    """The span of each plain import or re-export statement at the top. Each can be parsed on its own."""
    position = 0
    while match := _STATEMENT.match(source, position):
        yield match.span(1)
        position = match.end()


def only_gains_statements(old: bytes, new: bytes) -> bool:
    """Whether `new` is `old` with more import statements at its top, and nothing else has changed."""

    def parts(source: bytes) -> tuple[set[bytes], list[bytes]]:
        ends = [0, *(end for span in leading_statements(source) for end in span), len(source)]
        pieces = [source[start:end].strip(b"; \t\r\n") for start, end in pairwise(ends)]
        return set(pieces[1::2]), list(filter(None, pieces[::2]))

    (old_statements, old_rest), (new_statements, new_rest) = parts(old), parts(new)
    are_imports = all(statement.startswith(b"import") for statement in new_statements - old_statements)
    return are_imports and old_statements <= new_statements and old_rest == new_rest


def directive_of(source: bytes, end: int) -> str:
    """`use client` or `use server`, if that is among the strings that open the file. They end before `end`."""
    position = 0
    if source.find(b"use client", 0, end) >= 0 or source.find(b"use server", 0, end) >= 0:
        while match := re.compile(_DIRECTIVE).match(source, position):
            if match[2] in (b"use client", b"use server"):
                return match[2].decode()
            position = match.end()
    return ""
