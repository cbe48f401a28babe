import json
import os

import pytest
from rewriting_support import all_files, edges, left, move
from support import BASELINE, Repo

from code_kit.errors import UserError

PATHS = {"tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./src/*"], "@lib/*": ["./lib/*"]}}}}
WORKSPACE = {
    "package.json": {"workspaces": ["app", "lib"]},
    "app/package.json": {"name": "app", "dependencies": {"lib": "*"}},
    "lib/src/a.ts": "",
}


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("src/a.ts", "src/x/b.ts", "import './a'", "import './x/b'"),
        ("src/a.ts", "src/x/b.ts", 'import "./a.js"', 'import "./x/b.js"'),
        ("src/a.ts", "src/x/b.tsx", "import './a.ts'", "import './x/b.tsx'"),
        ("src/a.ts", "src/a.mts", "import './a'", "import './a.mjs'"),
        ("src/a.ts", "src/x/index.ts", "import './a'", "import './x'"),
        ("src/a.ts", "src/x/index.ts", "import './a.js'", "import './x/index.js'"),
        ("src/a.ts", "src/a/index.ts", "import './a'", "import './a'"),
        ("src/a/index.ts", "src/b/index.ts", "import './a/index'", "import './b/index'"),
        ("src/a/index.ts", "src/b.ts", "import './a/'", "import './b'"),
        ("src/a.service.ts", "src/b.service.ts", "import './a.service'", "import './b.service'"),
        ("src/a.d.ts", "src/b.d.ts", "import type A from './a'", "import type A from './b'"),
        ("src/a.vue", "src/b.vue", "import './a.vue'; import './a'", "import './b.vue'; import './b'"),
        ("src/a.svg", "img/b.svg", "import 'url!./a.svg?raw'", "import 'url!../img/b.svg?raw'"),
        ("src/a.ts", "src/x/b.ts", "import '@/a'", "import '@/x/b'"),
        ("src/a.ts", "lib/b.ts", "import '@/a'", "import '@lib/b'"),
        ("src/a.ts", "other/b.ts", "import '@/a'", "import '../other/b'"),
        ("src/a.ts", "src/b.ts", "jest.mock('./a'); import('./a')", "jest.mock('./b'); import('./b')"),
        ("src/a.ts", "src/x/b.ts", "new URL('a.ts', import.meta.url)", "new URL('x/b.ts', import.meta.url)"),
        ("src/a.ts", "src/b.ts", "/// <reference path='a.ts' />", "/// <reference path='b.ts' />"),
        ("src/a.ts", "src/b.ts", "import './a'\ndeclare module './a' {}", "import './b'\ndeclare module './b' {}"),
    ],
)
def test_an_import_of_a_moved_file_keeps_its_manner(repo, old, new, before, after):
    plan = move(repo.write(PATHS | {old: "", "src/main.ts": before}), old, new)
    assert (repo.read("src/main.ts"), left(plan)) == (after, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import './a'; import '@/a'; import 'react'", "import '../a'; import '@/a'; import 'react'"),
        ("import './generated/api'", "import '../generated/api'"),
        ("import '../node_modules/x/y'", "import '../../node_modules/x/y'"),
        ("new URL('./pages', import.meta.url)", "new URL('../pages', import.meta.url)"),
        ("import(`./pages/${name}.ts`)", "import(`../pages/${name}.ts`)"),
        ("require('./pages/' + name)", "require('../pages/' + name)"),
        ("require.context('./pages', true, /ts$/)", "require.context('../pages', true, /ts$/)"),
        ("import.meta.glob(['./pages/*', '!./pages/x*'])", "import.meta.glob(['../pages/*', '!../pages/x*'])"),
    ],
)
def test_the_imports_of_a_moved_file(repo, before, after):
    move(repo.write(PATHS | {"src/a.ts": "", "src/pages/p.ts": "", "src/main.ts": before}), "src/main.ts", "src/x/")
    assert repo.read("src/x/main.ts") == after


