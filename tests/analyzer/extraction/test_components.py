import pytest

from code_kit.analyzer.extraction.extract import extract

SCRIPT = "<script>import a from 'a'</script>"


@pytest.mark.parametrize(
    ("dialect", "source", "expected"),
    [
        ("vue", "<template><p/></template>\n<script src='./a.ts'></script>", [(2, "./a.ts")]),
        ("vue", "<script setup lang=ts>\r\nconst x = <T>y\r\nimport a from 'a'</script>", [(3, "a")]),
        ("vue", "<script lang='tsx'>const x = <p>import('b')</p>\nimport 'a'</script>", [(2, "a")]),
        ("vue", f"<template><template #x></template>\n{SCRIPT}\n</template>", []),
        ("vue", f"<docs>\n{SCRIPT}\n</docs>", []),
        ("vue", f"<template><p :x=\"a<b\">it's {{{{ '<template>' }}}}</p></template>\n{SCRIPT}", [(2, "a")]),
        ("vue", f"<template><div>\n{SCRIPT}", [(2, "a")]),
        ("vue", f"<!-- open\n{SCRIPT}", [(2, "a")]),
        ("vue", f"<style>\n{SCRIPT}", [(2, "a")]),
        ("vue", "<script setup lang='ts'\nimport a from 'a'\n</script>\n<style></style>", [(2, "a")]),
        ("vue", "<script setup>\nimport a from 'a'", [(2, "a")]),
        ("svelte", "<script lang='ts' generics='T extends A<B>'>\nimport a from 'a'</script>", [(2, "a")]),
        ("svelte", "\n{#await import('a') then m}{/await}<p>import('b')</p>", [(2, "a")]),
        ("svelte", f"{{@html `{SCRIPT}`}}<script type='application/ld+json'>import 'b'</script>", []),
        ("astro", "---\nconst x = `\n---\n`\nimport a from 'a'\n---\nimport b from 'b'", [(5, "a")]),
        ("astro", "---\nconst x = /`/\nimport a from 'a'\n---\nimport b from 'b'", [(3, "a")]),
        ("astro", "<p/>\n<script src='./a.ts'></script><script src='/b.js'></script>", [(2, "./a.ts")]),
        (
            "vue",
            "<style src='c'/>\n<style lang='scss'>// @use 'b';\n@use 'a';</style>",
            [(1, "c"), (3, "a")],
        ),
        ("svelte", "<style>@import 'a';</style>", [(1, "a")]),
        ("astro", "<style>@import 'a';</style>", [(1, "a")]),
        ("gts", "const A = <template>it's\nimport b from 'b'</template>;\nimport a from 'a'", [(3, "a")]),
        ("gjs", "// a <template> tag\nimport a from 'a'\nclass A { <template>`</template> }", [(2, "a")]),
        ("mdx", "---\nimport: x\n---\nimport a from 'a'\n\nText\nimport b from 'b'", [(4, "a")]),
        ("mdx", "{/*\n\nimport b from 'b'\n\n*/}\n\nimport a from 'a'", [(7, "a")]),
        ("mdx", "- ```js\n  x\n  ```\n\nimport a from 'a'", [(5, "a")]),
        ("mdx", "````md\n```\n\nimport b from 'b'\n```\n````\n<Intro />\nimport a from 'a'", [(8, "a")]),
        ("mdx", "export const x = {\n\n  y: () => import('a'),\n}\n\nimport('b')", [(3, "a")]),
    ],
)
def test_scripts_and_their_lines(dialect, source, expected):
    assert [item[:2] for item in extract(source.encode(), dialect).imports] == expected


@pytest.mark.parametrize("dialect", ["vue", "svelte", "astro", "mdx", "gts"])
@pytest.mark.parametrize("unit", [b"<script", b"<script>", b"<a b='", b"<!--", b"<template>", b"---\n", b"```\n"])
def test_repeated_openers(dialect, unit):
    assert extract(unit * 50_000, dialect).imports == []
