"""Reads and applies the `*** Begin Patch` format of Codex, which Copilot CLI uses too."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from code_kit.cli.hooks.edits import Edit, Unreproducible, write

BEGIN = "*** Begin Patch"
_ADD, _DELETE, _UPDATE, _MOVE = "*** Add File: ", "*** Delete File: ", "*** Update File: ", "*** Move to: "
_PLAIN = {
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys(range(0x2018, 0x201C), "'"),
    **dict.fromkeys(range(0x201C, 0x2020), '"'),
    **dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], " "),
}
# Each is tried over the whole file before the next, looser one.
_COMPARISONS: tuple[Callable[[str], str], ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: line.translate(_PLAIN).strip(),
)


class _Chunk(NamedTuple):
    anchor: str
    lines: list[str]
    """Each starts with a space, `-` or `+`."""
    at_end: bool = False


def edits_in(patch: str, cwd: str = "") -> list[Edit]:
    edits = []
    for header, body in _sections(patch):
        path = os.path.join(cwd, header.partition(": ")[2])
        added = "".join(line[1:] + "\n" for line in body if line.startswith("+"))
        if header.startswith(_UPDATE):
            destination = next((line.removeprefix(_MOVE).strip() for line in body if line.startswith(_MOVE)), None)
            edit = Edit(path, partial(_updated, _chunks(body)), added)
            edits.append(edit._replace(path=os.path.join(cwd, destination), moved_from=path) if destination else edit)
        else:
            edits.append(write(path, added if header.startswith(_ADD) else None))
    return edits


def _sections(patch: str) -> Iterator[tuple[str, list[str]]]:
    header = ""
    body: list[str] = []
    for line in [*patch.replace("\r\n", "\n").split("\n"), "*** End Patch"]:
        # Inside an update, a marker after a space is a line of context.
        marker = line.rstrip() if header.startswith(_UPDATE) else line.strip()
        if marker.startswith((_ADD, _DELETE, _UPDATE)) or marker == "*** End Patch":
            if header:
                yield header, body
            header, body = "" if marker == "*** End Patch" else marker, []
        else:
            body.append(line)


def _chunks(body: list[str]) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    for line in body:
        if line.rstrip() == "@@" or line.startswith("@@ "):
            chunks.append(_Chunk(line[3:].rstrip(), []))
        elif line.rstrip() == "*** End of File" and chunks:
            chunks[-1] = chunks[-1]._replace(at_end=True)
        elif line[:1] in " +-" and (line or (chunks and not chunks[-1].at_end)):
            chunks = chunks or [_Chunk("", [])]
            chunks[-1].lines.append(line or " ")
    return chunks


def _updated(chunks: list[_Chunk], text: str | None) -> str:
    if text is None:
        raise Unreproducible
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    result: list[str] = []
    appended: list[str] = []
    copied = cursor = 0
    for anchor, changes, at_end in chunks:
        if anchor:
            cursor = _seek(lines, [anchor], cursor) + 1
        if all(line.startswith("+") for line in changes):
            appended += (line[1:] for line in changes)
            continue
        sought = [line[1:] for line in changes if not line.startswith("+")]
        try:
            cursor = _seek(lines, sought, cursor, at_end)
        except Unreproducible:
            if sought[-1]:
                raise
            # An empty last line may stand for the end of the file.
            last = max(index for index, line in enumerate(changes) if not line.startswith("+"))
            changes = changes[:last] + changes[last + 1 :]
            cursor = _seek(lines, sought[:-1], cursor, at_end)
        result += lines[copied:cursor]
        for line in changes:
            result += {" ": lines[cursor : cursor + 1], "+": [line[1:]], "-": []}[line[0]]
            cursor += not line.startswith("+")
        copied = cursor
    return "".join(line + "\n" for line in result + lines[copied:] + appended)


def _seek(lines: list[str], sought: list[str], start: int, at_end: bool = False) -> int:
    last = len(lines) - len(sought)
    for plain in _COMPARISONS:
        wanted = list(map(plain, sought))
        for position in range(max(start, last) if at_end else start, last + 1):
            if all(plain(lines[position + offset]) == line for offset, line in enumerate(wanted)):
                return position
    raise Unreproducible