def test_a_folder_moves_whole_with_what_git_does_not_track(repo):
    files = {
        "src/a/index.ts": "import './b'; import '../c';",
        "src/a/b.ts": "import '@/a';",
        "src/c.ts": "import './a/b'; import '@/a/generated'; import.meta.glob('@/a/*.ts');",
        ".gitignore": "generated.ts",
    }
    repo.write(PATHS | files).commit().write({"src/a/generated.ts": "", "src/a/new.ts": "import '../c';"})
    move(repo, "src/a", "lib/z")
    assert repo.read("lib/z/index.ts") == "import './b'; import '../../src/c';"
    assert repo.read("lib/z/b.ts") == "import '@lib/z';"
    assert repo.read("src/c.ts") == "import '../lib/z/b'; import '@lib/z/generated'; import.meta.glob('@lib/z/*.ts');"
    assert (repo.read("lib/z/new.ts"), repo.read("lib/z/generated.ts")) == ("import '../../src/c';", "")
    assert repo.git("ls-files", "lib").split() == ["lib/z/b.ts", "lib/z/index.ts"]


def test_a_jsx_source_comment_follows_its_folder(repo):
    move(repo.write({"jsx/jsx-runtime.ts": "", "a.tsx": "/** @jsxImportSource ./jsx */"}), "jsx", "lib/jsx")
    assert repo.read("a.tsx") == "/** @jsxImportSource ./lib/jsx */"


def test_stylesheets_keep_their_short_names(repo):
    repo.write({"s/_a.scss": "", "s/main.scss": "@use 'a';\n@import './_a.scss';"})
    move(repo, "s/_a.scss", "s/parts/_b.scss")
    assert repo.read("s/main.scss") == "@use 'parts/b';\n@import './parts/_b.scss';"


def test_an_import_that_the_moved_file_would_capture_keeps_its_target(repo):
    move(repo.write({"a/index.ts": "", "b.ts": "", "main.ts": "import './a';"}), "b.ts", "a.ts")
    assert repo.read("main.ts") == "import './a/index';"


@pytest.mark.parametrize(
    ("manifest", "before", "after"),
    [
        ({"exports": {"./*": "./src/*.ts"}}, "lib/a", "lib/x/b"),
        ({"exports": {"./*": "./dist/*.js"}}, "lib/a", "lib/x/b"),
        ({}, "lib/dist/a", "lib/dist/x/b"),
    ],
)
def test_imports_from_other_packages(repo, manifest, before, after):
    repo.write(WORKSPACE | {"lib/package.json": {"name": "lib"} | manifest, "app/main.ts": f"import '{before}'"})
    move(repo, "lib/src/a.ts", "lib/src/x/b.ts")
    assert repo.read("app/main.ts") == f"import '{after}'"


def test_a_file_that_changes_its_package_is_imported_by_that_packages_name(repo):
    manifest = {"name": "lib", "exports": {"./*": "./src/*.ts"}}
    repo.write(WORKSPACE | {"lib/package.json": manifest, "app/main.ts": "import './b'", "app/b.ts": "import 'lib/a'"})
    move(repo, "app/b.ts", "lib/src")
    assert repo.read("app/main.ts") == "import 'lib/b'"


def test_a_packages_entry_is_left_to_its_manifest(repo):
    manifest = {"name": "lib", "exports": {"./a": "./dist/a.js"}}
    repo.write(WORKSPACE | {"lib/package.json": manifest, "app/main.ts": "import 'lib/a'"})
    assert left(move(repo, "lib/src/a.ts", "lib/src/b.ts")) == [
        "app/main.ts:1  lib/a no longer leads to lib/src/b.ts.",
        "lib/package.json:1  names ./dist/a.js, whose source is now lib/src/b.ts.",
    ]


def test_paths_outside_imports_are_listed(layered):
    layered.write(
        {
            "package.json": {"scripts": {"seed": "tsx src/db/seed.ts", "db": "db"}},
            "src/db/seed.ts": "read('../ui/page.ts'); read('./client.ts');\nimport(name);",
        }
    )
    assert left(move(layered, "src/db", "src/data/db")) == [
        ".claude/code-kit.json:1  names src/db/, which is now src/data/db.",
        "package.json:1  names src/db/seed.ts, which is now src/data/db/seed.ts.",
        "src/data/db/seed.ts:1  names ../ui/page.ts, which from here is ../../ui/page.ts.",
        "src/data/db/seed.ts:2  was not rewritten: the specifier of this dynamic import is computed.",
    ]


