import pytest
from analyzer.memory import Memory, imports_of

from code_kit.analyzer.extraction.extract import extract
from code_kit.analyzer.resolution.targets import UnknownFilesError

PAGES = ["a.ts", "b.vue", "b.test.ts", "c.d.ts", ".hidden.ts", "deep/d.ts", "[id]/index.tsx"]
FILES = {
    "app/package.json": {},
    "app/tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}},
    "app/src/en.json": "",
    "app/src/pages/en.json": "",
    **{f"app/src/pages/{name}": "" for name in PAGES},
}


def matches(source):
    (found,) = imports_of(Memory(FILES | {"app/src/main.ts": source}), "app/src/main.ts")
    assert found["kind"] == "glob"
    return " ".join(path.removeprefix("app/src/").removeprefix("pages/") for path in found["matches"])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import.meta.glob('./pages/?.{ts,vue}')", "a.ts b.vue"),
        ("import.meta.glob<Page>(['./pages/**/*.ts', '!**/*.(test|d).ts', './pages/a.ts'])", "a.ts deep/d.ts"),
        ("import.meta.glob(['/src/pages/**/[a-d].ts', '!./pages/deep'])", "a.ts"),
        ("import.meta.glob('@/pages/*.vue')", "b.vue"),
        ("import.meta.glob('./*.vue', { base: './pages' })", "b.vue"),
        ("import.meta.glob('./pages/.*.ts')", ".hidden.ts"),
        ("import.meta.glob('./pages/*.md')", ""),
        (r"require.context('./pages', true, /^\.\/[^.]+\.TS$/i)", "a.ts deep/d.ts"),
        (r"require.context('@/pages', false, /[/'](a|d)$/)", "a.ts"),
        ("require.context('./pages/deep')", "deep/d.ts"),
        (r"import.meta.webpackContext('./pages', { recursive: false, regExp: /\.vue$/ })", "b.vue"),
        ("import(`./pages/${name}.js`)", "[id]/index.tsx a.ts b.test.ts deep/d.ts"),
        ("import(`@/pages/b${f(x)}.vue?raw`)", "b.vue"),
        ("import(`./pages/[id]/${name}`)", "[id]/index.tsx"),
        ("require('./pages/' + names[a + 1].b + '/index')", "[id]/index.tsx"),
        ("require(`./${language}.json`)", "en.json"),
        ("new URL(`./pages/${name}`, import.meta.url)", "a.ts b.test.ts b.vue en.json"),
        ("new URL(`./pages/${folder}/${name}.ts`, import.meta.url)", "deep/d.ts"),
        ("new Worker(new URL(`./pages/${name}.js`, import.meta.url))", "a.ts b.test.ts"),
    ],
)
def test_matches(source, expected):
    assert matches(source) == expected


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import(`lodash/${name}`)", "lodash is no known folder"),
        ("import(`./pages/${name}.md`)", "no file matches"),
        ("new URL(`./pages/de${folder}`, import.meta.url)", "no file matches"),
        ("import.meta.glob('./gone/*.ts')", "does not exist"),
        ("require.context('./pages', true, /(/)", "cannot be read"),
    ],
)
def test_files_that_cannot_be_told(source, reason):
    with pytest.raises(UnknownFilesError, match=reason):
        matches(source)


@pytest.mark.parametrize(
    ("source", "loads"),
    [
        ("import.meta.glob('./a/*')", "lazy"),
        ("() => import.meta.glob('./a/*', { import: 'default', eager: true })", "eager"),
        ("import.meta.glob('./a/*', { eager: true, query: '?raw' })", "never"),
        ("import.meta.glob('./a/*', { eager: true, query: { worker: true } })", "lazy"),
        ("require.context('./a')", "eager"),
        ("require.context('./a', true, /x/, 'lazy')", "lazy"),
        ("() => require.context('./a')", "lazy"),
        ("require('./a/' + x)", "eager"),
        ("import(`./a/${x}`)", "lazy"),
        ("new URL(`./a/${x}.png`, import.meta.url)", "never"),
    ],
)
def test_when_the_files_load(source, loads):
    assert [found[6] for found in extract(source.encode(), "ts").imports] == [loads]
