"""The text of a file, and places in it as the editor counts them."""

import os
from bisect import bisect_right
from codecs import BOM_UTF8
from collections import Counter
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lsprotocol.types import Position, Range
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from code_kit.analyzer.editing.spans import WrittenImport, written_imports
from code_kit.analyzer.extraction.extract import extract
from code_kit.analyzer.extraction.found import Extraction, failed
from code_kit.analyzer.languages import dialect_of
from code_kit.index.project import Project


class Anchor(NamedTuple):
    """Names an import in a way that outlasts edits around it."""

    specifier: str
    occurrence: int
    """How many imports above it have the same specifier."""


class Document:
    """One version of a file. `version` is None if the editor does not have it open."""

    def __init__(self, uri: str, content: bytes, codec: PositionCodec, version: int | None = None) -> None:
        self.uri = uri
        self.content = content
        self.version = version
        self._codec = codec

    @cached_property
    def extraction(self) -> Extraction:
        try:
            return extract(self.content, dialect_of(self.uri))
        except TimeoutError as error:
            return failed(error)

    def gained_since(self, earlier: Document | None) -> Extraction:
        """The imports that are not written in an earlier version, on whichever line."""
        known = {found[1:] for found in earlier.extraction.imports} if earlier else set()
        gained = [found for found in self.extraction.imports if found[1:] not in known]
        return Extraction(gained, [], self.extraction.directive)

    def anchor(self, line: int, specifier: str) -> Anchor | None:
        """That of an import in the graph. For a file that a glob matches, it is the glob's."""
        on_line = [anchor for anchor, written in self._imports.items() if written.line == line]
        return next((anchor for anchor in on_line if anchor.specifier == specifier), on_line[0] if on_line else None)

    def range_at(self, anchor: Anchor) -> Range | None:
        """The specifier, or else its line. None if the import is gone."""
        if not (written := self._imports.get(anchor)):
            return None
        return self.range_of(*written.span) if written.span else self.range_of_line(written.line)

    def range_of(self, start: int, end: int) -> Range:
        return Range(self._position(start), self._position(end))

    def range_of_line(self, line: int) -> Range:
        """Lines count from 1, and 0 stands for the first too."""
        index = min(max(line, 1), len(self._lines)) - 1
        start = self._line_starts[index]
        return self.range_of(start, start + len(self._lines[index].rstrip(b"\r\n")))

    def _position(self, offset: int) -> Position:
        index = bisect_right(self._line_starts, offset) - 1
        before = self.content[self._line_starts[index] : offset]
        if self.version is None and index == 0:
            before = before.removeprefix(BOM_UTF8)  # The editor drops it when it opens the file.
        return Position(index, self._codec.client_num_units(before.decode(errors="replace")))

    @cached_property
    def _imports(self) -> dict[Anchor, WrittenImport]:
        seen: Counter[str] = Counter()
        imports = {}
        for written in written_imports(self.content, dialect_of(self.uri)) if self.extraction.imports else ():
            imports[Anchor(written.specifier, seen[written.specifier])] = written
            seen[written.specifier] += 1
        return imports

    @cached_property
    def _lines(self) -> list[bytes]:
        """Unlike text, bytes are split only at the three line ends of the protocol."""
        lines = self.content.splitlines(keepends=True)
        return [*lines, b""] if not lines or lines[-1].endswith((b"\r", b"\n")) else lines

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate(map(len, self._lines[:-1]), initial=0))


def uri_of(project: Project, path: str) -> str:
    return from_fs_path(os.path.normpath(project.absolute(path))) or ""