def test_a_rewritten_import_is_not_listed_as_a_path(repo):
    text = "import './(shop)/$id page'; import(`./(shop)/${name}.ts`); read('./(shop)/$id page.ts');"
    plan = move(repo.write({"(shop)/$id page.ts": "", "a.ts": text}), "a.ts", "x/a.ts")
    assert left(plan) == ["x/a.ts:1  names ./(shop)/$id page.ts, which from here is ../(shop)/$id page.ts."]


def test_a_file_that_leaves_a_glob_is_listed(repo):
    repo.write({"pages/a.ts": "", "pages/b.ts": "", "main.ts": "import.meta.glob('./pages/*.ts')"})
    assert left(move(repo, "pages/a.ts", "a.ts")) == ["main.ts:1  ./pages/*.ts no longer matches a.ts."]
    assert left(move(repo, "a.ts", "pages")) == ["main.ts:1  ./pages/*.ts now also matches pages/a.ts."]


def test_baseline_entries_are_carried_along_and_only_new_violations_count(layered):
    entry = {"rule": "layer", "from": "src/ui/page.ts", "to": "src/db/client.ts", "typeOnly": False}
    layered.write({"src/ui/page.ts": "import '../db/client';", BASELINE: {"version": 1, "violations": [entry]}})
    assert not move(layered, "src/db/client.ts", "src/db/pg/client.ts").added
    assert json.loads(layered.read(BASELINE))["violations"] == [entry | {"to": "src/db/pg/client.ts"}]
    (added,) = move(layered, "src/ui/page.ts", "src/domain").added
    assert added.entry.source == "src/domain/page.ts"


def test_a_project_below_the_top_of_its_repository(repo):
    inner = (
        Repo(repo.root / "web", git=False).configure().write({"a.ts": "import '../shared';", "b.ts": "import './a';"})
    )
    repo.write({"shared.ts": ""}).commit()
    move(inner, "a.ts", "x/a.ts")
    assert edges(inner) == [("b.ts", 1, "import", "x/a.ts"), ("x/a.ts", 1, "import", "../shared.ts")]


def test_a_symbolic_link_moves_as_itself(repo):
    repo.write({"a.ts": "", "main.ts": "import './link';"})
    os.symlink("a.ts", repo.root / "link.ts")
    move(repo, "link.ts", "other.ts")
    assert os.readlink(repo.root / "other.ts") == "a.ts"
    assert edges(repo) == [("main.ts", 1, "import", "a.ts")]


@pytest.mark.parametrize(
    ("source", "destination", "message"),
    [
        ("src/none.ts", "a.ts", "does not exist"),
        ("src/ui/page.ts", "src/db/client.ts", "never overwritten"),
        ("src/ui/page.ts", "src/ui", "never overwritten"),
        ("src/ui", "", "may not be empty"),
        ("src", "src/ui/inner", "into itself"),
        ("src/ui", "../out", "no part of the project"),
        ("src/ui", ".git/ui", "no part of the project"),
        ("src/ui", "src/db/client.ts/ui", "is a file"),
        ("src/ui", "dist/ui", "ignored by git"),
        (".claude", "other", "looks for at its place"),
    ],
)
def test_a_move_that_cannot_be_made(layered, source, destination, message):
    before = all_files(layered.write({".gitignore": "dist"}))
    with pytest.raises(UserError, match=message):
        move(layered, source, destination)
    assert all_files(layered) == before


def test_a_folder_with_a_deletion_that_is_not_staged(repo):
    repo.write({"x/a.ts": "", "x/gone.ts": "", "main.ts": "import './x/a';"}).commit().write({"x/gone.ts": None})
    assert "x/gone.ts is deleted but still tracked" in repo.run("move", "x", "y", "--dry-run", code=2).stderr
    repo.git("rm", "-q", "x/gone.ts")
    move(repo, "x", "y")
    assert edges(repo) == [("main.ts", 1, "import", "y/a.ts")]
