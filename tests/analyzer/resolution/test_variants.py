"""The file that runs, and the others that an import may stand for."""

import pytest
from analyzer.memory import resolved


def files_of(files, specifier, source="main.ts", **options):
    listed = dict.fromkeys(files.get("", "").split(), "") | {path: it for path, it in files.items() if path}
    target = resolved(listed, source, specifier, **options)
    return " ".join([target.path or target.package, *target.also])


def library(manifest, names):
    files = {"package.json": {"workspaces": ["l"]}, "l/package.json": {"name": "lib", **manifest}}
    return files | {"": " ".join("l/" + name for name in names.split())}


@pytest.mark.parametrize(
    ("names", "specifier", "loaded", "as_type"),
    [
        ("x.mjs x.d.ts", "./x", "x.mjs x.d.ts", "x.d.ts"),
        ("x.js x.d.ts", "./x", "x.js x.d.ts", "x.js x.d.ts"),
        ("x.cjs x.d.cts", "./x.cjs", "x.cjs x.d.cts", "x.cjs x.d.cts"),
        ("x/index.js x.d.ts", "./x", "x/index.js x.d.ts", "x.d.ts"),
        ("x.css x.css.d.ts", "./x.css", "x.css x.css.d.ts", "x.css x.css.d.ts"),
        ("x.js x.d.ts", "./x.d.ts", "x.d.ts", "x.d.ts"),
        ("x.ts x.d.ts", "./x?worker", "x.ts", "x.ts"),
        ("x.gts", "./x", "x.gts", "x.gts"),
    ],
)
def test_a_declaration_beside_its_script(names, specifier, loaded, as_type):
    assert files_of({"": names}, specifier) == loaded
    assert files_of({"": names}, specifier, type_only=True) == as_type


@pytest.mark.parametrize(
    ("manifest", "names", "expected"),
    [
        ({"main": "a.js", "types": "t/i.d.ts"}, "a.js t/i.d.ts", "l/a.js l/t/i.d.ts"),
        ({"types": "t.d.ts"}, "index.js t.d.ts", "l/index.js l/t.d.ts"),
        ({"types": "t.d.ts"}, "t.d.ts src/index.js", "l/t.d.ts"),
        ({"main": "dist/all.js", "types": "index.d.ts"}, "index.d.ts src/index.js", "l/src/index.js l/index.d.ts"),
        ({"main": "dist/index.js", "types": "dist/index.d.ts"}, "src/index.ts", "l/src/index.ts"),
        ({"main": "dist/a.js", "types": "dist/b.d.ts"}, "src/a.ts src/b.ts", "l/src/a.ts l/src/b.ts"),
        ({"main": "a.js", "types": "src/a.ts"}, "a.js src/a.ts", "l/src/a.ts"),
        ({"exports": {"types": "./i.d.ts", "import": "./m.js"}}, "i.d.ts i.js m.js", "l/m.js l/i.d.ts"),
        ({"exports": {"browser": "./web.js", "default": "./a.js"}}, "a.js web.js", "l/a.js l/web.js"),
        ({"main": "a.js", "browser": "dist/web.js"}, "a.js src/web.ts", "l/a.js l/src/web.ts"),
        ({"main": "a.js", "browser": {"./a.js": "./web.js", "fs": False}}, "a.js web.js", "l/a.js l/web.js"),
        ({"main": "a.js", "react-native": "n.js"}, "a.js n.js", "l/a.js"),
    ],
)
def test_the_entries_of_a_package(manifest, names, expected):
    assert files_of(library(manifest, names), "lib") == expected


def test_a_type_comes_from_the_declaration():
    files = library({"main": "a.js", "types": "t.d.ts", "browser": "b.js"}, "a.js b.js t.d.ts")
    assert files_of(files, "lib", type_only=True) == "l/t.d.ts"
    assert files_of(files, "./l") == "l/a.js l/t.d.ts l/b.js"


def test_browser_replacements_inside_a_package():
    manifest = {
        "browser": {"./a": "./b.js", "fs": "./b.js"},
        "imports": {"#a": {"browser": "./c.js", "default": "./d.js"}},
    }
    files = {"package.json": manifest, "": "a.js b.js c.js d.js"}
    assert [files_of(files, it) for it in ("./a.js", "fs", "#a")] == ["a.js b.js", "node:fs b.js", "d.js c.js"]


def test_platform_files():
    files = {"": "a.tsx a.ios.tsx a.web.js b/index.android.js b/index.ios.js c.d.ts c.native.ts"}
    assert files_of(files, "./a") == "a.tsx"
    files["package.json"] = {"dependencies": {"expo": "52"}}
    assert [files_of(files, it) for it in ("./a", "./a.ios", "./b", "./c")] == [
        *("a.tsx a.ios.tsx a.web.js", "a.ios.tsx", "b/index.ios.js b/index.android.js", "c.native.ts c.d.ts"),
    ]


@pytest.mark.parametrize(
    ("options", "source", "kind", "expected"),
    [
        ({"module": "CommonJS"}, "a.ts", "import", "l/cjs.ts"),
        ({"module": "commonjs", "moduleResolution": "bundler"}, "a.ts", "dynamic", "l/cjs.ts"),
        ({"module": "commonjs"}, "a.mts", "import", "l/esm.ts"),
        ({"module": "nodenext"}, "a.ts", "dynamic", "l/esm.ts"),
        ({"module": "esnext"}, "a.ts", "import", "l/esm.ts"),
        ({"moduleResolution": "bundler", "resolvePackageJsonExports": False}, "a.ts", "import", "l/main.ts"),
    ],
)
def test_conditions_follow_the_module_format(options, source, kind, expected):
    manifest = {"main": "./main.ts", "exports": {"import": "./esm.ts", "require": "./cjs.ts"}}
    files = library(manifest, "main.ts esm.ts cjs.ts") | {"tsconfig.json": {"compilerOptions": options}}
    assert files_of(files, "lib", source, kind=kind) == expected
