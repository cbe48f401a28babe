"""Finds the places in a script that read like an import. The syntax tree then says which of them are code."""

import re
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from code_kit.analyzer.languages import MAX_PARSE_SECONDS


class Binding(NamedTuple):
    """`imported as local` in an import or export clause. `*` stands for the whole module."""

    imported: str
    local: str
    type_only: bool = False


class Site(NamedTuple):
    start: int
    end: int
    kind: str
    """A kind of import, a kind of problem such as `unfinished`, or `local` for an export of the file's own names."""
    specifier: str | None = None
    """None where it is computed."""
    type_only: bool = False
    bindings: tuple[Binding, ...] = ()


Tokens = Iterator[re.Match[bytes]]

# A site in a comment reads on through the comments below it. Those are bounded, which keeps the time linear.
_TOKEN = re.compile(
    rb"(?>(?:\s++|\xc2\xa0|//[^\n]{0,10000}+\n|/\*.{0,10000}?\*/){0,1000})"
    rb"""([\w$\x80-\xc1\xc3-\xff]++|(['"`])(?>(?:[^'"`\\\n]++|\\.|(?!\2)['"`])*)\2|.|\Z)""",
    re.DOTALL,
)
_MOCKS = {
    *(b"mock", b"doMock", b"unmock", b"doUnmock", b"dontMock", b"setMock", b"unstable_mockModule"),
    *(b"requireActual", b"requireMock", b"importActual", b"importMock", b"createMockFromModule"),
}
_QUOTES = (b"'", b'"', b"`")
_MAX_TYPE_ARGUMENT_TOKENS = 200


def find_sites(source: bytes, start: int = 0) -> list[Site]:
    """Every site from `start` on, in order, whether it lies in code, a comment or a string. Raises TimeoutError."""
    sites = []
    deadline = time.monotonic() + MAX_PARSE_SECONDS
    for clue, keyword, lookahead, read in _READERS:
        if source.find(clue, start) >= 0:
            for match in _keyword(keyword, lookahead).finditer(source, start):
                if site := read(source, match.start(), _TOKEN.finditer(source, match.end())):
                    sites.append(site)
                if time.monotonic() > deadline:
                    raise TimeoutError(f"took over {MAX_PARSE_SECONDS} s to parse")
    sites.sort()
    return sites


def read_statement(source: bytes) -> Site | None:
    """The site of the `import` or `export` keyword that the source starts with."""
    read = _read_import if source.startswith(b"import") else _read_export
    return read(source, 0, _TOKEN.finditer(source, len(b"import")))


@cache
def _keyword(word: bytes, lookahead: bytes) -> re.Pattern[bytes]:
    # The word comes first, which lets the engine search for it as a literal.
    return re.compile(rb"%b(?<![\w$#@]%b)(?<![^.]\.%b)(?=%b)" % (word, word, word, lookahead))


def _read_import(source: bytes, start: int, tokens: Tokens) -> Site | None:
    first = _next(tokens)
    if first == b"(":
        return _read_argument(start, "dynamic", tokens)
    if first == b".":
        member = _next(tokens)
        if member == b"meta":
            return _read_method(start, tokens, b"glob") if _follows(tokens, b".") else None
        is_call = member in (b"defer", b"source") and _follows(tokens, b"(")
        return _read_argument(start, "dynamic", tokens) if is_call else None
    if _is_string(first):
        return Site(start, start, "import", _value(first))
    clause, stop = _read_clause(first, tokens)
    if _is_string(stop):
        return _statement(start, "import", clause, stop)
    if stop == b"=":
        site = _read_argument(start, "require", tokens) if _follows(tokens, b"require", b"(") else None
        return site and site._replace(type_only=len(clause) == 2 and clause[0] == b"type")
    starts_line = start == 0 or source[start - 1] == ord("\n")
    return Site(start, start, "unfinished") if starts_line and first not in (b":", b",", b"?") else None


