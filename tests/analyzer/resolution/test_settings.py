"""Settings files as people save them, and as they break them."""

import json

import pytest
from analyzer.memory import Memory
from hypothesis import given, settings
from hypothesis import strategies as st

from code_kit.analyzer.resolution.resolver import Resolver

CLEAN = {
    "tsconfig.json": '{\n"compilerOptions": {"paths": {"@/*": ["./é/*"]}}\n}',
    "package.json": '{\n"dependencies": {"lib": "^1.0.0"}\n}',
    "pnpm-workspace.yaml": "# é\npackages:\n  - lib\n",
    "lib/package.json": '{\n"name": "lib", "version": "1.2.0", "main": "a.js"\n}',
}
SOURCES = {"é/x.ts": "", "lib/a.js": ""}


def resolve(files, specifiers=("@/x", "lib")):
    resolver = Resolver(Memory(SOURCES | files), {})
    for path in files:
        resolver.check_settings(path)
    importer = resolver.importer("main.ts")
    return [resolver.resolve(importer, specifier, "import").path for specifier in specifiers], resolver.finder.problems


def test_a_bom_crlf_comments_and_trailing_commas_change_nothing():
    saved = {path: "\ufeff" + text.replace("\n}", ", // é\n}").replace("\n", "\r\n") for path, text in CLEAN.items()}
    assert resolve(saved) == resolve(CLEAN) == (["é/x.ts", "lib/a.js"], {})


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("tsconfig.json", "{\n'a'}", "not valid JSON at line 2"),
        ("tsconfig.json", "[]", "not an object"),
        ("tsconfig.json", "[" * 100_000, "nested too deeply"),
        ("tsconfig.json", {"extends": "./tsconfig.json"}, "goes in a circle"),
        ("tsconfig.json", {"extends": "./gone"}, "`extends` names ./gone, which is missing"),
        ("tsconfig.json", {"extends": "lib/gone.json"}, "`extends` names lib/gone.json"),
        ("tsconfig.json", {"references": [{"path": "./app.json"}]}, "`references` names app.json"),
        ("deno.json", "{", "not valid JSON"),
        ("package.json", b'{"name": "\xe9"}', "not UTF-8"),
        ("package.json", {"workspaces": ["{a,b}" * 20]}, "more than 1000 alternatives"),
        ("pnpm-workspace.yaml", "packages: [", "not valid YAML"),
        ("pnpm-workspace.yaml", "a: !!bool maybe", "not valid YAML"),
        ("pnpm-workspace.yaml", "a: !!timestamp never", "not valid YAML"),
        ("pnpm-workspace.yaml", "[" * 1000, "nested too deeply"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_broken_file_is_reported_with_its_cause(path, content, cause):
    assert cause in resolve(CLEAN | {path: content})[1][path]


@pytest.mark.parametrize("base", ["./.svelte-kit/tsconfig.json", "./.nuxt/tsconfig.json", "@tsconfig/node22"])
def test_a_generated_or_installed_base_may_be_missing(base):
    assert resolve(CLEAN | {"tsconfig.json": {"extends": base}})[1] == {}


def test_extends_is_followed_to_a_limit_and_each_base_once():
    def chain(depth):
        bases = {f"{level}.json": {"extends": [f"./{level + 1}"] * 2} for level in range(depth)}
        return bases | {"tsconfig.json": {"extends": "./0"}, f"{depth}.json": CLEAN["tsconfig.json"]}

    assert resolve(chain(45), ["@/x"]) == (["é/x.ts"], {})
    assert "over 50 levels" in resolve(chain(60))[1]["tsconfig.json"]


def test_deeply_nested_conditions():
    exports = '{"default":' * 700 + '"./a.js"' + "}" * 700
    assert resolve(CLEAN | {"lib/package.json": f'{{"name": "lib", "exports": {exports}}}'})[0][1] == "lib/a.js"


TEXT = st.sampled_from(
    [
        "",
        ".",
        "..",
        "*",
        "**",
        "!",
        "/",
        "lib",
        "./a.js",
        "#a",
        "@/*",
        "default",
        "a**b",
        "{",
        "\0",
        "1.0.0",
        ">=x",
        "1.2 - ",
    ]
) | st.sampled_from(["workspace:", "workspace:@", "file:", "npm:", "catalog:", "${configDir}", "path", "packages"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.just(1.5) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
FIELDS = {
    "tsconfig.json": "extends files include exclude references compilerOptions",
    "options": "paths baseUrl rootDir rootDirs outDir moduleSuffixes customConditions moduleResolution allowJs",
    "package.json": "name workspaces dependencies imports exports resolutions overrides pnpm type browser scripts jest",
    "lib/package.json": "name version main types source exports typesVersions tsconfig browser workspaces",
    "pnpm-workspace.yaml": "packages overrides catalog catalogs",
}
PLACES = [(path, key) for path, keys in FIELDS.items() for key in keys.split()]


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(PLACES), VALUES, min_size=1, max_size=5))
def test_fields_of_any_type_never_raise(changes):
    files = {path: json.loads(text) if path.endswith("json") else {"packages": ["lib"]} for path, text in CLEAN.items()}
    holders = files | {"options": files["tsconfig.json"]["compilerOptions"]}
    for (path, key), value in changes.items():
        holders[path][key] = value
    files["lib/tsconfig.json"] = files["tsconfig.json"]
    paths, _ = resolve(files, ["./lib/a.js", "@/x", "lib", "lib/a", "#a", "./lib", "./lib/dist/a"])
    assert paths[0] is not None
