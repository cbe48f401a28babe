"""Edits JSON as text, so that comments, indentation, line ends and the spelling of every other value stay."""

import json
import re
from typing import Any, NamedTuple

from code_kit.documents import parse_json

JsonPath = tuple[str | int, ...]
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?\*/|[{}\[\],:]|[^\s\ufeff{}\[\],:/]+', re.DOTALL)
_COMMENTS = ("//", "/*")


class _Member(NamedTuple):
    """Where a member of an object or an array is in the text."""

    key: str | int
    start: int
    value_start: int
    end: int
    comma: int | None = None
    """The comma after it."""


class JsonText:
    def __init__(self, data: bytes) -> None:
        """Raises ValueError with the line and the cause."""
        parse_json(data)
        self.text = data.decode()
        self._line_end = "\r\n" if "\r\n" in self.text else "\n"
        indented = re.search(r'\n([ \t]+)"', self.text)
        self._step = indented[1] if indented else "  "

    @property
    def value(self) -> Any:
        return parse_json(self.text.encode())

    @property
    def has_comments(self) -> bool:
        return bool(_comments(self.text))

    def put(self, json_path: JsonPath, value: Any) -> None:
        """Replaces the value at a json_path, or adds it as the last member of its object or array."""
        members, opening, closing = self._container(json_path[:-1])
        if member := _find(members, json_path[-1]):
            self._splice(member.value_start, member.end, self._spelled(value, self._indent_at(member.start)))
            return
        outer = self._indent_at(opening)
        is_spread = members and "\n" in self.text[opening : members[-1].start]
        indent = self._indent_at(members[-1].start) if is_spread else outer + self._step
        label = f"{json.dumps(json_path[-1])}: " if isinstance(json_path[-1], str) else ""
        added = self._line_end + indent + label + self._spelled(value, indent)
        if members and members[-1].comma:
            added += ","
        end = len(self.text[:closing].rstrip())  # After any comment on the last member.
        if line_end := re.search(r"\r?\n", self.text[end:closing]):
            end += line_end.start()
        elif not members:
            added += self._line_end + outer
        self._splice(end, end, added)
        if members and not members[-1].comma:
            self._splice(members[-1].end, members[-1].end, ",")

    def remove(self, json_path: JsonPath) -> None:
        """Comments inside the member stay where it was."""
        members, opening, closing = self._container(json_path[:-1])
        member = _find(members, json_path[-1])
        assert member
        start = len(self.text[: member.start].rstrip())
        kept = "".join(
            self._line_end + self._indent_at(member.start) + comment
            for comment in _comments(self.text[member.start : member.end])
        )
        end = member.comma + 1 if member.comma else member.end
        if member.comma:
            kept += self.text[member.end : member.comma].rstrip()
        # What follows on the same line must not become part of a line comment.
        if _comments(self.text[opening:start] + kept) and not re.match(r"[ \t]*\r?\n", self.text[end:]):
            kept += self._line_end
        if not (self.text[opening + 1 : start] + kept + self.text[end:closing]).strip():
            end = closing
        self._splice(start, end, kept)
        if not member.comma and len(members) > 1 and (comma := members[-2].comma):
            self._splice(comma, comma + 1, "")

    def _container(self, json_path: JsonPath) -> tuple[list[_Member], int, int]:
        """The members of the object or array at a json_path, and where its brackets are."""
        opening = next(token.start() for token in _TOKEN.finditer(self.text) if not token[0].startswith(_COMMENTS))
        for key in json_path:
            member = _find(self._members(opening)[0], key)
            assert member
            opening = member.value_start
        members, closing = self._members(opening)
        return members, opening, closing

    def _members(self, opening: int) -> tuple[list[_Member], int]:
        members: list[_Member] = []
        own: list[re.Match[str]] = []
        depth = 0
        for token in _TOKEN.finditer(self.text, opening + 1):
            if depth == 0 and token[0] in (",", "]", "}"):
                if own:
                    key, value = (
                        (json.loads(own[0][0]), own[2]) if self.text[opening] == "{" else (len(members), own[0])
                    )
                    comma = token.start() if token[0] == "," else None
                    members.append(_Member(key, own[0].start(), value.start(), own[-1].end(), comma))
                if token[0] != ",":
                    break
                own = []
            elif not token[0].startswith(_COMMENTS):
                depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
                own.append(token)
        return members, token.start()

    def _spelled(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._step).replace("\n", self._line_end + indent)

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line.removesuffix(line.lstrip(" \t"))

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _find(members: list[_Member], key: str | int) -> _Member | None:
    """Of a key that is there twice, parsers take the last."""
    return next((member for member in reversed(members) if member.key == key), None)


def _comments(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token.startswith(_COMMENTS)]
