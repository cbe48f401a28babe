import pytest
from analyzer.memory import Memory, resolved

from code_kit.analyzer.resolution.resolver import WRONG_CASE, Resolver


def targets(files, source, specifiers, kind="import", links=None, aliases=None):
    """A file's path; `? path` for a missing one; else the state and the name. `""` in `files` lists empty files."""
    settings = {path: content for path, content in files.items() if path}
    resolver = Resolver(Memory(dict.fromkeys(files.get("", "").split(), "") | settings, links), aliases or {})
    found = [resolver.resolve(resolver.importer(source), specifier, kind) for specifier in specifiers.split()]
    return [
        {"file": path, "unresolved": f"? {path}"}.get(state, f"{state} {package}") for state, path, package, *_ in found
    ]


def options(**compiler_options):
    return {"compilerOptions": compiler_options}


def alias_to(folder, **fields):
    return options(paths={"@/*": [folder + "/*"]}) | fields


def workspace(library, files, wanted="*"):
    root = {"workspaces": ["packages/*"], "dependencies": {"lib": wanted}}
    return {"package.json": root, "packages/lib/package.json": {"name": "lib", **library}, "": in_library(files)}


def in_library(files):
    return " ".join("packages/lib/" + path for path in files.split())


def test_dots_mean_the_folder_and_never_the_file_beside_it():
    files = {"": "a.ts a/index.ts a/b.ts a/b/index.ts index.js"}
    assert targets(files, "a/b/c.ts", ". .. ../ ../.. ../b ..\\b ../b/.") == [
        *("a/b/index.ts", "a/index.ts", "a/index.ts", "index.js", "a/b.ts", "a/b.ts", "a/b/index.ts"),
    ]


def test_a_folder_with_a_package_json():
    files = {"a/package.json": {"main": "lib"}, "b/package.json": {"main": "gone.js"}}
    files[""] = "a/index.js a/lib/index.js b/index.js"
    assert targets(files, "main.js", "./a ./b") == ["a/lib/index.js", "b/index.js"]


def test_a_script_comes_before_its_declarations():
    files = {"": "a.js a.d.ts b.mjs b.d.mts c.d.css.ts d.css.ts"}
    assert targets(files, "main.ts", "./a ./a.js ./a.d.ts ./b.mjs ./c.css ./d.css") == [
        *("a.js", "a.js", "a.d.ts", "b.mjs", "c.d.css.ts", "d.css.ts"),
    ]


def test_what_a_missing_file_would_be():
    assert targets({}, "src/a.tsx", "./b ./b.service ./b.webp ./b/") == [
        *("? src/b.tsx", "? src/b.service.tsx", "? src/b.webp", "? src/b/index.tsx"),
    ]


def test_a_folder_without_an_index_would_have_one():
    assert targets({"": "db/client.ts"}, "a.ts", "./db") == ["? db/index.ts"]


def test_a_file_in_another_letter_case():
    files = dict.fromkeys(["ui/UserCard.tsx", "Db/index.js", "logo.svg", "ui/a.mts"], "")
    expected = {"./ui/usercard": "ui/UserCard.tsx", "./db": "Db/index.js", "./Logo.SVG": "logo.svg"}
    for specifier, path in expected.items():
        assert resolved(files, "a.ts", specifier)[:4] == ("unresolved", path, None, WRONG_CASE)
    assert resolved(files, "a.ts", "./ui/a.js").reason == "no such file"


def test_a_referenced_project_owns_a_file_before_the_root():
    files = {"tsconfig.json": alias_to("a", references=[{"path": "./web.json"}]), "": "a/x.ts b/x.ts"}
    files["web.json"] = alias_to("b", include=["src"])
    assert targets(files, "src/main.ts", "@/x") + targets(files, "main.ts", "@/x") == ["b/x.ts", "a/x.ts"]


def test_loaders_urls_and_installed_files():
    files = {"a b.js": "", "c.svg": ""}
    specifiers = "./a%20b.js ./c.svg#icon !!raw!./c.svg?x ./node_modules/@a/b/c npm:@a/b@1/c data:,a!b virtual:x"
    assert targets(files, "main.js", specifiers) == [
        *("a b.js", "c.svg", "c.svg", "package @a/b", "package @a/b", "package data:", "package virtual:x"),
    ]


