"""Reads the calls that name a module: `require()`, `import()`, `new URL()`, mocks and their like."""

from code_kit.analyzer.extraction.file_patterns import read_computed, read_context, read_glob, read_webpack_context
from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.tokens import (
    Tokens,
    follows,
    is_literal,
    is_string,
    is_word,
    next_token,
    opens_call,
    token_of,
    value_of,
)
from code_kit.analyzer.loads import EAGER, LAZY, NEVER

_MOCKS = {
    *(b"mock", b"doMock", b"unmock", b"doUnmock", b"dontMock", b"setMock", b"unstable_mockModule"),
    *(b"requireActual", b"requireMock", b"importActual", b"importMock", b"createMockFromModule"),
}
_LOADS = {"require": EAGER, "dynamic": LAZY, "resolve": NEVER, "url": NEVER, "mock": NEVER}


def read_argument(start: int, kind: str, tokens: Tokens) -> Site | None:
    """The call whose opening parenthesis has just been read."""
    argument = next_token(tokens)
    if argument == b")":
        return None
    site = Site(start, start, kind, loads=_LOADS[kind])
    if not is_string(argument):
        return site
    closer = next(tokens, None)
    following = token_of(closer)
    # Only an operator continues the expression; a word or the end of the file means the call is half-written.
    if closer and is_literal(argument) and (following in (b")", b",", b";", b"") or is_word(following)):
        return site._replace(end=closer.end() if following == b")" else closer.start(), specifier=value_of(argument))
    return read_computed(site, argument, following, tokens)


def read_import_member(start: int, tokens: Tokens) -> Site | None:
    """What follows `import.`."""
    member = next_token(tokens)
    if member in (b"defer", b"source"):
        return read_argument(start, "dynamic", tokens) if follows(tokens, b"(") else None
    if member != b"meta" or not follows(tokens, b"."):
        return None
    method = next_token(tokens)
    if method not in (b"resolve", b"glob", b"globEager", b"webpackContext"):
        return None
    if not opens_call(next_token(tokens), tokens):
        return None
    if method == b"resolve":
        return read_argument(start, "resolve", tokens)
    if method == b"webpackContext":
        return read_webpack_context(start, tokens)
    return read_glob(start, tokens, is_eager=method == b"globEager")


def read_require(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    first = next_token(tokens)
    if first != b".":
        return read_argument(start, "require", tokens) if opens_call(first, tokens) else None
    method = next_token(tokens)
    if method not in (b"resolve", b"context") or not opens_call(next_token(tokens), tokens):
        return None
    return read_argument(start, "resolve", tokens) if method == b"resolve" else read_context(start, tokens)


def read_builtin(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    """What follows `getBuiltinModule`."""
    return read_argument(start, "require", tokens) if opens_call(next_token(tokens), tokens) else None


def read_url(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    if not follows(tokens, b"URL", b"("):
        return None
    argument = next_token(tokens)
    if not is_string(argument) or not follows(tokens, b",", b"import", b".", b"meta", b".", b"url"):
        return None
    site = Site(start, start, "url", loads=NEVER)
    if not is_literal(argument):
        return read_computed(site, argument, b",", tokens)
    specifier = value_of(argument)
    is_file = specifier.rpartition("/")[2] not in ("", ".", "..") and ":" not in specifier
    return site._replace(specifier=specifier) if is_file else None


def read_mock(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    if not follows(tokens, b".") or next_token(tokens) not in _MOCKS:
        return None
    site = read_argument(start, "mock", tokens) if opens_call(next_token(tokens), tokens) else None
    return site if site and site.specifier is not None and not site.pattern else None
