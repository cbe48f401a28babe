import json

import pytest
from rewriting_support import all_files, ask, fix, left
from support import BASELINE

from code_kit.rules.judge import judge
from code_kit.rules.rewriting.fix import plan_fix_of

BARREL = {
    "src/index.ts": "export * from './a';\nexport * from './b';\nexport { default as c } from './deep/c';\n",
    "src/a.ts": "import { b, c } from '.';\nexport const a = b + c;\n",
    "src/b.ts": "export const b = 1;\n",
    "src/deep/c.ts": "export default 2;\n",
}
MODULES = [{"paths": ["src/features/*"], "public": ["index.ts", "api/*.ts"]}]


@pytest.fixture
def tangled(repo):
    return repo.configure(cycles={}).write(BARREL)


def test_names_come_from_their_declaring_files_and_a_second_run_changes_nothing(tangled):
    plan = fix(tangled)
    assert tangled.read("src/a.ts") == "import { b } from './b';\nimport c from './deep/c';\nexport const a = b + c;\n"
    assert (list(plan.rewrite), len(plan.fixed), plan.remaining) == (["src/a.ts"], 2, [])
    assert not fix(tangled).rewrite


@pytest.mark.parametrize(
    ("specifier", "settings", "expected"),
    [
        ("./index.js", {}, "./deep/c.js"),
        ("./index.ts", {}, "./deep/c.ts"),
        ("./", {}, "./deep/c"),
        ("@/index", {"tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}}, "@/deep/c"),
        ("@app", {"tsconfig.json": {"compilerOptions": {"paths": {"@app": ["./src/index.ts"]}}}}, "./deep/c"),
        ("src", {"tsconfig.json": {"compilerOptions": {"baseUrl": "."}}}, "src/deep/c"),
        ("#src/index.js", {"package.json": {"imports": {"#src/*": "./src/*"}}}, "#src/deep/c.js"),
        ("own", {"package.json": {"name": "own", "exports": "./src/index.ts"}}, "./deep/c"),
    ],
)
def test_the_new_specifier_is_spelled_as_the_old_one(tangled, specifier, settings, expected):
    tangled.write(settings | {"src/a.ts": f'\ufeffimport {{ c }} from "{specifier}"\r\nexport const a = c\r\n'})
    fix(tangled)
    assert all_files(tangled)["src/a.ts"].decode() == f'\ufeffimport c from "{expected}"\r\nexport const a = c\r\n'


def test_a_real_cycle_behind_a_barrel_is_not_traded_for_a_new_violation(tangled):
    before = all_files(tangled.write({"src/b.ts": "import { a } from '.';\nexport const b = () => a;\n"}))
    plan = fix(tangled)
    assert all_files(tangled) == before
    assert "it would add a violation: src/a.ts imports ./b, which is part of a cycle" in left(plan)[0]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"src/index.ts": "import './d';\n" + BARREL["src/index.ts"]}, "src/index.ts:1 may have a side effect"),
        ({"src/index.ts": "import './d.css';\n" + BARREL["src/index.ts"]}, "src/index.ts:1 may have a side effect"),
        ({"src/index.ts": BARREL["src/index.ts"] + "export * from './d';"}, "src/d.ts:2 may have a side effect"),
        ({"package.json": {"sideEffects": ["index.ts"]}}, 'src/index.ts is listed under "sideEffects"'),
        ({"src/a.test.ts": "vi.mock('.');"}, "src/a.test.ts mocks src/index.ts"),
    ],
)
def test_an_import_that_may_be_there_for_side_effects_is_left_with_the_reason(tangled, files, reason):
    plan = fix(tangled.write({"src/d.ts": "export const d = 1;\nregister(d);\n", "src/d.css": ""} | files))
    assert not plan.rewrite
    assert left(plan)[0].startswith(f"src/a.ts:1  . is left alone: {reason}")


def test_a_side_effect_that_still_runs_is_no_obstacle(tangled):
    assert fix(tangled.write({"src/b.ts": "export const b = 1;\nregister(b);\n"})).rewrite


@pytest.mark.parametrize(
    "files",
    [
        {"src/index.ts": "'use client';\n" + BARREL["src/index.ts"]},
        {"src/index.ts": "export * from './a';\nexport const b = 1, c = 2;"},
        {"src/b.ts": "module.exports = make();"},
        {"src/a.ts": "import * as all from '.';\nexport const a = all;"},
    ],
)
def test_a_name_that_is_not_plainly_passed_on_stays(tangled, files):
    assert not fix(tangled.write(files)).rewrite