def test_a_url_of_a_folder_is_no_import():
    files = {"": "assets.v2/a.png worker.ts"}
    assert targets(files, "main.ts", "./assets.v2 out worker.js", "url") == ["folder None", "folder None", "worker.ts"]


def test_symbolic_links_end_at_the_real_file():
    links = {"domain/db.ts": "../db/client.ts", "domain/loop.ts": "loop.ts"}
    assert targets({"": "db/client.ts"}, "domain/a.ts", "./db", links=links) == ["db/client.ts"]


def test_a_specifier_of_thousands_of_folders():
    assert targets({}, "a.ts", "./" + "index/" * 2000 + "b") == ["? None"]


def test_import_aliases_win():
    files = {"tsconfig.json": alias_to("a"), "": "a/x.ts b/x.ts"}
    assert targets(files, "main.ts", "@/x @/y", aliases={"@": "b"}) == ["b/x.ts", "? b/y.ts"]


def test_a_slash_after_an_alias_means_the_folder():
    files = {"tsconfig.json": alias_to("a"), "": "a/x.ts a/x/index.ts"}
    assert targets(files, "main.ts", "@/x @/x/") == ["a/x.ts", "a/x/index.ts"]


@pytest.mark.parametrize(
    ("bases", "expected"),
    [(["./a", "./b"], "b/x.ts"), (["./b", "./a"], "a/x.ts"), (["./a", "./to-b", "./gone"], "b/x.ts")],
)
def test_the_last_of_an_extends_array_wins(bases, expected):
    files = {"a.json": alias_to("a"), "b.json": alias_to("b"), "to-b.json": {"extends": "./b"}, "": "a/x.ts b/x.ts"}
    assert targets(files | {"tsconfig.json": {"extends": bases}}, "main.ts", "@/x") == [expected]


def test_config_dir_is_the_folder_of_the_last_config():
    files = {"base.json": alias_to("${configDir}/src"), "app/tsconfig.json": {"extends": "../base.json"}}
    assert targets(files | {"": "src/x.ts app/src/x.ts"}, "app/main.ts", "@/x") == ["app/src/x.ts"]


def test_inherited_paths_follow_the_base_url_and_null_clears_it():
    files = {"base.json": options(baseUrl="a", paths={"@/*": ["./*"]}), "": "a/x.ts b/x.ts x.ts"}
    for base_url, expected in (("b", "b/x.ts"), (None, "x.ts")):
        config = options(baseUrl=base_url) | {"extends": "./base"}
        assert targets(files | {"tsconfig.json": config}, "main.ts", "@/x") == [expected]


@pytest.mark.parametrize(
    ("fields", "owner"),
    [
        ({"include": ["src"]}, "app"),
        ({"include": ["src/**/*.vue"]}, "app"),
        ({"files": ["src/ui/a.vue"]}, "app"),
        ({"include": None}, "app"),
        ({"include": ["src/*"]}, "rest"),
        ({"include": ["src/**/*.ts"]}, "rest"),
        ({"include": ["s**/" * 30]}, "rest"),
        ({"exclude": ["src/u*"]}, "rest"),
    ],
)
def test_the_project_that_owns_a_vue_file(fields, owner):
    files = {
        "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./rest.json"}]},
        "tsconfig.app.json": alias_to("app", **fields),
        "rest.json": alias_to("rest"),
        "": "app/x.ts rest/x.ts",
    }
    assert targets(files, "src/ui/a.vue", "@/x") == [owner + "/x.ts"]


def test_a_file_outside_every_project_borrows_an_alias_that_cannot_be_a_package():
    files = {
        "tsconfig.json": {"files": [], "references": [{"path": "./app.json"}, {"path": "./node.json"}]},
        "app.json": alias_to("src", include=["src"]),
        "node.json": {"include": ["vite.config.ts"]},
        "": "src/x.ts",
    }
    assert targets(files, "tests/a.ts", "@/x @/y") == ["src/x.ts", "? src/y.ts"]
    assert targets(files, "vite.config.ts", "@/x") == ["? None"]


