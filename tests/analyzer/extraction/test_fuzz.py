"""Seeded properties of extraction."""

from hypothesis import given, settings
from hypothesis import strategies as st

from code_kit.analyzer.extraction.exports import read_exports
from code_kit.analyzer.extraction.extract import extract
from code_kit.analyzer.extraction.uses import used_only_as_types

DIALECTS = ["ts", "tsx", "js", "dts", "vue", "svelte", "astro", "mdx", "gts", "scss", "sass"]
PIECES = [
    *b"import export require from type as default new jest vi .mock .meta .resolve x 'a' \"b\" `c` ${ \\".split(),
    *b"( ) { } * , ; . = < > / ' \" ` /* */ // /** => <p> </p> <!-- --> <script> </script> <template> --- ```".split(),
    *(b" ", b" ", b"\n", b"\n", b"\r", b"\n\n", b"\0", b"\xff", b"\xc2\xa0", b"'use strict';", b"#!", b"@type {"),
    *(b"import x = require('a');\n", b"import x = require(", b"import 'a'", b"export import "),
    *(b"import x from 'a';\n", b"import { x } from 'a'\n", b"export * from 'a'\n", b"export { x }", b"import('a')"),
    *(b"@import", b"export default x\n", b"/// <reference path='a' />", b"URL('a', import.meta.url)", b"require('a')"),
    *(b"import.meta.glob(", b"require.context(", b"'./a/'", b"+", b"[", b"]", b":", b"module.exports", b"export ="),
    *(b"x = createRequire(y)", b"@Component", b"styleUrls:", b"@use", b"url(", b"<style>", b"</template>", b"typeof "),
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=30).map(b"".join)

# In each, @ stands for the specifier.
CALLS = ["require('@')", "import('@')", "require.resolve('@')", "vi.mock('@')", "new URL('@', import.meta.url)"]
STATEMENTS = ["import x from '@'", "import '@'", "export * from '@'", "export { x as y } from '@'"]
CODE = [
    *(statement + ";" for statement in STATEMENTS),
    *(place.replace("%", call) for call in CALLS for place in ("f(%);", "x = `a${%}b`;", "x = a / % / b;")),
]
JSX_CODE = [f"x = <p id={{{call}}}>it's</p>;" for call in CALLS]
TEXT = ["// %\n", "/* % */", "/*\n%\n*/", 'x = "%";', "x = `\n%\n`;", "x = `${`%`}`;", "x = /%/;", "x = /['\"`]%/;"]
JSX_TEXT = ["x = <p>%</p>;", "x = <p>\n` & //\n%\n</p>;", 'x = <p id="%" />;']
NOISE = ["x = '/*';", "x = '//';", "x = /[/*]/;", "x = '`';", "// it's `\n", "x = a < b;", "x = 'é';"]
WRAPPERS = {"vue": "<script>\n%\n</script>", "svelte": "<script>\n%\n</script>", "astro": "---\n%\n---\n"}


@st.composite
def planted(draw):
    """A valid file, its dialect, and the line and specifier of each import in it."""
    dialect = draw(st.sampled_from(["ts", "tsx", "js", *WRAPPERS]))
    has_jsx = dialect not in ("ts", "astro")
    inner = [text for text in CALLS + STATEMENTS if "{" not in text]
    decoys = [place.replace("%", text.replace("@", "no")) for place in TEXT + JSX_TEXT * has_jsx for text in inner]
    parts = st.one_of(map(st.sampled_from, (CODE + JSX_CODE * has_jsx, decoys, NOISE)))
    source, _, end = WRAPPERS.get(dialect, "%").partition("%")
    expected = []
    for number, part in enumerate(draw(st.lists(parts, max_size=12))):
        if "@" in part:
            expected.append((source.count("\n") + 1, f"m{number}"))
        source += part.replace("@", f"m{number}") + draw(st.sampled_from(["\n", " ", "\n\n"]))
    return (source + end).encode(), dialect, expected


@settings(max_examples=500)
@given(planted())
def test_planted_imports_are_found_exactly(example):
    source, dialect, expected = example
    found = extract(source, dialect)
    assert ([item[:2] for item in found.imports], found.problems) == (expected, [])
    assert found == extract(source, dialect, whole=True)


@settings(max_examples=1000)
@given(SOUP | st.binary(), st.sampled_from(DIALECTS))
def test_any_bytes_give_the_same_parsed_in_part_or_whole(source, dialect):
    assert extract(source, dialect) == extract(source, dialect, whole=True)
    read_exports(source, dialect)
    used_only_as_types(source, dialect)
