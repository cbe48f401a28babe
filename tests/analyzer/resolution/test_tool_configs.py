"""Aliases that tools declare."""

import pytest
from analyzer.memory import Memory, resolved

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.analyzer.resolution.resolver import UNKNOWN_ALIAS, Resolver

APP = {"app/package.json": {"name": "app"}, "app/code/db/rows.ts": ""}
ROWS = "app/code/db/rows.ts"


def target(files, specifier="data/rows", source="app/code/main.ts", **options):
    return resolved(APP | files, source, specifier, **options)


def problems(files, **aliases):
    resolver = Resolver(Memory(APP | files), {}, aliases)
    for path in filter(is_settings, APP | files):
        resolver.check_settings(path)
    return resolver.finder.problems


@pytest.mark.parametrize(
    "value",
    [
        "'./code/db'",
        "'/code/db'",
        "path.resolve(__dirname, 'code', /* here */ 'db')",
        "resolve('code/db')",
        "path.join(process.cwd(), './code/db/')",
        "`${import.meta.dirname}/code/db`",
        "__dirname + '/code/db'",
        "fileURLToPath(new URL('./code/db', import.meta.url))",
        "new URL('code/db/', import.meta.url).pathname",
        "path.resolve(here, '../app/code/db') as string",
        "at('db')",
        "from('code', 'db')",
        "folders.db",
        "isTest ? './gone' : './code/db'",
        "process.env.DB ?? './code/db'",
    ],
)
def test_the_ways_to_write_a_path(value):
    config = f"""
        const here = path.dirname(fileURLToPath(import.meta.url));
        function at(name: string) {{ return path.join(here, 'code', name) }}
        export const from = (...names) => path.resolve(here, ...names), folders = {{ db: at('db') }};
        export default defineConfig(({{ mode }}) => ({{ resolve: {{ alias: {{ data: {value} }} }} }}));
    """
    assert target({"app/vite.config.ts": config}).path == ROWS


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("vite.config.mjs", "export default {resolve: {alias: [{find: 'data', replacement: './code/db'}]}}"),
        ("vite.config.js", r"export default {resolve: {alias: [{find: /^data\//, replacement: './code/db/'}]}}"),
        ("vite.config.js", "const data = './code/db', alias = {...{data}}; export default {resolve: {alias}}"),
        ("vite.config.js", "export default {test: {alias: {'data/': './code/db/'}}}"),
        ("vitest.config.ts", "export default {resolve: {alias: {['data']: './code/db'}}}"),
        ("webpack.config.js", "module.exports = {resolve: {alias: {'data/rows$': './code/db/rows.ts', fs: false}}}"),
        ("webpack.config.js", "module.exports = {resolve: {alias: {data: ['./gone', './code/db']}}}"),
        ("next.config.js", "c.resolve.alias = {...c.resolve.alias, data: './code/db'}"),
        ("next.config.js", "c.resolve.alias['data'] = './code/db'"),
        ("next.config.js", "Object.assign(c.resolve.alias, {data: './code/db'})"),
        ("vue.config.js", "c.resolve.alias.set('a', './a').set('data', './code/db')"),
        ("svelte.config.js", "export default {kit: {alias: {'data/*': 'code/db/*'}}}"),
        ("nuxt.config.ts", "export default defineNuxtConfig({alias: {data: './code/db'}})"),
        (".babelrc", "\ufeff{plugins: [['module-resolver', {alias: {data: './code/db',}}]]} // JSON5"),
        ("babel.config.js", r"x = {plugins: [['module-resolver', {alias: {'^data/(.+)': './code/db/\\1'}}]]}"),
        ("jest.config.js", "module.exports = {rootDir: 'code', moduleNameMapper: {'data/(.*)': '<rootDir>/db/$1'}}"),
        ("jest.config.json", {"moduleNameMapper": {r"\.css$": "x", "^data/(.*)$": ["<rootDir>/code/db/$1"]}}),
        ("package.json", {"jest": {"moduleNameMapper": {"^data": "<rootDir>/code/db/rows"}}}),
        ("package.json", {"babel": {"plugins": [["module-resolver", {"alias": {"data": "./code/db"}}]]}}),
        ("deno.jsonc", '{"imports": {"data": "./gone.ts", "data/": "./code/db/"}} // longest first'),
    ],
)
def test_each_tool_and_shape(name, config):
    assert target({"app/" + name: config}).path == ROWS
    assert problems({"app/" + name: config}) == {}


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("webpack.config.js", "x = {resolve: {modules: [path.resolve(__dirname, 'code'), 'node_modules']}}"),
        (".babelrc", {"plugins": [["module-resolver", {"root": ["./code"]}]]}),
        ("jest.config.js", "x = {modulePaths: ['<rootDir>/code']}"),
    ],
)
def test_folders_in_which_any_name_is_looked_up(name, config):
    assert target({"app/" + name: config}, "db/rows").path == ROWS
    assert target({"app/" + name: config}, "react").state == "package"


