"""Rules judge what really loads, whichever way it is written."""

import pytest
from rule_support import layer, pairs, violations

from code_kit.index.project import locate
from code_kit.index.workspace import ask_once
from code_kit.rules.baseline.matching import new_violations
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change, may_add_imports
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge
from code_kit.rules.violation import Entry

VERBATIM = {"tsconfig.json": {"compilerOptions": {"verbatimModuleSyntax": True}}}
LAYERS = [layer("ui"), layer("db")]
REACH = [layer("ui", mayImportTypes=["db"], mustNotReach={"layers": ["db"], "packages": ["pg"]}), layer("db")]
AS_TYPE = "import { T } from '../db/x'; let t: T;"
JS_PACKAGE = {
    "package.json": {"workspaces": ["db"]},
    "db/package.json": {"name": "db", "main": "lib/index.js", "types": "types/index.d.ts"},
    "db/types/index.d.ts": "export declare const x: 1;",
    "db/lib/index.js": "exports.x = require('pg');",
    "ui/a.ts": "import { x } from 'db';",
}


@pytest.mark.parametrize(
    ("back", "settings", "is_cycle"),
    [
        ("import { A } from './a'; let a: A;", {}, False),
        ("import { A } from './a'; let a: A = new A();", {}, True),
        ("import { type A } from './a'; let a: A;", VERBATIM, True),
        ("export const f = () => require('./a');", {}, False),
        ("require('./a');", {}, True),
        ("import text from './a?raw';", {}, False),
        ("import.meta.glob('./*.ts', { eager: true });", {}, True),
    ],
)
def test_cycles_follow_eager_imports(back, settings, is_cycle):
    found = pairs({"a.ts": "import './b';", "b.ts": back} | settings, cycles={})
    assert found == ({("a.ts", "b.ts"), ("b.ts", "a.ts")} if is_cycle else set())


@pytest.mark.parametrize(
    ("entry", "between", "reaches"),
    [
        ("import '../lib/b';", AS_TYPE, False),
        ("import '../lib/b';", AS_TYPE + "T();", True),
        ("new Worker(new URL('../lib/b.ts', import.meta.url));", "import '../db/x';", True),
        ("import W from '../lib/b?worker';", "import '../db/x';", True),
        ("import url from '../lib/b?url';", "import '../db/x';", False),
        ("import(`../lib/${name}.ts`);", "import '../db/x';", True),
        ("'use client'; import '../lib/b';", "'use server'; import '../db/x';", False),
        ("import '../lib/b';", "'use server'; import '../db/x';", True),
        ("'use client'; import '../lib/b';", "import '../db/x'; function f() { 'use server' }", True),
    ],
)
def test_chains_follow_eager_and_lazy_imports(entry, between, reaches):
    found = pairs({"ui/a.ts": entry, "lib/b.ts": between, "db/x.ts": ""}, layers=REACH)
    assert found == ({("ui/a.ts", "lib/b.ts"), ("lib/b.ts", "db/x.ts")} if reaches else set())


def test_a_server_action_ends_only_the_chains_that_passed_the_client():
    files = {"ui/form.ts": "'use client'; import '../lib/save';", "ui/page.ts": "import '../lib/save';"}
    found = pairs(files | {"lib/save.ts": "'use server'; import 'pg';"}, layers=REACH)
    assert found == {("ui/page.ts", "lib/save.ts"), ("lib/save.ts", "pg")}


def test_may_import_types_needs_a_statement_that_says_type_and_loads_nothing():
    def rules(source, settings):
        return {found.entry.rule for found in violations({"ui/a.ts": source, "db/x.ts": ""} | settings, layers=REACH)}

    assert rules(AS_TYPE, {}) == {"layer"}
    assert rules("import { type T } from '../db/x';", {}) == set()
    assert rules("import { type T } from '../db/x';", VERBATIM) == {"layer", "reach"}


def test_a_chain_goes_through_the_implementation():
    found = pairs(JS_PACKAGE, layers=[layer("ui", mustNotReach={"packages": ["pg"]})])
    assert found == {("ui/a.ts", "db/lib/index.js"), ("db/lib/index.js", "pg")}


def test_a_chain_goes_through_each_platform_file():
    files = {"package.json": {"dependencies": {"react-native": "1"}}, "ui/a.ts": "import '../lib/b';"}
    found = pairs(files | {"lib/b.ts": "", "lib/b.ios.ts": "import 'pg';"}, layers=REACH)
    assert found == {("ui/a.ts", "lib/b.ios.ts"), ("lib/b.ios.ts", "pg")}