@pytest.mark.parametrize(
    ("exports", "expected"), [({}, "lib"), ({"./*": "./*"}, "lib"), ({"./*": "./src/*.ts"}, "lib/safe")]
)
def test_it_never_reaches_past_the_exports_of_a_package(repo, exports, expected):
    layers = [{"name": "app", "paths": ["app/**"], "mayImport": [], "mustNotReach": {"packages": ["node:fs"]}}]
    repo.configure(layers=layers).write(
        {
            "package.json": {"workspaces": ["app", "lib"]},
            "tsconfig.json": {"compilerOptions": {"moduleResolution": "node"}},
            "app/package.json": {"name": "app", "dependencies": {"lib": "*"}},
            "app/main.ts": "import { safe } from 'lib';\nsafe();",
            "lib/package.json": {"name": "lib", "exports": {".": "./src/index.ts"} | exports},
            "lib/src/index.ts": "export * from './safe';\nexport * from './disk';",
            "lib/src/safe.ts": "export const safe = () => 1;",
            "lib/src/disk.ts": "import fs from 'node:fs';\nexport const disk = fs;",
        }
    )
    plan = fix(repo)
    assert repo.read("app/main.ts") == f"import {{ safe }} from '{expected}';\nsafe();"
    reason = "app/main.ts:1  lib is left alone: its package does not export lib/src/safe.ts."
    assert left(plan) == ([reason] if expected == "lib" else [])


def test_a_module_is_entered_through_a_public_file_that_has_the_names(repo):
    repo.configure(modules=MODULES).write(
        {
            "src/features/cart/index.ts": "export { total as cartTotal } from './lib/total';",
            "src/features/cart/api/items.ts": "export * from '../lib/items';",
            "src/features/cart/lib/total.ts": "export const total = 1, secret = 2;",
            "src/features/cart/lib/items.ts": "export const items = [];",
            "src/a.ts": "import { total } from './features/cart/lib/total';",
            "src/b.ts": "import { items } from './features/cart/lib/items';",
            "src/c.ts": "import { secret, total } from './features/cart/lib/total';",
        }
    )
    assert [violation.entry.source for violation in fix(repo).remaining] == ["src/c.ts"]
    assert repo.read("src/a.ts") == "import { cartTotal as total } from './features/cart';"
    assert repo.read("src/b.ts") == "import { items } from './features/cart/api/items';"


@pytest.mark.parametrize(
    ("use", "types", "options", "is_fixed"),
    [
        ("let a: Row;", ["db"], {}, True),
        ("new Row();", ["db"], {}, False),
        ("let a: Row;", [], {}, False),
        ("let a: Row;", ["db"], {"verbatimModuleSyntax": True}, False),
    ],
)
def test_type_is_added_where_nothing_loads_and_types_are_allowed(repo, use, types, options, is_fixed):
    layers = [
        {"name": "ui", "paths": ["ui/**"], "mayImport": [], "mayImportTypes": types},
        {"name": "db", "paths": ["db/**"], "mayImport": []},
    ]
    files = {"ui/a.ts": f"import {{ Row }} from '../db/row';\n{use}", "db/row.ts": "export class Row {}"}
    fix(repo.configure(layers=layers).write(files | {"tsconfig.json": {"compilerOptions": options}}))
    assert repo.read("ui/a.ts") == files["ui/a.ts"].replace("import", "import type" if is_fixed else "import")


def test_only_the_fixed_entries_leave_the_baseline(tangled):
    pairs = [("src/a.ts", "src/index.ts"), ("src/index.ts", "src/a.ts"), ("src/x.ts", "src/x.ts")]
    entries = [{"rule": "cycle", "from": source, "to": target, "typeOnly": False} for source, target in pairs]
    fix(tangled.write({BASELINE: {"version": 1, "violations": entries, "note": "Kept"}, "src/x.ts": "import './x';"}))
    assert json.loads(tangled.read(BASELINE)) == {"version": 1, "violations": entries[2:], "note": "Kept"}


def test_only_the_given_files_are_rewritten(tangled):
    tangled.write({"src/b.ts": "import { c } from '.';\nexport const b = c;\n"})
    assert list(fix(tangled, ["src/b.ts"]).rewrite) == ["src/b.ts"]


def test_one_violation_is_fixed_in_unsaved_text(tangled):
    unsaved = b"// New.\nimport { b } from '.';\nexport const a = b;\n"

    def plan(workspace, _, config):
        snapshot = workspace.overlay({"src/a.ts": unsaved})
        violation = judge(workspace.graph(config.graph_options, snapshot), config)[0]
        return plan_fix_of(workspace, snapshot, config, violation.entry)

    found = ask(tangled, plan)
    assert (found.rewrite, found.titles) == ({"src/a.ts": (unsaved, [(27, 28, b"./b")])}, ["Import from ./b"])


def test_a_cycle_that_counts_types_is_fixed_only_by_leaving_the_barrel(repo):
    files = {"index.ts": "export * from './a';\nexport * from './b';", "b.ts": "export type B = 1;"}
    files |= {"a.ts": "import type { B } from '.';\n", "c.ts": "import { D } from './d';\nlet d: D;"}
    repo.configure(cycles={"loads": ["eager", "never"]}).write(files | {"d.ts": "import './c';\nexport type D = 1;"})
    plan = fix(repo)
    assert (list(plan.rewrite), repo.read("a.ts")) == (["a.ts"], "import type { B } from './b';\n")
    assert {violation.entry.source for violation in plan.remaining} == {"c.ts", "d.ts"}