def test_a_config_that_a_script_or_another_config_names():
    files = {
        "app/package.json": {"scripts": {"build": "webpack --config=build/webpack.prod.js"}},
        "app/build/webpack.prod.js": "merge(require('./webpack.base.conf'), {})",
        "app/build/webpack.base.conf.js": "x = {resolve: {alias: {data: path.join(__dirname, '../code/db')}}}",
    }
    assert target(files).path == ROWS
    assert all(map(is_settings, files))


def test_aliases_stay_in_their_package():
    config = "export default {resolve: {alias: {data: __dirname + '/app/code/db'}}}"
    assert target({"package.json": {}, "vite.config.js": config}, source="main.ts").path == ROWS
    assert target({"package.json": {}, "vite.config.js": config}).state == "package"
    assert target({"package.json": {}, "vitest.config.js": config}).path == ROWS


def test_text_that_only_reads_like_an_alias():
    config = "// resolve: {alias: {data: './code/db'}}\nexport default {other: {alias: {data: './code/db'}}}"
    assert target({"app/vite.config.js": config}).state == "package"


def test_no_alias_hides_a_declared_package_from_the_rules():
    files = {"app/package.json": {"dependencies": {"pg": "8", "vue": "3", "preact": "10"}}}
    mocked = {"app/jest.config.js": "x = {moduleNameMapper: {'^pg$': './code/db/rows', '^fs$': './code/db/rows'}}"}
    assert target(files | mocked, "pg")[:3] == ("package", None, "pg")
    assert target(files | mocked, "fs").state == "builtin"
    files["app/vite.config.js"] = "x = {resolve: {alias: {pg: './code/db/rows', vue: 'preact', react: 'preact/a'}}}"
    assert target(files, "pg")[:3] == ("file", ROWS, "pg")
    assert [target(files, name).package for name in ("vue", "react")] == ["vue", "preact"]


def test_a_missing_file_behind_an_alias():
    found = target({"app/vite.config.js": "x = {resolve: {alias: {data: './code/db'}}}"}, "data/gone")
    assert found[:2] == ("unresolved", "app/code/db/gone.ts")


@pytest.mark.parametrize(
    "alias",
    ["makeAliases()", "{...imported}", "{data: lookUp('db')}", "{[name]: './a'}", "{data: './code' +}", "/* {}"],
)
def test_an_alias_that_cannot_be_read_is_not_judged(alias):
    files = {"app/vite.config.js": f"export default {{resolve: {{alias: {alias}}}}}"}
    assert "cannot be read" in problems(files)["app/vite.config.js"]
    assert target(files).reason == UNKNOWN_ALIAS
    assert problems(files, app={"data": "app/code/db"}) == {}
    assert problems(files | {"app/tsconfig.json": {"compilerOptions": {"paths": {"data/*": ["code/db/*"]}}}}) == {}