def _read_export(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    first = _next(tokens)
    clause, stop = _read_clause(first, tokens)
    if _is_string(stop) and (len(clause) == 1 or clause[1:2] == [b","]):  # Babel's `export name from "a"`.
        return _statement(start, "export", clause, stop)
    if first == b"default" and len(clause) > 1:
        return Site(start, start, "local", bindings=(Binding(_text(clause[1]), "default"),))
    opener = clause[1:2] if first == b"type" else clause[:1]
    if opener not in ([b"{"], [b"*"]):
        return None
    if _is_string(stop):
        return _statement(start, "export", clause, stop)
    if opener == [b"*"] or clause[-1] == b"from" or (stop == b"/" and b"}" not in clause):
        return Site(start, start, "unfinished")
    if b"}" not in clause:
        return None
    return Site(start, start, "local", bindings=_bindings(clause[: clause.index(b"}") + 1])[0])


def _read_require(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    first = _next(tokens)
    if first == b"?" and _follows(tokens, b"."):
        first = _next(tokens)
    if first == b".":
        return _read_method(start, tokens, b"context")
    return _read_argument(start, "require", tokens) if _after_type_arguments(first, tokens) == b"(" else None


def _read_method(start: int, tokens: Tokens, takes_pattern: bytes) -> Site | None:
    """What follows `require.` or `import.meta.`."""
    method = _next(tokens)
    if method not in (b"resolve", takes_pattern) or _after_type_arguments(_next(tokens), tokens) != b"(":
        return None
    return _read_argument(start, "resolve", tokens) if method == b"resolve" else Site(start, start, "glob")


def _read_url(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    if not _follows(tokens, b"URL", b"("):
        return None
    argument = _next(tokens)
    if not _is_string(argument) or not _follows(tokens, b",", b"import", b".", b"meta", b".", b"url"):
        return None
    if not _is_literal(argument):
        return Site(start, start, "url")
    specifier = _value(argument)
    is_file = specifier.rpartition("/")[2] not in ("", ".", "..") and ":" not in specifier
    return Site(start, start, "url", specifier) if is_file else None


def _read_mock(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    if not _follows(tokens, b".") or _next(tokens) not in _MOCKS:
        return None
    site = _read_argument(start, "mock", tokens) if _after_type_arguments(_next(tokens), tokens) == b"(" else None
    return site if site and site.specifier is not None else None


def _after_type_arguments(token: bytes, tokens: Tokens) -> bytes:
    depth = 0
    for _ in range(_MAX_TYPE_ARGUMENT_TOKENS):
        if token != b"<" and not depth:
            break
        following = _next(tokens)
        depth += (token == b"<") - (token == b">") + (token + following == b"=>")
        token = following
    return token


def _read_argument(start: int, kind: str, tokens: Tokens) -> Site | None:
    """The call whose opening parenthesis has just been read."""
    argument = _next(tokens)
    if argument == b")":
        return None
    closer = next(tokens, None)
    # Only an operator continues the expression; a word or the end of the file means the call is half-written.
    if closer and _is_literal(argument) and (closer[1] in (b")", b",", b";", b"") or _is_word(closer[1])):
        return Site(start, closer.end() if closer[1] == b")" else closer.start(), kind, _value(argument))
    return Site(start, start, kind)


def _read_clause(token: bytes, tokens: Tokens) -> tuple[list[bytes], bytes]:
    """The tokens of an import or export clause, and the one that ends it: the specifier, if it is complete."""
    clause: list[bytes] = []
    opened = closed = False
    while True:
        if token.startswith(_QUOTES):
            if clause[-1:] == [b"from"] and len(token) > 1:
                return clause[:-1], token
            if not (opened and not closed) and clause[-1:] != [b"as"]:
                return clause, b""
        elif closed and token != b"from":
            return clause, b""
        elif token == b"{" and not opened:
            opened = True
        elif token == b"}" and opened:
            closed = True
        elif token in (b"import", b"export") and not opened:
            return clause, b""
        elif token not in (b",", b"*") and not _is_word(token):
            return clause, token
        elif opened and clause[-1] in (b"import", b"export") and token not in (b"as", b","):
            return clause, b""  # The next statement, after a brace that was never closed.
        clause.append(token)
        token = _next(tokens)


def _statement(start: int, kind: str, clause: list[bytes], specifier: bytes) -> Site:
    bindings, type_only = _bindings(clause)
    return Site(start, start, kind, _value(specifier), type_only, bindings)


def _bindings(clause: list[bytes]) -> tuple[tuple[Binding, ...], bool]:
    """The names of a clause, and whether all of them are types."""
    has_modifier = len(clause) > 1 and clause[1] != b"," and clause[0] not in (b"{", b"*")
    all_types = has_modifier and clause[0] in (b"type", b"typeof")
    bindings = []
    words: list[str] = []
    in_braces = False
    for token in [*clause[has_modifier:], b","]:
        if token not in (b",", b"{", b"}"):
            words.append(_value(token) if token.startswith(_QUOTES) else _text(token))
            continue
        if words:
            # `a` and `a as b` have an odd number of words, whatever a and b are called.
            is_type = in_braces and len(words) % 2 == 0 and words[0] in ("type", "typeof")
            imported = words[is_type] if in_braces or words[0] == "*" else "default"
            bindings.append(Binding(imported, words[-1], all_types or is_type))
            words = []
        in_braces = in_braces or token == b"{"
    return tuple(bindings), all_types or (bool(bindings) and all(binding.type_only for binding in bindings))


def _next(tokens: Tokens) -> bytes:
    match = next(tokens, None)
    return match[1] if match else b""


def _follows(tokens: Tokens, *expected: bytes) -> bool:
    return all(_next(tokens) == token for token in expected)


def _is_word(token: bytes) -> bool:
    return token[:1].isalnum() or token[:1] in (b"_", b"$") or token[:1] > b"\x7f"


def _is_string(token: bytes) -> bool:
    return len(token) > 1 and token.startswith(_QUOTES)


def _is_literal(token: bytes) -> bool:
    return _is_string(token) and not (token.startswith(b"`") and b"${" in token)


def _text(token: bytes) -> str:
    return token.decode(errors="backslashreplace")


def _value(literal: bytes) -> str:
    text = _text(literal[1:-1])
    return re.sub(r"\\(?:u\{(\w{1,5})\}|u(\w{4})|x(\w\w)|(.))", _unescape, text) if b"\\" in literal else text


def _unescape(match: re.Match[str]) -> str:
    try:
        return match[4] or chr(int(match[1] or match[2] or match[3], 16)).encode().decode()
    except ValueError:  # Not hexadecimal, or half of a surrogate pair.
        return match[0]


_Reader = Callable[[bytes, int, Tokens], Site | None]
# What must occur in the file at all, the keyword, what must follow it, and how to read on from there.
_READERS: tuple[tuple[bytes, bytes, bytes, _Reader], ...] = (
    (b"import", b"import", rb"[^\w$]|\Z", _read_import),
    (
        b"",
        b"export",
        rb"\s*+(?:type\s*+)?[{*/\xc2]|\s++(?:default\s++[\w$]++[ ]*+(?:[;\n/]|\Z)|[\w$]++(?:\s*+,|\s++from))",
        _read_export,
    ),
    (b"require", b"require", rb"\s*+[(./<?]", _read_require),
    (b"import.meta.url", b"new", rb"\s++URL", _read_url),
    (b"jest", b"jest", rb"\s*+\.\s*+(?!fn|spy)", _read_mock),
    (b"vi", b"vi", rb"\s*+\.\s*+(?!fn|spy)", _read_mock),
)