@pytest.mark.parametrize(
    "app", [{"app/package.json": {"devDependencies": {"@sveltejs/kit": "2"}}}, {"app/svelte.config.js": ""}]
)
def test_sveltekit(app):
    files = app | {"app/tsconfig.json": {"extends": "./.svelte-kit/tsconfig.json"}}
    files[""] = "app/src/lib/index.ts app/src/lib/A.svelte"
    assert targets(files, "app/src/a.ts", "$lib $lib/A.svelte $lib/b $app/state") == [
        *("app/src/lib/index.ts", "app/src/lib/A.svelte", "? app/src/lib/b.ts", "package @sveltejs/kit"),
    ]


@pytest.mark.parametrize("source", ["", "app/"])
def test_nuxt(source):
    files = {"package.json": {"dependencies": {"nuxt": "4"}}, "": f"{source}utils/a.ts server/b.ts"}
    assert targets(files, source + "main.ts", "~/utils/a @/utils/a ~~/server/b ~/utils/c #imports") == [
        *(f"{source}utils/a.ts", f"{source}utils/a.ts", "server/b.ts", f"? {source}utils/c.ts", "package nuxt"),
    ]


def test_stock_aliases_need_their_framework():
    assert targets({"package.json": {}, "": "src/lib/a.ts a.ts"}, "b.ts", "$lib/a ~/a") == ["? None", "? None"]


@pytest.mark.parametrize("wanted", ["file:vendor/x", "link:./vendor/x", "portal:vendor/x", "./vendor/x"])
def test_a_dependency_on_a_folder(wanted):
    files = {"package.json": {"dependencies": {"a": wanted, "b": "file:b.tgz"}}, "": "b.tgz vendor/x/index.js"}
    assert targets(files, "main.js", "a b") == ["vendor/x/index.js", "package b"]


def test_each_workspace_root_has_its_own_members():
    files = {"": "a/lib/index.js www/lib/index.js a/only/index.js", "a/only/package.json": {"name": "only"}}
    files |= {"package.json": {"workspaces": {"packages": ["./a/*/"]}}, "www/pnpm-workspace.yaml": "packages: ['**']"}
    files |= {"a/lib/package.json": {"name": "lib"}, "www/lib/package.json": {"name": "lib"}, "www/package.json": {}}
    assert targets(files, "main.js", "lib") == ["a/lib/index.js"]
    assert targets(files, "www/main.js", "lib only") == ["www/lib/index.js", "a/only/index.js"]


@pytest.mark.parametrize(
    "listing", [{"lerna.json": {"packages": ["{a,b}"]}}, {"rush.json": {"projects": [{"projectFolder": "a"}]}}]
)
def test_other_workspace_lists(listing):
    assert targets(listing | {"a/package.json": {"name": "lib"}, "": "a/index.js"}, "b.js", "lib") == ["a/index.js"]


def test_the_workspace_protocol_never_means_an_outside_package():
    files = {"package.json": {"dependencies": {"lib": "workspace:^", "gone": "workspace:*"}}}
    files |= {"unlisted/package.json": {"name": "lib"}, "": "unlisted/index.js"}
    assert targets(files, "main.js", "lib gone") == ["unlisted/index.js", "? None"]


@pytest.mark.parametrize(
    ("wanted", "pnpm", "is_linked"),
    [
        *(("^2.0.0", "", True), ("1 || 2", "", True), ("latest", "", True), ("npm:lib@2", "", True)),
        *(("^1.0.0", "", False), ("github:a/lib", "", False), ("npm:other@2", "", False)),
        *(("npm:lib", "", True), ("npm:other", "", False)),
        ("^1.0.0", "overrides: {lib: 'workspace:*'}", True),
        ("catalog:", "catalog: {lib: ^2.0.0}", True),
        ("catalog:old", "catalogs: {old: {lib: ^1.0.0}}", False),
    ],
)
def test_which_versions_link_the_sibling(wanted, pnpm, is_linked):
    files = workspace({"version": "2.1.0"}, "index.js", wanted) | {"pnpm-workspace.yaml": pnpm}
    assert targets(files, "main.js", "lib") == ["packages/lib/index.js" if is_linked else "package lib"]