def test_aliases_that_are_computed_from_the_tsconfig_hide_nothing():
    files = {"package.json": {}, "tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./*"]}}}}
    files["babel.config.js"] = "x = {alias: aliasesOf(require('./tsconfig.json'))}"
    assert target(files, "hoisted") == ("package", None, "hoisted", None, ())
    assert problems(files | {"app/tsconfig.json": {}, "app/vite.config.js": ""}) == {}
    assert problems(files | {"e2e/tsconfig.json": {}, "e2e/jest.config.js": ""}) == {}


def test_names_that_refer_to_each_other_without_end():
    doubling = "".join(f"const a{n} = [...a{n + 1}, ...a{n + 1}];" for n in range(60))
    config = doubling + "const f = () => f(), b = b; x = {resolve: {alias: {data: f(), b, c: a0}}}"
    assert "cannot be read" in problems({"app/vite.config.js": config})["app/vite.config.js"]


def test_the_nearest_local_alias_wins():
    files = {"a.ts": "", "b.ts": "", "c.ts": ""}
    aliases = {"aliases": {"x": "a.ts"}, "local_aliases": {"app": {"x": "b.ts"}, "app/code/db": {"x": "c.ts"}}}
    sources = ("main.ts", "app/code/main.ts", "app/code/db/deep/main.ts")
    assert [target(files, "x", source, **aliases).path for source in sources] == ["a.ts", "b.ts", "c.ts"]


def test_nuxt_layers():
    files = {
        "package.json": {"dependencies": {"nuxt": "4"}},
        "nuxt.config.ts": "x = {srcDir: 'client', extends: ['./kit']}",
        "kit/nuxt.config.ts": "x = {$meta: {name: 'base'}}",
        "layers/shop/nuxt.config.ts": "",
    }
    files |= dict.fromkeys(["client/a.ts", "client/b.ts", "layers/shop/app/a.ts", "kit/c.ts"], "")
    expected = {"~/a": "layers/shop/app/a.ts", "@/b": "client/b.ts", "#layers/base/c": "kit/c.ts"}
    assert {it: resolved(files, "layers/shop/app/x/y.ts", it).path for it in expected} == expected
    expected = {"~/a": "client/a.ts", "#layers/shop/app/a": "layers/shop/app/a.ts"}
    assert {it: resolved(files, "client/x.ts", it).path for it in expected} == expected


def test_a_deno_workspace():
    files = {
        "deno.json": {"workspace": ["./m/*"], "imports": {"data": "./m/db/x.ts", "p": "jsr:@std/path@^1"}},
        "m/db/deno.json": {"name": "@shop/db", "exports": {".": "./x.ts"}},
        "m/ui/deno.json": {"importMap": "./maps/all.json"},
        "m/ui/maps/all.json": {"imports": {"own/": "../"}},
        **dict.fromkeys(["m/db/x.ts", "m/ui/b.ts"], ""),
    }
    found = [resolved(files, "m/ui/a.ts", it) for it in ("@shop/db", "jsr:@shop/db@1", "data", "own/b.ts", "p/posix")]
    assert [it.path or it.package for it in found] == [*["m/db/x.ts"] * 3, "m/ui/b.ts", "@std/path"]


def test_a_changed_config_redoes_the_stored_graph(repo):
    config = "export default {resolve: {alias: {'next/link': './%s.ts'}}}"
    files = {"package.json": {}, "page.ts": "import 'next/link'", "a.ts": "", "b.ts": "", "c.ts": ""}
    repo.write(files | {"vite.config.ts": config % "a"}).run("index")
    assert repo.write({"vite.config.ts": config % "b"}).json("imports")["imports"][0]["to"] == "b.ts"
    assert (
        repo.configure(localAliases={".": {"next/*": "x/*", "next/link": "c.ts"}}).json("imports")["imports"][0]["to"]
        == "c.ts"
    )
