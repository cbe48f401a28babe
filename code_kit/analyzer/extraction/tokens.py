"""Splits the text after a keyword into words, strings and punctuation, without the comments between them."""

import re
from collections.abc import Iterator

Tokens = Iterator[re.Match[bytes]]
QUOTES = (b"'", b'"', b"`")

_TOKEN = rb"""([\w$\x80-\xc1\xc3-\xff]++|(['"`])(?:[^'"`\\\n]++|\\.|(?!\2)['"`])*+\2|/[*/]|.|\Z)"""
# A keyword in a comment reads on through the comments below it. Those are bounded, which keeps the time linear.
_BOUNDED = re.compile(rb"(?:\s++|\xc2\xa0|//[^\n]{0,10000}+(?:\n|\Z)|/\*.{0,10000}?\*/){0,1000}+" + _TOKEN, re.DOTALL)
_UNBOUNDED = rb"(?s)(?:\s++|\xc2\xa0|//[^\n]*+|/\*.*?(?:\*/|\Z))*+" + _TOKEN
_COMMENT_OPENERS = {b"/*", b"//"}
_MAX_TYPE_ARGUMENT_TOKENS = 200

tokens_from = _BOUNDED.finditer
"""Takes a source and a position. Reading these may raise LongCommentError."""


class LongCommentError(Exception):
    """The comments before a token go past the bounds."""


def unbounded_tokens_from(source: bytes, position: int) -> Tokens:
    """For a keyword that is known to be code."""
    return re.compile(_UNBOUNDED).finditer(source, position)


def next_token(tokens: Tokens) -> bytes:
    """Empty at the end of the file."""
    match = next(tokens, None)
    if match and match[1] not in _COMMENT_OPENERS:  # The usual case, without a second call.
        return match[1]
    return token_of(match)


def token_of(match: re.Match[bytes] | None) -> bytes:
    token = match[1] if match else b""
    if token in _COMMENT_OPENERS:
        raise LongCommentError
    return token


def follows(tokens: Tokens, *expected: bytes) -> bool:
    return all(next_token(tokens) == token for token in expected)


def opens_call(token: bytes, tokens: Tokens) -> bool:
    """Whether the token is the parenthesis of a call, or `?.` or type arguments and then that."""
    if token == b"?" and follows(tokens, b"."):
        token = next_token(tokens)
    depth = 0
    for _ in range(_MAX_TYPE_ARGUMENT_TOKENS):
        if token != b"<" and not depth:
            break
        following = next_token(tokens)
        depth += (token == b"<") - (token == b">") + (token + following == b"=>")
        token = following
    return token == b"("


def is_word(token: bytes) -> bool:
    return token[:1].isalnum() or token[:1] in (b"_", b"$") or token[:1] > b"\x7f"


def is_string(token: bytes) -> bool:
    return len(token) > 1 and token.startswith(QUOTES)


def is_literal(token: bytes) -> bool:
    """A string, or a template with nothing computed in it."""
    return is_string(token) and not (token.startswith(b"`") and b"${" in token)


def text_of(token: bytes) -> str:
    return token.decode(errors="backslashreplace")


def value_of(literal: bytes) -> str:
    text = text_of(literal[1:-1])
    return re.sub(r"\\(?:u\{(\w{1,5})\}|u(\w{4})|x(\w\w)|(.))", _unescape, text) if b"\\" in literal else text


def _unescape(match: re.Match[str]) -> str:
    try:
        return "\0" if match[4] == "0" else match[4] or chr(int(match[1] or match[2] or match[3], 16)).encode().decode()
    except ValueError:  # Not hexadecimal, or half of a surrogate pair.
        return match[0]
