import json

import pytest
from support import BASELINE, LAYERS

ORDER = "src/domain/order.ts"
BAD = "import { client } from '../db/client';\n"
BODY = "".join(f"export const value{n} = {n};\n" for n in range(10))


@pytest.fixture
def recorded(layered):
    layered.write({ORDER: BAD + BODY}).run("baseline", "--write")
    return layered.commit()


def entries(repo):
    return [
        (entry["from"], entry.get("to"), entry["typeOnly"]) for entry in json.loads(repo.read(BASELINE))["violations"]
    ]


def test_the_file_has_one_entry_a_line(recorded):
    entry = '{"rule": "layer", "from": "src/domain/order.ts", "to": "src/db/client.ts", "typeOnly": false}'
    assert recorded.read(BASELINE) == f'{{\n  "version": 1,\n  "violations": [\n    {entry}\n  ]\n}}\n'


def test_it_only_shrinks(recorded):
    recorded.write({ORDER: "", "src/ui/page.ts": BAD})
    assert [entry["from"] for entry in recorded.json("baseline")["stale"]] == [ORDER]
    assert "src/ui/page.ts:1" in recorded.run("baseline", "--write", code=1).stdout
    assert entries(recorded) == []
    recorded.run("baseline", "--write", code=1)


def test_an_entry_survives_moved_lines_and_a_respelled_specifier(recorded):
    assert recorded.write({ORDER: BODY + "import '../../src/db/client.js';"}).violations() == []


@pytest.mark.parametrize("file", ["src/db/new.tsx", "src/db/new/index.ts"])
def test_an_entry_survives_a_missing_target_that_appears(layered, file):
    layered.write({ORDER: "import '../db/new';"}).run("baseline", "--write")
    layered.write({file: ""}).run("baseline", "--write")
    assert entries(layered) == [(ORDER, file, False)]


@pytest.mark.parametrize("commits", [0, 1, 2])
def test_an_entry_follows_renames_of_both_ends(recorded, commits):
    recorded.git("mv", ORDER, "src/domain/first.ts")
    if commits:
        recorded.commit()
    moved = {"src/domain/first.ts": None, "src/domain/second.ts": BAD.replace("/client", "/pool") + BODY}
    recorded.write(moved | {"src/db/pool.ts": recorded.read("src/db/client.ts"), "src/db/client.ts": None})
    if commits == 2:
        recorded.commit()
    recorded.run("baseline", "--write")
    assert entries(recorded) == [("src/domain/second.ts", "src/db/pool.ts", False)]


def test_neither_a_copy_nor_another_file_nor_another_layer_inherits_an_entry(recorded):
    assert len(recorded.write({"src/domain/copy.ts": BAD + BODY}).violations()) == 1
    assert len(recorded.write({ORDER: None, "src/domain/copy.ts": BAD + "other();\n" * 30}).violations()) == 1
    assert len(recorded.write({"src/domain/copy.ts": None, "src/ui/order.ts": BAD + BODY}).violations()) == 1


def test_a_type_only_entry_does_not_excuse_a_runtime_import(recorded):
    recorded.write({ORDER: BAD.replace("import", "import type")}).run("baseline", "--write")
    recorded.write({ORDER: BAD}).run("baseline", "--write", code=1)
    assert entries(recorded) == [(ORDER, "src/db/client.ts", True)]


def test_adopt_records_only_what_the_merge_base_has(recorded):
    recorded.git("switch", "-qc", "tighten")
    recorded.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mayImport": []}]).write(
        {"src/ui/new.ts": "import '../domain/order';"}
    )
    recorded.commit().run("baseline", "--write", "--adopt", code=1)
    assert [entry[0] for entry in entries(recorded)] == [ORDER, "src/ui/page.ts"]
    recorded.write({"src/ui/new.ts": None}).run("verify")


def test_the_file_of_code_kit_0_3_4_is_read_and_rewritten(layered):
    sentences = [
        f"{ORDER} (domain) imports ../db/client (db); domain may depend on no other layer.",
        f"{ORDER} (domain) may not import the package pg/lib.",
    ]
    layered.configure(layers=[LAYERS[0] | {"denyPackages": ["pg/*"]}, *LAYERS[1:]])
    old = {"recordedAt": "2026-01-01T00:00:00.000Z", "layers": {ORDER: sentences}, "standards": {"kept": []}}
    layered.write({ORDER: BAD + "import 'pg/lib';", BASELINE: old}).commit().run("verify")
    layered.run("baseline", "--write")
    assert len(entries(layered)) == 2
    assert json.loads(layered.read(BASELINE))["standards"] == {"kept": []}
    layered.run("verify")


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"version": 2, "violations": []}', '{"version": 1, "violations": [{}]}', "<<<<<<<\n=======\n>>>>>>>"],
)
def test_an_unreadable_baseline_is_an_error_and_stays(layered, text):
    layered.write({BASELINE: text})
    for command in (["baseline"], ["baseline", "--write"], ["verify"]):
        assert BASELINE in layered.run(*command, code=2).stderr
    assert layered.read(BASELINE) == text


@pytest.mark.parametrize(
    "broken", [{ORDER: BAD.encode("utf-16")}, {ORDER: "import {"}, {ORDER: "", "tsconfig.json": "{"}]
)
def test_entries_that_a_broken_file_may_hide_are_kept(recorded, broken):
    recorded.write(broken).run("baseline", "--write")
    assert len(entries(recorded)) == 1


def test_a_recorded_cycle_excuses_no_new_edge(repo):
    repo.configure(cycles={}).write({"a.ts": "import './b';", "b.ts": "import './c';", "c.ts": "import './a';"})
    assert repo.run("baseline").stdout.count("part of a cycle") == 1
    repo.run("baseline", "--write")
    assert repo.write({"a.ts": "\nimport './c';\nimport './b';", "d.ts": "import './a';"}).violations() == [
        ("cycle", "a.ts", "c.ts")
    ]


