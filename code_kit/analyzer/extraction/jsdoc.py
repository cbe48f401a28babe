"""The imports that JSDoc comments declare."""

import re
from collections.abc import Iterator

from code_kit.analyzer.extraction.scanner import read_site
from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.loads import NEVER

_PART = re.compile(rb"(?<=[\s*])@(\w+)|[{}]|\bimport(?=\s*\()")
_MAX_TAG_BYTES = 10_000
_TYPED_TAGS = {
    *(b"type", b"typedef", b"param", b"arg", b"argument", b"return", b"returns", b"property", b"prop", b"template"),
    *(b"satisfies", b"this", b"extends", b"augments", b"implements", b"throws", b"exception", b"enum", b"yields"),
}


def doc_sites(comment: bytes, offset: int) -> Iterator[Site]:
    """Each `@import` tag, and each `import()` in a tag's type. `offset` is where the comment starts."""
    text = re.sub(rb"(?m)^[ \t]*\*(?!/)(?! as )", lambda margin: b" " * len(margin[0]), comment)
    depth = 0
    type_start = -1
    for part in _PART.finditer(text):
        start = None
        if part[1] == b"import":
            start = part.start(1)
        elif part[1] and not depth:
            opener = re.match(rb"\s*(?:[\w.\[\]]+\s+)?(?=\{)|\s+(?=import)", text[part.end() : part.end() + 200])
            type_start = part.end() + opener.end() if opener and part[1] in _TYPED_TAGS else -1
        elif part[0] == b"{" and (depth or part.start() == type_start):
            depth += 1
        elif part[0] == b"}" and depth:
            depth -= 1
        elif part[0] == b"import" and (depth or part.start() == type_start):
            start = part.start()
        site = None if start is None else read_site(text[start : start + _MAX_TAG_BYTES])
        if start is not None and site and site.specifier and not site.pattern:
            yield site._replace(start=offset + start, kind="jsdoc", type_only=True, loads=NEVER)
