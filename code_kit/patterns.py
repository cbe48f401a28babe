"""The config's regular expressions, which are written for JavaScript."""

import re
from collections.abc import Callable
from functools import cache

_TOKEN = r"\\(?:k<\w+>|c[A-Za-z]|x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|.)|\(\?<(?![=!])|\{\d+(?:,\d*)?\}|."
_CLASS = r"\[(?:\\.|[^\]\\])*\]"
_SETS = (r"\d", r"\D", r"\s", r"\S", r"\w", r"\W")
_SPELLED_OTHERWISE = {"(?<": "(?P<", "$": r"\Z", "{": r"\{", "[]": r"[^\s\S]", "[^]": r"[\s\S]"}


@cache
def searcher(pattern: str) -> Callable[[str], object]:
    """Tells whether the pattern matches anywhere in a text. Raises ValueError if it is no regular expression."""
    translated = "".join(map(_translated, re.findall(f"{_CLASS}|{_TOKEN}", pattern, re.DOTALL)))
    try:
        return re.compile(translated, re.ASCII).search
    except re.error as error:
        if "look-behind" not in error.msg:
            raise ValueError(error.msg) from None
    # Python has no look-behind of varying width. The schema library has, but is too slow to load for every pattern.
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator({"pattern": translated}).is_valid


def is_glob(pattern: str) -> bool:
    """For a field that takes either. No regular expression repeats a repetition."""
    return "**/" in pattern or "/**" in pattern


def _translated(token: str) -> str:
    if token in _SPELLED_OTHERWISE:
        return _SPELLED_OTHERWISE[token]
    if token.startswith("[") and token.endswith("]"):
        negation = "^" * token.startswith("[^")
        return f"[{negation}{_members(re.findall(_TOKEN, token[1 + len(negation) : -1], re.DOTALL))}]"
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    if token.startswith(r"\c") and len(token) == 3:
        return rf"\x{ord(token[2]) % 32:02x}"
    is_needless_escape = len(token) == 2 and token[1].isalpha() and token[1] not in "bBdDfnrsStvwW"
    return token[1] if is_needless_escape else token


def _members(tokens: list[str]) -> str:
    """In JavaScript, a dash beside `\\w` and the like is only a dash, and brackets do not nest."""
    members = []
    for before, token, after in zip(["", *tokens[:-1]], tokens, [*tokens[1:], ""], strict=True):
        if token == "-" and before not in ("", "-", *_SETS) and after not in ("", *_SETS):
            members.append(token)
        else:
            members.append(_translated(token) if token.startswith("\\") else re.escape(token))
    return "".join(members)