def test_what_was_not_judged_is_counted_and_the_rest_is_judged(layered):
    files = {
        ORDER: BAD + "import './gone';\nimport(name);\n",
        "src/domain/half.ts": "import { a,\n",
        "src/domain/wide.ts": BAD.encode("utf-16"),
        "tsconfig.json": "{",
        "free.ts": "",
    }
    done = layered.write(files).run("baseline")
    assert done.stdout.splitlines()[-1].startswith(
        "Not judged: 1 unresolved import, 1 computed specifier, 1 syntax error, 1 unreadable file, "
        "1 broken settings file, 1 file in no layer."
    )
    assert f"{ORDER}:1" in done.stdout
    assert [line.split()[0] for line in done.stderr.splitlines()] == [
        "tsconfig.json",
        "src/domain/half.ts:1",
        "src/domain/wide.ts",
    ]
    assert all(name in layered.run("check", "--unjudged").stdout for name in [*files, "./gone"])


def test_exceptions_hold_through_their_date_and_are_reported_when_idle(layered):
    def exception(source, until):
        return {"from": source, "to": "src/db/**", "why": "For now.", "until": until}

    layered.write({ORDER: BAD, "src/ui/page.ts": BAD})
    layered.configure(
        layers=LAYERS,
        exceptions=[
            exception(ORDER, "2999-01-01"),
            exception("src/ui/**", "2020-01-01"),
            exception("gone.ts", "2999-01-01"),
        ],
    )
    report = layered.json("baseline")
    assert [found["from"] for found in report["violations"]] == ["src/ui/page.ts"]
    assert [idle["reason"] for idle in report["idleExceptions"]] == ["expired on 2020-01-01", "matches no violation"]


@pytest.mark.parametrize("commits", [False, True])
def test_entries_follow_a_folder_of_small_files_with_the_same_name(layered, commits):
    def folder(name, up):
        return {f"src/ui/{name}/{n}/index.ts": f"import '{up}/db/table{n}';\n" for n in range(12)}

    old = folder("old", "../../..")
    layered.write(old).run("baseline", "--write")
    layered.commit().write(dict.fromkeys(old) | folder("far/away", "../../../.."))
    if commits:
        layered.commit()
    assert layered.violations() == []


def test_entries_follow_a_layer_to_its_new_folder(recorded):
    recorded.git("switch", "-qc", "feature")
    recorded.move("src/domain", "src/core")
    recorded.configure(layers=[LAYERS[0] | {"paths": ["src/core"]}, *LAYERS[1:]]).run("verify")
    recorded.commit().run("baseline", "--write")
    assert entries(recorded) == [("src/core/order.ts", "src/db/client.ts", False)]
    recorded.run("verify")


@pytest.mark.parametrize(
    ("rules", "last"),
    [
        ({"cycles": {}}, "import './src/ui/a';"),
        ({"layers": [*LAYERS[:2], LAYERS[2] | {"mustNotReach": {"layers": ["db"]}}]}, "import './src/db/client';"),
        ({"layers": LAYERS}, "export * from './src/db/client';"),
    ],
)
def test_entries_that_run_through_a_broken_file_are_kept(layered, rules, last):
    layered.configure(**rules).write({"src/ui/a.ts": "import '../../b';", "b.ts": "export * from './c';", "c.ts": last})
    layered.run("baseline", "--write")
    before = entries(layered)
    layered.write({"c.ts": last.encode("utf-16")}).run("baseline", "--write")
    assert entries(layered) == before != []


def test_adopt_does_not_recommend_itself(recorded):
    output = recorded.write({"src/ui/page.ts": BAD}).run("baseline", "--write", "--adopt", code=1).stdout
    assert "add --adopt" not in output


@pytest.mark.parametrize("target", [{"to": "packages/b"}, {"package": "b"}])
def test_an_exception_may_name_a_workspace_package_or_its_files(repo, target):
    layers = [{"name": name, "paths": [f"packages/{name}"], "mayImport": [], "denyPackages": ["b"]} for name in "ab"]
    files = {
        "package.json": {"workspaces": ["packages/*"]},
        "packages/a/index.ts": "import 'b';",
        "packages/b/package.json": {"name": "b"},
        "packages/b/index.ts": "",
    }
    assert len(repo.configure(layers=layers).write(files).violations()) == 2
    assert repo.configure(layers=layers, exceptions=[{"from": "packages/a", **target}]).violations() == []


def test_a_package_that_may_be_a_bundlers_alias_is_not_passed_in_silence(layered):
    layered.write({ORDER: "import '@db/client';\nimport 'left-pad/index';"})
    assert layered.json("baseline")["unchecked"]["unresolved"] == 1
    (found,) = layered.json("imports", "--unresolved")["imports"]
    assert (found["package"], found["importAliases"]) == ("@db/client", {"@db": "src/db"})


def test_an_entry_for_the_commonjs_build_excuses_the_import_of_the_module(layered):
    exports = {"types": "./i.d.ts", "import": "./i.mjs", "require": "./i.js"}
    package = {"src/db/package.json": {"name": "db", "exports": exports}, "package.json": {"workspaces": ["src/db"]}}
    entry = {"rule": "layer", "from": ORDER, "to": "src/db/i.js", "typeOnly": False}
    layered.write(package | {f"src/db/{name}": "" for name in exports.values()})
    layered.write({ORDER: "import 'db';", BASELINE: {"version": 1, "violations": [entry]}})
    assert [(found["to"], found["baselined"]) for found in layered.json("baseline")["violations"]] == [
        ("src/db/i.mjs", True)
    ]
