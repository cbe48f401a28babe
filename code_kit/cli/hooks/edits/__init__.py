"""An edit that a tool is about to make, and how to carry it out in memory."""

from collections.abc import Callable
from typing import NamedTuple

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Unreproducible(Exception):
    """The tool would fail, or would match more loosely than can be predicted."""


class Edit(NamedTuple):
    path: str
    apply: Callable[[str | None], str | None]
    """From the file's text to its new text, with None for no file. Raises Unreproducible."""
    new_text: str = ""
    """All that the edit adds. It is judged on its own if the edit cannot be reproduced."""
    moved_from: str | None = None


Replacement = tuple[str, str, bool]
"""The old text, the new text, and whether to replace it everywhere."""


def write(path: str, content: str | None) -> Edit:
    return Edit(path, lambda _text: content)


def append(path: str, content: str) -> Edit:
    return Edit(path, lambda text: (text or "") + content)


def opaque(path: str, new_text: str = "") -> Edit:
    """A change of which only the file is known, and perhaps the text that it adds."""

    def apply(_text: str | None) -> str:
        raise Unreproducible

    return Edit(path, apply, new_text)


def insert(path: str, after_line: int, content: str) -> Edit:
    def apply(text: str | None) -> str:
        lines = (text or "").split("\n")
        return "\n".join([*lines[:after_line], content.removesuffix("\n"), *lines[after_line:]])

    return Edit(path, apply, content)


def replace(path: str, replacements: list[Replacement]) -> Edit:
    def apply(text: str | None) -> str | None:
        for replacement in replacements:
            text = _replaced(text or "", *replacement)
        return text

    return Edit(path, apply, "\n".join(new for _, new, _ in replacements))


def _replaced(text: str, old: str, new: str, everywhere: bool) -> str:
    text, old, new = (part.replace("\r\n", "\n") for part in (text, old, new))
    if not old:
        if text.strip():
            raise Unreproducible
        return new
    if old not in text:
        # Hosts retry with curly and straight quotes alike, and then spell the new text as the file does.
        start = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
        if start < 0:
            raise Unreproducible
        old, new = text[start : start + len(old)], new.translate(_STRAIGHT_QUOTES)
    if text.count(old) > 1 and not everywhere:
        raise Unreproducible
    return text.replace(old, new)
