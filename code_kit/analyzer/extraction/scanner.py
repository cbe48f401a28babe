"""Finds the places in a script that read like an import. The syntax tree then says which of them are code."""

import re
import time
from collections.abc import Callable, Iterator
from functools import cache

from code_kit.analyzer.extraction.calls import read_builtin, read_mock, read_require, read_url
from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.statements import read_export, read_import
from code_kit.analyzer.extraction.tokens import (
    LongCommentError,
    Tokens,
    is_literal,
    tokens_from,
    unbounded_tokens_from,
    value_of,
)
from code_kit.analyzer.languages import MAX_PARSE_SECONDS

_Reader = Callable[[bytes, int, Tokens], Site | None]
_CALL = rb"\s*+[(./<?]"
_MOCK = rb"\s*+\.\s*+(?!fn|spy)"
_EXPORT = rb"\s*+(?:type\s*+)?[{*/=\xc2]|\s++(?:default\s++[\w$]++[ ]*+(?:[;\n/]|\Z)|[\w$]++(?:\s*+,|\s++from))"
# For each keyword: what must occur in the file at all, what must follow the keyword, and how to read on from there.
_KEYWORDS: dict[bytes, tuple[bytes, bytes, _Reader]] = {
    b"import": (b"import", rb"[^\w$]|\Z", read_import),
    b"export": (b"", _EXPORT, read_export),
    b"require": (b"require", _CALL, read_require),
    b"new": (b"import.meta.url", rb"\s++URL", read_url),
    b"jest": (b"jest", _MOCK, read_mock),
    b"vi": (b"", _MOCK, read_mock),
    b"getBuiltinModule": (b"getBuiltinModule", _CALL, read_builtin),
}
METHODS = (b"getBuiltinModule",)
"""The keywords that count after a dot too."""
_WORD = rb"[\w$]++|\)"
_PARENTHESES = rb"\((?:[^()]{1,200}+|%b){0,10}+\)"
_ARGUMENTS = rb"\s*+(%b)" % (_PARENTHESES % (_PARENTHESES % rb"\([^()]{0,200}+\)"))


def find_sites(source: bytes, start: int = 0) -> list[Site]:
    """Every site from `start` on, in order, whether it lies in code, a comment or a string. Raises TimeoutError."""
    deadline = time.monotonic() + MAX_PARSE_SECONDS
    sites = []
    for word, (clue, _, read) in _KEYWORDS.items():
        if source.find(clue, start) >= 0:
            for match in _keyword(word).finditer(source, start):
                if site := _read(read, source, match.start(), match.end(), deadline):
                    sites.append(site)
    if source.find(b"createRequire", start) >= 0:
        sites += _created_require_sites(source, start, deadline)
    if source.find(b"@Component", start) >= 0:
        sites += _component_urls(source, start)
    sites.sort(key=lambda site: site.start)
    return sites


def has_keyword(source: bytes, word: bytes) -> bool:
    """Whether it stands anywhere as it does in a site."""
    return bool(_keyword(word).search(source))


def read_site(source: bytes, start: int = 0) -> Site | None:
    """The site of the keyword at `start`, however long the comments in it are."""
    word = re.compile(_WORD).match(source, start)
    assert word
    read = _KEYWORDS[word[0]][2] if word[0] in _KEYWORDS else read_require
    try:
        return read(source, start, tokens_from(source, word.end()))
    except LongCommentError:
        try:
            return read(source, start, unbounded_tokens_from(source, word.end()))
        except LongCommentError:  # The tokens after a regular expression are bounded again.
            return Site(start, start, "glob")


def _read(read: _Reader, source: bytes, start: int, end: int, deadline: float) -> Site | None:
    if time.monotonic() > deadline:
        raise TimeoutError(f"took over {MAX_PARSE_SECONDS} s to parse")
    try:
        return read(source, start, tokens_from(source, end))
    except LongCommentError:
        return Site(start, start, "unread")  # Worth reading only once the tree has said that it is code.


@cache
def _keyword(word: bytes) -> re.Pattern[bytes]:
    return _whole_word(word, _KEYWORDS[word][1], may_be_member=word in METHODS)


def _whole_word(word: bytes, lookahead: bytes, *, may_be_member: bool = False) -> re.Pattern[bytes]:
    word = re.escape(word)
    no_member = b"" if may_be_member else rb"(?<![^.]\.%b)" % word
    # The word comes first, which lets the engine search for it as a literal.
    return re.compile(rb"%b(?<![\w$#@]%b)%b(?=%b)" % (word, word, no_member, lookahead))


def _created_require_sites(source: bytes, start: int, deadline: float) -> Iterator[Site]:
    """The calls of what `createRequire` gives, at once or under a name other than `require`."""
    callers: dict[tuple[int, int], bool] = {}
    names: dict[bytes, bool] = {}
    for creator in {b"createRequire", *re.findall(rb"createRequire\s*+(?:as\s|:)\s*+([\w$]++)", source)}:
        for call in _whole_word(creator, _ARGUMENTS, may_be_member=True).finditer(source, start):
            starts_here = bool(re.fullmatch(rb"\(\s*+(?:import\.meta\.\w++|__filename)[\s,]*+\)", call[1]))
            callers[call.end(1) - 1, call.end(1)] = starts_here
            lead = source[max(0, call.start() - 200) : call.start()]
            if name := re.search(rb"(?<![\w$.])([\w$]++)\s*+(?::[\w\s.]++)?(?:\?\?|\|\|)?=[^=;\n]*+\s*+\Z", lead):
                names[name[1]] = starts_here
    for word in names.keys() - _KEYWORDS.keys():
        callers |= {call.span(): names[word] for call in _whole_word(word, _CALL).finditer(source, start)}
    for (call_start, call_end), starts_here in callers.items():
        if site := _read(read_require, source, call_start, call_end, deadline):
            is_computed = not starts_here and (site.specifier or "").startswith(".")
            yield site._replace(specifier=None, pattern=()) if is_computed else site


def _component_urls(source: bytes, start: int) -> Iterator[Site]:
    """The template and the stylesheets of an Angular component, which its compiler puts into the module."""
    for key in re.compile(rb"(?:templateUrl|styleUrls?)\s*+:\s*+(\[)?").finditer(source, start):
        for match in unbounded_tokens_from(source[key.end() : key.end() + 10_000], 0):
            token = match[1]
            if is_literal(token):
                yield Site(key.start(), key.start(), "url", value_of(token))
            if not key[1] or not (is_literal(token) or token == b","):
                break