@pytest.mark.parametrize(
    ("manifest", "specifier", "expected"),
    [
        ({"exports": [{"worker": "./b.js"}, "./a.js"]}, "lib", "a.js"),
        ({"exports": {"types": "./a.d.ts", "default": "./b.js"}}, "lib", "b.js"),
        ({"exports": {"browser": "./b.js"}}, "lib", "b.js"),
        ({"exports": {"import": None, "default": "./a.js"}}, "lib", None),
        ({"exports": {"./x/*.js": "./*.js", "./x/*": "./b.js"}}, "lib/x/a.js", "a.js"),
        ({"exports": {"./x/": "./"}}, "lib/x/a.js", "a.js"),
        ({"exports": {"source": "./src/cli.ts", "default": "./dist/index.js"}}, "lib", "src/cli.ts"),
        ({"exports": {"./cli": "./dist/esm/cli.min.mjs"}}, "lib/cli", "src/cli.ts"),
        ({"exports": {"./cli": "./bin-a1b2.js"}}, "lib/cli", "src/cli.ts"),
        ({"exports": "./a.js"}, "lib/b.js", None),
        ({"main": "dist/index.js", "source": "src/cli.ts"}, "lib", "src/cli.ts"),
        ({"main": "dist/lib.umd.js"}, "lib", "src/index.ts"),
        ({"main": "src/gone.ts"}, "lib", None),
        ({"browser": "b.js"}, "lib", "b.js"),
        ({"typesVersions": {"*": {"*": ["src/*"]}}}, "lib/cli", "src/cli.ts"),
        ({}, "lib/gone", None),
    ],
)
def test_package_entries(manifest, specifier, expected):
    files = workspace(manifest, "a.js a.d.ts b.js src/index.ts src/cli.ts")
    assert targets(files, "main.ts", specifier) == [in_library(expected) if expected else "? packages/lib/package.json"]


@pytest.mark.parametrize(
    ("source", "resolution", "expected"),
    [
        ("a.ts", "nodenext", "c.js"),
        ("a.mts", "nodenext", "m.js"),
        ("a.ts", "bundler", "m.js"),
        ("a.ts", "node", "old.js"),
    ],
)
def test_the_module_resolution_selects_the_entry(source, resolution, expected):
    files = workspace({"main": "old.js", "exports": {"import": "./m.js", "require": "./c.js"}}, "old.js m.js c.js")
    assert targets(files | {"tsconfig.json": options(moduleResolution=resolution)}, source, "lib") == [
        in_library(expected)
    ]


def test_private_imports():
    imports = {"#a": {"node": "./a.js", "browser": "./b.js"}, "#fs": "node:fs", "#gone": "./gone.js", "#no": None}
    imports["#b"] = {"development": "./b.js", "default": "./out/x.js"}
    assert targets({"package.json": {"imports": imports}, "": "a.js b.js"}, "main.js", "#a #b #fs #gone #no") == [
        *("a.js", "b.js", "builtin node:fs", "? gone.js", "? None"),
    ]


def test_relative_and_aliased_paths_into_unbuilt_output():
    files = {"a/package.json": {}, "a/tsconfig.build.json": options(outDir="out") | {"include": ["code"]}}
    files |= {"tsconfig.json": alias_to("a/out"), "": "a/code/x.ts"}
    assert targets(files, "main.ts", "./a/out/x.js @/x") == ["a/code/x.ts", "a/code/x.ts"]


def test_an_alias_without_a_range_links_a_scoped_sibling():
    files = {"package.json": {"workspaces": ["lib"], "dependencies": {"@a/lib": "npm:@a/lib"}}}
    files |= {"lib/package.json": {"name": "@a/lib", "version": "1.0.0"}, "": "lib/index.js"}
    assert targets(files, "main.js", "@a/lib") == ["lib/index.js"]
