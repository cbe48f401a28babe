"""An `import` or `export ... from` statement with the place of each name, and the edits that send names elsewhere."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from code_kit.analyzer.editing.edits import Edit, edited
from code_kit.analyzer.editing.spans import WrittenImport
from code_kit.analyzer.extraction.tokens import is_word, text_of, unbounded_tokens_from

_LINE_WIDTH = 80
_Token = re.Match[bytes]


class Name(NamedTuple):
    imported: str
    local: str
    is_type: bool
    """Whether `type` stands before it, and not before the whole clause."""
    start: int
    end: int
    in_braces: bool


class Destination(NamedTuple):
    """Where a name is to be imported from, and as what."""

    specifier: str
    imported: str
    as_type: bool = False


_Group = list[tuple[Name, Destination]]


class Statement:
    def __init__(self, content: bytes, written: WrittenImport) -> None:
        """Raises ValueError, with the reason, for an import whose names cannot be told apart."""
        if written.kind not in ("import", "export") or not written.span or written.span[0] < written.start:
            raise ValueError("it is no import or export statement")
        self.written, self._content = written, content
        self._quote_start, self._quote_end = written.span[0] - 1, written.span[1] + 1
        tokens = unbounded_tokens_from(content, written.start)
        self._keyword, *clause = takewhile(lambda token: token.start(1) < self._quote_start, tokens)
        if not clause:
            raise ValueError("it is there for its side effects")
        clause.pop()  # `from`
        has_modifier = len(clause) > 1 and clause[1][1] != b"," and clause[0][1] not in (b"{", b"*")
        self._is_type = has_modifier and clause[0][1] == b"type"
        has_attributes = re.compile(rb"\s*+(?:with|assert)\s*+\{").match(content, self._quote_end)
        if has_attributes or (has_modifier and not self._is_type):
            raise ValueError("it says how the file is to be loaded")
        self._clause = clause[1:] if has_modifier else clause
        self.names = list(_names(self._clause))
        if not self.names:
            raise ValueError("it names nothing")
        semicolon = re.compile(rb"[ \t]*+;").match(content, self._quote_end)
        self._end = semicolon.end() if semicolon else self._quote_end
        self._has_comments = any(b"/" in content[token.start() : token.start(1)] for token in clause)

    def redirected(self, destinations: Sequence[tuple[Name, Destination]]) -> list[Edit]:
        """Takes every name. Those of the first specifier stay in this statement, and the others follow in new ones."""
        groups = list(self._groups(destinations))
        first, *others = groups
        in_place = self._edits_in_place(first)
        if in_place is None and self._has_comments:
            raise ValueError("its comments would be lost")
        edits = [Edit(self.written.start, self._end, self._text(first))] if in_place is None else in_place
        return [*edits, self._appended(list(map(self._text, others)))] if others else edits

    def _groups(self, destinations: Sequence[tuple[Name, Destination]]) -> Iterator[_Group]:
        by_specifier: dict[str, _Group] = {}
        for name, to in destinations:
            by_specifier.setdefault(to.specifier, []).append((name, to))
        for group in by_specifier.values():
            group.sort(key=lambda pair: pair[0].start)
            # `import type` takes a default name, or a namespace, or braces, but only one of them.
            if self._says_type(group) and len(group) > 1 and not group[0][0].in_braces:
                yield from (group[:1], group[1:])
            else:
                yield group

    def _says_type(self, group: _Group) -> bool:
        """Names that are all types get `import type`, which no compiler setting keeps."""
        is_unchanged = len(group) == len(self.names) and not any(to.as_type for _, to in group)
        return self._is_type or (not is_unchanged and all(to.as_type or name.is_type for name, to in group))

    def _edits_in_place(self, group: _Group) -> list[Edit] | None:
        """None where the shape of the clause changes."""
        kept = dict(group)
        says_type = self._says_type(group)
        if any(
            not name.in_braces and (name not in kept or kept[name].imported != name.imported) for name in self.names
        ):
            return None
        has_braces = any(name.in_braces for name in self.names)
        is_alone = len(group) == 1 and (len(self.names) > 1 or self._default_of(group))
        if has_braces and is_alone and not self._has_comments:
            return None
        edits = []
        if says_type and not self._is_type:
            edits.append(Edit(self._keyword.end(1), self._keyword.end(1), b" type"))
        for name, to in group:
            if name.in_braces and (to.imported != name.imported or name.is_type != _is_marked(name, to, says_type)):
                edits.append(Edit(name.start, name.end, _item(name, to, says_type)))
        edits += self._removals([name for name in self.names if name not in kept], group[-1][0])
        if group[0][1].specifier != self.written.specifier:
            edits.append(self.written.respelled(self._content, group[0][1].specifier))
        return edits

    def _removals(self, names: list[Name], last_kept: Name) -> Iterator[Edit]:
        """Each name goes with one comma and one gap, and comments stay."""
        content = self._content
        commas = [token.start(1) for token in self._clause if token[1] == b","]
        has_final_comma = bool(commas) and commas[-1] >= self.names[-1].end
        for name in names:
            gap = len(content[: name.start].rstrip())
            after = next((comma for comma in commas if comma >= name.end), None)
            is_first_in_line = any(end in content[gap : name.start] for end in b"\r\n")
            if name.start < last_kept.start and not is_first_in_line and after == name.end:
                yield Edit(name.start, len(content) - len(content[after + 1 :].lstrip(b" ")), b"")
                continue
            yield Edit(gap if self._may_lose_gap(name) else name.start, name.end, b"")
            if name.start > last_kept.start and not has_final_comma:
                after = max(comma for comma in commas if comma < name.start)
            if after is not None:
                yield Edit(after, after + 1, b"")

    def _may_lose_gap(self, name: Name) -> bool:
        """Not if that would pull the rest of the name's line into a comment above it, or a comment to another name."""
        is_last_in_line = re.compile(rb",?[ \t]*+[\r\n]").match(self._content, name.end)
        return not self._has_comments or bool(is_last_in_line)

    def _default_of(self, group: _Group) -> tuple[Name, Destination] | None:
        """The name that is written before the braces."""
        says_type = self._says_type(group)
        if self.written.kind != "import" or (says_type and len(group) > 1):
            return None
        plain = (pair for pair in group if not _is_marked(*pair, says_type))
        return next((pair for pair in plain if pair[1].imported == "default"), None)

    def _text(self, group: _Group) -> bytes:
        """A new statement in the manner of this one."""
        content, says_type, default = self._content, self._says_type(group), self._default_of(group)
        parts = [default[0].local.encode()] if default else []
        parts += (content[name.start : name.end] for name, to in group if to.imported == "*")
        items = [_item(*pair, says_type) for pair in group if pair != default and pair[1].imported != "*"]
        head = self._keyword[1] + (b" type " if says_type else b" ")
        tail = b" from " + edited(
            content[self._quote_start : self._end],
            [Edit(1, self._quote_end - self._quote_start - 1, self.written.escaped(content, group[0][1].specifier))],
        )
        if items:
            parts.append(self._braces(items, len(head + tail + b", ".join(parts))))
        return head + b", ".join(parts) + tail

    def _braces(self, items: list[bytes], width_of_rest: int) -> bytes:
        opener = next((index for index, token in enumerate(self._clause) if token[1] == b"{"), None)
        gap = b" " if opener is None else self._clause[opener + 1][0].removesuffix(self._clause[opener + 1][1])
        padding = b" " if gap else b""
        one_line = b"{" + padding + b", ".join(items) + padding + b"}"
        if b"\n" not in gap or len(items) == 1 or width_of_rest + len(one_line) <= _LINE_WIDTH:
            return one_line
        line_start = self._line_end() + re.split(rb"[^ \t]", gap)[-1]
        final_comma = b"," if self._clause[-2][1] == b"," else b""
        lines = b",".join(line_start + item for item in items)
        return b"{" + lines + final_comma + self._line_end() + self._indent() + b"}"

    def _appended(self, statements: list[bytes]) -> Edit:
        """Below this statement, and so after a comment at the end of its line."""
        rest = re.compile(rb"[ \t]*+(?://[^\r\n]*+)?(?=[\r\n]|\Z)").match(self._content, self._end)
        end = rest.end() if rest else self._end
        return Edit(end, end, b"".join(self._line_end() + self._indent() + text for text in statements))

    def _line_end(self) -> bytes:
        line_end = re.compile(rb"\r\n?|\n")
        found = line_end.search(self._content, self._end) or line_end.search(self._content)
        return found[0] if found else b"\n"

    def _indent(self) -> bytes:
        before = self._content[: self.written.start]
        return before[len(before.rstrip(b" \t")) :]


def _names(clause: list[_Token]) -> Iterator[Name]:
    words: list[_Token] = []
    in_braces = False
    for token in [*clause, None]:
        if token and token[1] not in (b",", b"{", b"}"):
            if token[1] != b"*" and not is_word(token[1]):
                raise ValueError("it has a name in quotes")
            words.append(token)
            continue
        if words:
            is_type = in_braces and len(words) % 2 == 0
            imported = text_of(words[is_type][1]) if in_braces or words[0][1] == b"*" else "default"
            yield Name(imported, text_of(words[-1][1]), is_type, words[0].start(1), words[-1].end(1), in_braces)
        words = []
        in_braces = in_braces or bool(token and token[1] == b"{")


def _is_marked(name: Name, to: Destination, says_type: bool) -> bool:
    return (name.is_type or to.as_type) and not says_type


def _item(name: Name, to: Destination, says_type: bool) -> bytes:
    text = name.local if to.imported == name.local else f"{to.imported} as {name.local}"
    return (f"type {text}" if _is_marked(name, to, says_type) else text).encode()
