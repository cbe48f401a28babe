"""Byte scans that decide how much of a script has to be parsed. They never decide what an import is."""

import re
from collections.abc import Iterator

# Groups are atomic, not possessive: before 3.11.5, Python mismatches possessive groups.
COMMENT = rb"//[^\n]*+|/\*[^*]*+\*++(?>(?:[^/*][^*]*+\*++)*)/"
_STATEMENT = re.compile(
    rb"(?>(?:[\s;]++|" + COMMENT + rb"""|['"]use \w++['"](?=[;\n]))*)"""
    rb"""((?:import|export)\b(?:[\w\s{},*$]*from)?\s*+(?:'[^'\n\\]*+'|"[^"\n\\]*+")"""
    rb"|import \w++ = require\('[\w@./-]++'\))(?=[ ]*+[;\n]|\Z)"
)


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
