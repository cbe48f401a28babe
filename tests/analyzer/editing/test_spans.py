import pytest

from code_kit.analyzer.editing.edits import edit_between, edited
from code_kit.analyzer.editing.spans import specifier_span, written_imports
from code_kit.analyzer.extraction.extract import extract

# Each `./a` is a specifier, and no `./b` is.
SOURCES = [
    ("ts", "// é './b'\nimport { x } /* './b' */ from './a';\nexport * from \"./a\";\nimport './a'"),
    ("ts", "import x = require('./a');\nconst y = await import(/* './b' */ `./a`);\ntype T = import('./a').T"),
    ("ts", "jest.requireActual<typeof import('./a')>('./a');\nvi.mock('./a', () => './b')"),
    ("ts", "/// <reference path='./a' />\nnew URL('./a', import.meta.url);\nrequire.resolve('./a')"),
    ("ts", "@Component({\n templateUrl: './a',\n styleUrls: ['./a', './a'] }) class A {}"),
    ("js", "/**\n * @import { T }\n * from './a'\n * @param {import('./a').T} x './b'\n */\nfunction f(x) {}"),
    ("vue", "<template>'./b'</template>\n<script src=\"./a\"></script>\n<style src='./a'>@import './a';</style>"),
    ("svelte", "<script>import x from './a'</script>\n{#await import('./a')}{/await}"),
    ("astro", "---\nimport x from './a'\n---\n<p>'./b'</p>"),
    ("mdx", "# './b'\n\nimport x from './a'\n"),
    ("scss", "/* './b' */\n@use './a' as a;\n@import url(./a), \"./a\";"),
]


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize(("dialect", "text"), SOURCES)
def test_every_specifier_is_found_in_the_files_own_bytes(dialect, text, mark, line_end):
    content = (mark + text.replace("\n", line_end)).encode()
    found = written_imports(content, dialect)
    assert {it[:3] for it in found} >= {it[:3] for it in extract(content, dialect).imports}
    assert edited(content, (it.respelled(content, "./new") for it in found)) == content.replace(b"./a", b"./new")


def test_the_span_of_one_import():
    content = b"import './a';\r\nimport { b } from './a';"
    assert specifier_span(content, "ts", 2, "./a") == (34, 37)
    assert specifier_span(content, "ts", 3, "./a") is None


def test_a_specifier_in_two_strings_has_no_span():
    assert [it.span for it in written_imports(b"require('./a' + '/b')", "js")] == [None]


def test_a_quote_in_a_new_specifier_is_escaped():
    content = b"import './a'"
    (written,) = written_imports(content, "ts")
    assert extract(edited(content, [written.respelled(content, "./it's")]), "ts").imports[0][1] == "./it's"


@pytest.mark.parametrize(("old", "new"), [(b"a\nb\nc", b"a\nx\ny\nc"), (b"a\n", b"a\na\n"), (b"a\na\n", b"a\n")])
def test_the_edit_between_two_contents(old, new):
    assert edited(old, [edit_between(old, new)]) == new