@pytest.mark.parametrize(
    ("files", "target", "type_only"),
    [
        (JS_PACKAGE, "db/types/index.d.ts", False),
        (JS_PACKAGE, "db/lib/index.js", False),
        (VERBATIM | {"ui/a.ts": "import { type T } from '../db/x';", "db/x.ts": ""}, "db/x.ts", True),
    ],
    ids=["declaration", "implementation", "inline type"],
)
def test_one_entry_excuses_an_import_by_any_of_its_files(repo, files, target, type_only):
    config = Config({"layers": LAYERS})

    def found_and_new(workspace):
        found = judge(workspace.graph(config.graph_options), config)
        known = [Entry("layer", "ui/a.ts", target, "", "", type_only)]
        return len(found), new_violations(known, found, workspace.tree, config)

    assert ask_once(locate(repo.write(files).root), found_and_new) == (1, [])


@pytest.mark.parametrize(
    ("barrel", "importer", "leaks"),
    [
        ("module.exports = require('./db/x');", "const { x } = require('../index');", True),
        ("module.exports = require('./db/x').x;", "const { member } = require('../index');", True),
        ("module.exports = { ...require('./db/x'), ...require('./ok') };", "require('../index').ok;", False),
        ("module.exports = { ...require('./db/x'), ...require('./ok') };", "require('../index').x;", True),
        ("exports.x = require('./db/x'); exports.ok = 1;", "const { ok } = require('../index');", False),
        ("exports.x = require('./db/x'); exports.ok = 1;", "import all from '../index';", True),
        ("exports.x = a ? require('./ok') : require('./db/x');", "import { x } from '../index';", True),
        ("import x = require('./db/x'); export = x;", "import x = require('../index');", True),
        ("const db = require('./db/x'); exports.run = () => db.x();", "require('../index');", False),
    ],
)
def test_commonjs_barrels_hide_nothing(barrel, importer, leaks):
    files = {"index.ts": barrel, "ui/a.ts": importer, "db/x.js": "exports.x = 1;", "ok.js": "exports.ok = 1;"}
    assert pairs(files, layers=LAYERS) == ({("ui/a.ts", "db/x.js")} if leaks else set())


@pytest.mark.parametrize(
    ("path", "source", "target"),
    [
        ("ui/a.gts", "import { x } from '../db/x';\n<template>{{x}}</template>", "db/x.ts"),
        ("ui/a.ts", "import.meta.glob('../*/x.ts');", "db/x.ts"),
        ("ui/a.ts", "@Component({ styleUrl: '../db/_y.scss' }) class A {}", "db/_y.scss"),
        ("ui/a.scss", "@use '../db/y';", "db/_y.scss"),
        ("ui/a.js", "process.getBuiltinModule('node:fs');", "node:fs"),
    ],
)
def test_layers_see_each_form(path, source, target):
    layers = [layer("ui", denyPackages=["node:*"]), layer("db")]
    assert pairs({path: source, "db/x.ts": "", "db/_y.scss": ""}, layers=layers) == {(path, target)}


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("import { T } from '../ui/a'; let t: T;", "import { T } from '../ui/a'; let t: T = new T();", "cycle"),
        ("const f = () => require('../ui/a');", "const f = require('../ui/a');", "cycle"),
        (AS_TYPE, AS_TYPE + "T();", "reach"),
        ("'use server'; import '../db/x';", "import '../db/x';", "reach"),
    ],
)
def test_an_edit_that_adds_a_load_and_no_import_is_refused(repo, old, new, rule):
    repo.write({"ui/a.ts": "'use client'; import '../lib/b';", "lib/b.ts": old, "db/x.ts": ""})
    config = Config({"layers": REACH, "cycles": {}})
    changes = {"lib/b.ts": Change(old.encode(), new.encode())}
    assert may_add_imports(config, changes)
    assert [found.entry.rule for found in ask_once(locate(repo.root), precheck, config, changes).violations] == [rule]


def test_an_edit_that_adds_no_load_is_not_judged():
    def is_judged(document, addition):
        return may_add_imports(Config(document), {"ui/a.ts": Change(AS_TYPE.encode(), (AS_TYPE + addition).encode())})

    assert not is_judged({"cycles": {}}, "let u: T;")
    assert not is_judged({"layers": LAYERS}, "T();")
