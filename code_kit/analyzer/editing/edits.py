"""Replacements of bytes in a file."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple


class Edit(NamedTuple):
    """Offsets count the file's own bytes, with its byte order mark and its line ends."""

    start: int
    end: int
    text: bytes


def edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    """The edits must not overlap."""
    parts: list[bytes] = []
    position = 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        assert position <= start
        parts += (content[position:start], text)
        position = end
    return b"".join([*parts, content[position:]])


def edit_between(old: bytes, new: bytes) -> Edit:
    """One edit of whole lines that turns one content into the other."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    head = _common_start(old_lines, new_lines)
    tail = _common_start(old_lines[len(head) :][::-1], new_lines[len(head) :][::-1])
    start, kept = sum(map(len, head)), sum(map(len, tail))
    return Edit(start, len(old) - kept, new[start : len(new) - kept])


def _common_start(old: list[bytes], new: list[bytes]) -> list[bytes]:
    return [line for line, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))]
