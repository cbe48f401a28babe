"""Finds where the specifier of each import stands in a file's own bytes."""

import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Callable, Container, Iterator
from itertools import islice
from typing import NamedTuple

from code_kit.analyzer.editing.edits import Edit
from code_kit.analyzer.extraction.extract import file_sites, unreadable
from code_kit.analyzer.extraction.found import FilePattern
from code_kit.analyzer.extraction.header import normalize
from code_kit.analyzer.extraction.scanner import read_site
from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.tokens import QUOTES, is_string, text_of, unbounded_tokens_from, value_of

AUGMENTATION = "augmentation"
"""The kind of `declare module "./a"`, which is no import, but names a file as one does."""

JSX_SOURCE = "jsx source"
"""The kind of a relative `@jsxImportSource` comment, which names a folder."""

_Span = tuple[int, int, str]
_MAX_TOKENS = 20_000
_AUGMENTATION = rb"""(?m)^[ \t]*+declare\s++module\s++(?=(['"])([^'"*\n]++)\1)"""
_JSX_SOURCE = rb"@jsxImportSource[ \t]++(\.[^\s*]*+)"
_UNQUOTED_KINDS = ("style", "reference", JSX_SOURCE)
"""Their text is taken as it stands, without JavaScript's escapes."""


class WrittenImport(NamedTuple):
    """`line`, `specifier` and `kind` are those of the graph's import. Each glob of a list is one of these."""

    line: int
    specifier: str
    kind: str
    type_only: bool
    pattern: FilePattern
    start: int
    """Where the statement or the call begins."""
    span: tuple[int, int] | None
    """The specifier without its quotes; of a template, its first string. None if no single string holds it."""

    def respelled(self, content: bytes, specifier: str) -> Edit:
        assert self.span
        start, end = self.span
        return Edit(start, end, self.escaped(content, specifier))

    def escaped(self, content: bytes, text: str) -> bytes:
        """A text as it must be written between this specifier's quotes."""
        assert self.span
        quote = content[self.span[0] - 1 : self.span[0]]
        if self.kind in _UNQUOTED_KINDS or quote not in QUOTES:
            return text.encode()
        special = rb"[\\`]|\$(?=\{)" if quote == b"`" else rb"[\\%b]" % quote
        return re.sub(special, rb"\\\g<0>", text.encode())


def written_imports(content: bytes, dialect: str, without: Container[str] = ()) -> list[WrittenImport]:
    """In source order, `without` those of some specifiers, which saves time. Raises TimeoutError."""
    if unreadable(content):
        return []
    source = normalize(content)
    named = (site for site in file_sites(source, dialect) if site.specifier is not None)
    sites = [site for site in named if site.pattern or site.specifier not in without]
    sites += [inner for site in sites if site.kind == "mock" for inner in _type_arguments(source, site)]
    if b"declare" in source:
        declarations = re.finditer(_AUGMENTATION, source)
        sites += (Site(it.end(), it.end(), AUGMENTATION, value_of(it[1] + it[2] + it[1]), True) for it in declarations)
    sites += (Site(*it.span(1), JSX_SOURCE, text_of(it[1])) for it in re.finditer(_JSX_SOURCE, source))
    sites.sort(key=lambda site: site.start)
    own = _own_offsets(content)
    taken: set[int] = set()
    found = []
    line, position = source.count(b"\n") + 1, len(source)
    # From the end, so that in `mock<typeof import("a")>("a")` the inner site takes the first string.
    for site in reversed(sites):
        line -= source.count(b"\n", site.start, position)
        position = site.start
        kind = "glob" if site.pattern else site.kind
        for specifier in reversed(site.pattern[2:] if site.pattern[:1] == ("glob",) else [site.specifier or ""]):
            spans = (span for span in _strings(source, site) if span[0] not in taken)
            span = next((span for span in spans if span[2] == specifier or site.pattern[:1] == ("template",)), None)
            taken.update(span[:1] if span else ())
            place = (own(span[0]), own(span[1])) if span else None
            found.append(WrittenImport(line, specifier, kind, site.type_only, site.pattern, own(site.start), place))
    return found[::-1]


def specifier_span(content: bytes, dialect: str, line: int, specifier: str) -> tuple[int, int] | None:
    """For one import of the graph. To ask about several of a file, use `written_imports`."""
    same = (it.span for it in written_imports(content, dialect) if (it.line, it.specifier) == (line, specifier))
    return next(same, None)


def _type_arguments(source: bytes, call: Site) -> Iterator[Site]:
    """The `import()` in `importActual<typeof import("a")>("a")`, which the graph counts with the call."""
    for inner in re.compile(rb"\bimport\s*+\(").finditer(source, call.start, call.end):
        if (site := read_site(source, inner.start())) and site.specifier:
            yield site._replace(type_only=True)


def _strings(source: bytes, site: Site) -> Iterator[_Span]:
    """The strings that may be the site's specifier, the likeliest first."""
    if site.kind == JSX_SOURCE:
        yield site.start, site.end, site.specifier or ""
    elif site.kind == "reference":
        yield from _matches(source, rb"""\s(?:path|types)\s*=\s*['"]([^'"\n]*)""", site.start, site.end)
    elif site.kind in ("import", "style") and source.endswith(b">", 0, site.start) and _has_src(source, site):
        tag = source.rfind(b"<s", 0, site.start)
        yield from _matches(source, rb"""\ssrc\s*=\s*['"]?((?<=")[^"]*|(?<=')[^']*|[^\s>]+)""", tag, site.start)
    elif site.kind == "style":
        start = site.start + source.startswith(QUOTES, site.start)
        if source.startswith(written := (site.specifier or "").encode(), start):
            yield start, start + len(written), site.specifier or ""
    else:
        for token in islice(unbounded_tokens_from(source, site.start), _MAX_TOKENS):
            if site.start < site.end <= token.start(1) and site.kind != "jsdoc":
                return
            if is_string(token[1]):
                yield token.start(1) + 1, token.end(1) - 1, value_of(token[1])


def _has_src(source: bytes, site: Site) -> bool:
    """Whether the site is the `src` of a component's block, which stands at the end of the tag."""
    return (site.specifier or "").encode() in source[source.rfind(b"<s", 0, site.start) : site.start]


def _matches(source: bytes, pattern: bytes, start: int, end: int) -> Iterator[_Span]:
    return ((*match.span(1), text_of(match[1])) for match in re.compile(pattern).finditer(source, start, end))


def _own_offsets(content: bytes) -> Callable[[int], int]:
    """From an offset in the normalized source to that in the content."""
    mark = len(BOM_UTF8) if content.startswith(BOM_UTF8) else 0
    shortened = [end.start() - mark - count for count, end in enumerate(re.finditer(b"\r\n", content))]
    return lambda offset: offset + mark + bisect_left(shortened, offset)
