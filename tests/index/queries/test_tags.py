import pytest
from rule_support import importing, pairs

from code_kit.index.queries import tags

PROJECTS = {
    "package.json": {"workspaces": ["packages/*"], "nx": {"tags": ["root"]}},
    "libs/a/project.json": {"tags": ["scope:a"]},
    "libs/a/package.json": {"nx": {"tags": ["type:ui"]}},
    "libs/a/entry/package.json": {"name": "not-a-project"},
    "libs/a/inner/project.json": {},
    "packages/b/package.json": {"name": "b"},
    "packages/b/turbo.json": '{"tags": ["scope:b/c"], /* A comment. */}',
}
FILES = ["x.ts", "libs/a/x.ts", "libs/a/entry/x.ts", "libs/a/inner/x.ts", "packages/b/src/x.ts"]


@pytest.mark.parametrize("few", [0, 300])
@pytest.mark.parametrize(
    ("selector", "expected"),
    [("root", [0]), ("type:ui", [1, 2]), ("scope:*", [1, 2, 4]), ("scope:b/c", [4]), ("either", [2, 3, 4])],
)
def test_a_file_has_the_tags_of_its_project(selector, expected, few, monkeypatch):
    monkeypatch.setattr(tags, "_FEW_FOLDERS", few)
    files = PROJECTS | dict.fromkeys(FILES, importing("pg"))
    defined = {"deep": "libs/a/*/*", "either": ["tag:deep", "tag:scope:b*"]}
    found = pairs(files, tags=defined, forbid=[{"name": "r", "from": f"tag:{selector}"}])
    assert found == {(FILES[position], "pg") for position in expected}


@pytest.mark.parametrize("few", [0, 300])
@pytest.mark.parametrize("manifest", ["package.json", "deno.json", "deno.jsonc"])
@pytest.mark.parametrize("selector", ["package:@x/a", "package:<any>"])
def test_a_file_is_in_the_package_of_its_manifest(selector, manifest, few, monkeypatch):
    monkeypatch.setattr(tags, "_FEW_FOLDERS", few)
    files = {f"a/{manifest}": {"name": "@x/a"}, "a/in/x.ts": importing("pg"), "b/x.ts": importing("pg")}
    assert pairs(files, forbid=[{"name": "r", "from": selector}]) == {("a/in/x.ts", "pg")}


def test_a_tag_selects_in_commands(layered):
    layered.write({"src/ui/project.json": {"tags": ["type:ui"]}}).configure(tags={"data": "**/db"})
    found = layered.json("imports", "tag:type:*", "tag:data")["imports"]
    assert {one["from"] for one in found} == {"src/ui/page.ts", "src/db/client.ts"}
    assert layered.json("why", "tag:data", "src/domain")["chains"]
    assert 'No file has the tag "date". Did you mean "data"?' in layered.run("imports", "tag:date", code=2).stderr


def test_tags_that_cannot_be_read_are_reported(layered):
    layered.write({"src/ui/project.json": '{"tags": ['}).configure(forbid=[{"name": "r", "from": "tag:ui"}])
    assert [note["path"] for note in layered.json("baseline")["unchecked"]["problems"]] == ["src/ui/project.json"]
