"""Finds the scripts inside Vue, Svelte, Astro, MDX and Ember files, and their style blocks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from code_kit.analyzer.extraction.sites import Script
from code_kit.analyzer.languages import STYLE_DIALECTS

_ATTRIBUTES = rb"""(?:[^<>"']++|"[^"]{0,4000}+"|'[^']{0,4000}+')*+"""
_TAG = re.compile(rb"<!--|<([A-Za-z][\w:-]*+)(" + _ATTRIBUTES + b")>")
_SCRIPT_LINE = rb"(?m)^[ \t]*+<(script)\b([^<>\n]*+)>?"
_TEMPLATE_TAG = re.compile(rb"<!--|<(/?)template(?![\w-])(" + _ATTRIBUTES + b")>")
_MDX_LINE = re.compile(
    rb"\n(?:[ \t]*+(?:(?:[-*+]|\d++[.)]) ++)?(```++|~~~++)([^\n]*+)|(\{/\*)|(?:import|export)[ {*'\"])"
)
_MAX_BLANK_LINES_IN_EXPORT = 200


def scripts_in(source: bytes, dialect: str) -> Iterator[Script]:
    if dialect in ("gts", "gjs"):
        return iter([Script(0, _without_templates(source), dialect[1:])])
    return {"vue": _vue, "svelte": _svelte, "astro": _astro, "mdx": _mdx}[dialect](source)


def _without_templates(source: bytes) -> bytes:
    """Each of Ember's `<template>` blocks becomes a name, which is legal as a value and as a member of a class."""
    parts = source.split(b"</template>")
    for index, part in enumerate(parts[:-1]):
        code, opener, template = part.rpartition(b"<template>")
        blank = re.sub(rb"[^\n]", b" ", opener + template + b"</template>")
        parts[index] = code + b"T" + blank[1:] if opener else part + b"</template>"
    return b"".join(parts)


def _vue(source: bytes) -> Iterator[Script]:
    """Only top-level blocks count: a `<template>` or a `<docs>` block may show a script as text."""
    position = 0
    while tag := _TAG.search(source, position):
        end = _end_of_template(source, tag) if tag[1] == b"template" else _end_of(source, tag)
        if tag[1] == b"style":
            yield _script(source, tag, end)
        if tag[1] == b"script":
            yield _script(source, tag, end)
        elif end == len(source) or source.find(b"<script", position, tag.start()) >= 0:
            break
        position = end
    # A tag, a block or a comment that is never closed must not hide a script.
    while source.find(b"<script", position) >= 0 and (tag := re.compile(_SCRIPT_LINE).search(source, position)):
        position = _end_of(source, tag)
        yield _script(source, tag, position)


def _svelte(source: bytes) -> Iterator[Script]:
    position = 0
    markup = 0
    while tag := _TAG.search(source, position):
        position = tag.end()
        if tag[1] in (None, b"script", b"style", b"svelte:head"):
            yield from _expressions(source, markup, tag.start())
            position = markup = _end_of(source, tag)
            is_quoted = source.endswith((b"`", b"'", b'"'), 0, tag.start())
            if tag[1] in (b"script", b"style") and not is_quoted and b"json" not in tag[2].partition(b"type=")[2]:
                yield _script(source, tag, position)._replace(src=None)
    yield from _expressions(source, markup, len(source))


def _astro(source: bytes) -> Iterator[Script]:
    position = 0
    if opener := re.match(rb"\s*+(?:<!--.*?-->\s*+)?---", source, re.DOTALL):
        position = _end_of_frontmatter(source, opener.end())
        yield Script(opener.end(), source[opener.end() : position], "ts")
    while tag := _TAG.search(source, position):
        position = _end_of(source, tag) if tag[1] in (None, b"script", b"style") else tag.end()
        # Astro bundles a script only if it has no attribute but `src`; the others are left to the browser.
        if tag[1] == b"script" and re.fullmatch(rb"""\s*+(?:src=(['"]).*\1)?\s*+/?""", tag[2]):
            script = _script(source, tag, position)._replace(dialect="ts")
            if not (script.src or "").startswith(("/", "http:", "https:")):
                yield script
        elif tag[1] == b"style":
            yield _script(source, tag, position)


def _end_of_frontmatter(source: bytes, start: int) -> int:
    """The first `---` line outside a template; or just the first, where a comment or a regex holds a backtick."""
    fences = [fence.start() for fence in re.compile(rb"(?m)^[ \t]*+---[ \t]*+$").finditer(source, start)]
    backticks = 0
    for above, fence in pairwise([start, *fences]):
        backticks += source.count(b"`", above, fence)
        if backticks % 2 == 0:
            return fence
    return fences[0] if fences else len(source)


def _mdx(source: bytes) -> Iterator[Script]:
    """The ESM blocks: paragraphs outside fenced code that start with `import` or `export`."""
    text = b"\n" + source
    front_matter = re.match(rb"\n---\n.*?\n---(?=\n)", text, re.DOTALL)
    position = block_start = front_matter.end() if front_matter else 0
    while line := _MDX_LINE.search(text, position):
        position = line.end()
        if line[1] and b"`" not in line[2]:
            closer = re.compile(rb"\n[ \t]*+%b%b*+[ \t]*+(?=\n|\Z)" % (line[1], line[1][:1])).search(text, position)
            position = block_start = closer.end() if closer else len(text)
        elif line[3]:
            end = text.find(b"*/", position)
            position = end if end >= 0 else len(text)
        elif not line[1]:
            above = text[text.rfind(b"\n", 0, line.start()) + 1 : line.start()].strip()
            if line.start() == block_start or not above or above[:1] == b"#" or above[:1] + above[-1:] == b"<>":
                position = _end_of_esm(text, line.start())
                yield Script(line.start(), text[line.start() + 1 : position], "js")


def _end_of_esm(text: bytes, start: int) -> int:
    """A blank line ends the block, unless brackets or a template are still open there."""
    end = start
    depth = backticks = 0
    for _ in range(_MAX_BLANK_LINES_IN_EXPORT):
        blank = text.find(b"\n\n", end + 1)
        if blank < 0:
            return len(text)
        paragraph, end = text[end:blank], blank
        depth += sum(map(paragraph.count, b"{[(")) - sum(map(paragraph.count, b"}])"))
        backticks += paragraph.count(b"`") - paragraph.count(b"\\`")
        following = text[blank + 2 : blank + 3]
        continues = backticks % 2 or (depth > 0 and following not in (b"#", b"`", b"~"))
        if not continues:
            break
    return end


def _expressions(source: bytes, start: int, end: int) -> Iterator[Script]:
    """Markup expressions that load a module, such as `{#await import("./Chart.svelte")}`."""
    if source.find(b"import(", start, end) >= 0:
        for braces in re.compile(rb"\{(?:[#:@]\w++)?([^{}]*+)").finditer(source, start, end):
            if b"import(" in braces[1]:
                yield Script(braces.start(1), braces[1], "ts")


def _script(source: bytes, tag: re.Match[bytes], end: int) -> Script:
    attributes = {
        name: (double or single or bare).decode(errors="backslashreplace")
        for name, double, single, bare in re.findall(rb"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S+))""", tag[2])
    }
    language = attributes.get(b"lang", "")
    if tag[1] == b"style":
        dialect = language if language in STYLE_DIALECTS else "css"
    else:
        dialect = {"ts": "ts", "typescript": "ts", "tsx": "tsx"}.get(language, "js")
    return Script(tag.end(), source[tag.end() : end], dialect, attributes.get(b"src"))


def _end_of(source: bytes, tag: re.Match[bytes]) -> int:
    """Where the content of a comment or an element that does not nest ends."""
    if tag[1] and tag[2].endswith(b"/"):
        return tag.end()
    end = source.find(b"</" + tag[1] if tag[1] else b"-->", tag.end())
    return end if end >= 0 else len(source)


def _end_of_template(source: bytes, opener: re.Match[bytes]) -> int:
    position, depth = opener.end(), int(not opener[2].endswith(b"/"))
    while depth and (tag := _TEMPLATE_TAG.search(source, position)):
        if tag[0] == b"<!--":
            position = _end_of(source, tag)
        else:
            position = tag.start() + 1 if tag[1] else tag.end()
            depth += -1 if tag[1] else not tag[2].endswith(b"/")
    return len(source) if depth else position
