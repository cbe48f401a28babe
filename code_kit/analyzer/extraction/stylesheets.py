"""Finds the imports of CSS, Sass and Less: `@import`, `@use`, `@forward`, and `from` in CSS modules."""

import re
from collections.abc import Iterator

from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.tokens import text_of

_STRING = rb""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
# As in CSS, an unclosed string ends with its line. Otherwise each quote in it would start a search to that end.
_SKIPPED_STRING = rb""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_BLOCK_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z)"
# In the indented syntax a comment needs no end: it takes the lines that are indented below it.
_INDENTED_COMMENT = rb"(?m:^)(?P<indent>[ \t]*+)/[*/][^\n]*+(?:\n++(?P=indent)[ \t][^\n]*+)*+"
_COMMENTS = {
    "css": _BLOCK_COMMENT,
    "scss": _BLOCK_COMMENT + rb"|//[^\n]*+",
    "less": _BLOCK_COMMENT + rb"|//[^\n]*+",
    "sass": _INDENTED_COMMENT + b"|" + _BLOCK_COMMENT + rb"|//[^\n]*+",
}
_CLUES = (b"@import", b"@use", b"@forward", b"load-css", b"composes", b"@value")
_RULE = (
    rb"(?P<rule>@(?:import|use|forward)(?![\w-])(?:\s*+\([\w\s,]*+\))?|load-css\("
    rb"""|(?:composes\s*+:|@value\s)[^;{}'"]{1,500}?\sfrom(?=\s*+['"]))"""
)
_GAP = rb"(?:\s++|/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*+)*+"
_ARGUMENT = _GAP + rb"(?:(?:url\(\s*+)?(%b)|url\(\s*+([^\s)]++)|([\w./~@-]++))(?:\s*+\))?(\s*+,)?" % _STRING
_ELSEWHERE = ("sass:", "http:", "https:", "//", "data:")


def style_sites(source: bytes, dialect: str) -> Iterator[Site]:
    if not any(clue in source for clue in _CLUES):
        return
    for match in re.finditer(rb"%b|%b|url\([^'\")\s]*+|%b" % (_COMMENTS[dialect], _SKIPPED_STRING, _RULE), source):
        if match["rule"]:
            yield from _arguments(source, match, dialect)


def _arguments(source: bytes, rule: re.Match[bytes], dialect: str) -> Iterator[Site]:
    position = rule.end()
    while argument := re.compile(_ARGUMENT).match(source, position):
        quoted, url, bare, comma = argument.groups()
        if bare and dialect != "sass":
            return
        specifier = text_of(quoted[1:-1] if quoted else url or bare)
        start = max(map(argument.start, (1, 2, 3)))
        if "#{" in specifier or "@{" in specifier:
            yield Site(start, start, "style")
        elif specifier and not specifier.startswith(_ELSEWHERE):
            yield Site(start, start, "style", specifier)
        if not comma or not rule[0].startswith(b"@import"):
            return
        position = argument.end()
