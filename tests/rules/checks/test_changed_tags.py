"""Tags are rules, wherever they are written: a change of one lets nothing in."""

import pytest
from gate_support import failures, verdict
from hook_support import Agent
from rule_support import importing
from support import BASELINE

RULES = [{"name": "ui", "from": "tag:ui", "to": "tag:*", "allow": ["tag:ui", "tag:util"]}]
PLACES = {
    "project.json": lambda tags: {"tags": tags},
    "package.json": lambda tags: {"nx": {"tags": tags}},
    "turbo.json": lambda tags: {"tags": tags},
}
BAD = importing("../../db/src/client")


def project(repo, name="project.json", **config):
    for folder, tag in (("web", "ui"), ("admin", "ui"), ("db", "data"), ("cache", "data")):
        files = {
            f"libs/{folder}/{name}": PLACES[name]([tag]),
            f"libs/{folder}/src/client.ts": f"export const {folder} = 1;",
        }
        repo.write(files)
    return repo.configure(forbid=RULES, **config).commit()


def loosened(repo):
    return [found.entry.source for found in verdict(repo).loosened]


@pytest.mark.parametrize("name", PLACES)
@pytest.mark.parametrize(("folder", "tags"), [("web", []), ("web", None), ("db", ["data", "util"])])
def test_a_changed_tag_lets_no_import_in(repo, name, folder, tags):
    project(repo, name).write({f"libs/{folder}/{name}": None if tags is None else PLACES[name](tags)})
    assert verdict(repo).passes and f"The tags of libs/{folder} change from" in verdict(repo).widened[0]
    assert loosened(repo.write({"libs/web/src/new.ts": BAD})) == ["libs/web/src/new.ts"]


@pytest.mark.parametrize("layers", [[], [{"name": "all", "paths": ["libs"], "mayImport": []}]])
def test_nor_does_one_in_a_project_that_has_moved(repo, layers):
    project(repo, layers=layers).move("libs/web", "libs/site").write({"libs/site/project.json": {"name": "site"}})
    assert loosened(repo.write({"libs/site/src/new.ts": BAD})) == ["libs/site/src/new.ts"]


@pytest.mark.parametrize("moved", ["web", "db"])
def test_nor_does_a_project_that_moves_and_loses_its_manifest(repo, moved):
    project(repo).move(f"libs/{moved}", "libs/site").write({"libs/site/project.json": None})
    importer, target = ("site", "db") if moved == "web" else ("web", "site")
    path = f"libs/{importer}/src/new.ts"
    assert loosened(repo.write({path: importing(f"../../{target}/src/client")})) == [path]


@pytest.mark.parametrize("manifest", ["libs/web/package.json", "libs/web/src/package.json"])
def test_nor_does_another_package_name(repo, manifest):
    repo.write({f"libs/{name}/package.json": {"name": f"@ui/{name}"} for name in ("web", "admin")})
    project(repo).configure(forbid=[{"name": "ui", "from": "package:@ui/*", "to": "libs/db"}]).commit()
    assert not verdict(repo.write({manifest: {"name": "@ui/site"}})).widened
    assert "changes from @ui/web to site" in verdict(repo.write({manifest: {"name": "site"}})).widened[0]
    assert loosened(repo.write({"libs/web/src/new.ts": BAD})) == ["libs/web/src/new.ts"]


def test_nor_does_a_project_inside_the_project(repo):
    project(repo).write({"libs/web/inner/project.json": {}, "libs/web/inner/new.ts": BAD})
    assert loosened(repo) == ["libs/web/inner/new.ts"]


def test_nor_does_a_tag_of_the_config_in_a_renamed_folder_of_one_layer(repo):
    layers = [{"name": "all", "paths": ["libs"], "mayImport": []}]
    repo.write({"libs/old/src/a.ts": "export const old = 1;"})
    project(repo, layers=layers, tags={"ui": "libs/old"}).move("libs/old", "libs/new")
    repo.configure(forbid=RULES, layers=layers).write({"libs/new/src/b.ts": BAD})
    assert loosened(repo) == ["libs/new/src/b.ts"]


def test_a_new_project_has_its_own_tags_and_a_moved_file_those_of_its_new_place(repo):
    project(repo).write({"libs/web/src/query.ts": "export const query = 1, other = 2;\n"}).commit()
    repo.write({"libs/dates/project.json": {"tags": ["util"]}, "libs/dates/a.ts": "", "libs/web/src/query.ts": None})
    repo.write({"libs/cache/src/query.ts": BAD + "export const query = 1, other = 2;\n"})
    repo.write({"libs/web/a.ts": importing("../dates/a"), "libs/admin/project.json": {"tags": ["ui", "more"]}})
    assert verdict(repo).passes


def test_a_tag_that_cannot_be_read_or_is_gone_fails_the_gate_and_keeps_the_entries(repo):
    project(repo).write({"libs/web/src/old.ts": BAD}).run("baseline", "--write")
    recorded = repo.commit().read(BASELINE)
    repo.write({"libs/web/project.json": "{"}).run("baseline", "--write")
    assert failures(repo) == [("settings", "libs/web/project.json")] and repo.read(BASELINE) == recorded
    repo.write({"libs/web/project.json": {}, "libs/admin/project.json": {}}).run("baseline", "--write")
    assert "tag:ui, which no longer matches" in verdict(repo).failures[0].message and repo.read(BASELINE) == recorded


def test_what_a_new_tag_forbids_can_be_adopted(repo):
    project(repo).write({"libs/app/project.json": {}, "libs/app/src/a.ts": BAD}).run("baseline", "--write")
    repo.commit().write({"libs/app/project.json": {"tags": ["ui"]}}).run(
        "baseline", "--write", "--adopt", "--base", "main"
    )
    assert verdict(repo).passes and verdict(repo).report.violations


def test_an_agent_has_to_ask_before_it_changes_a_tag(repo):
    agent = Agent(project(repo))
    assert agent.edit("libs/web/project.json", '"ui"', '"data"').decision == "ask"
    assert agent.edit("libs/web/project.json", '"tags"', '"name": "web", "tags"').is_silent
    assert agent.write("libs/new/project.json", '{"tags": ["ui"]}').is_silent


@pytest.mark.parametrize("by", ["project", "package"])
def test_deleted_manifests_let_no_cycle_in(repo, by):
    manifests = {f"libs/{name}/{by}.json": {"name": name} for name in "ab"}
    repo.write(manifests | {"package.json": {"name": "root"}, "libs/a/x.ts": importing("../b/x"), "libs/b/x.ts": ""})
    repo.configure(cycles={"by": by}).commit().write(dict.fromkeys(manifests))
    assert verdict(repo).passes and f"libs/b is no longer a {by}." in verdict(repo).widened
    assert "libs/b/x.ts" in loosened(repo.write({"libs/b/x.ts": importing("../a/x")}))


@pytest.mark.parametrize("by", ["project", "package"])
def test_a_moved_or_new_project_changes_no_rule_of_cycles(repo, by):
    repo.write({f"libs/{name}/{by}.json": {"name": name} for name in "ab"})
    repo.write({"libs/a/x.ts": importing("../b/x"), "libs/b/x.ts": "export const b = 1;"})
    repo.configure(cycles={"by": by}).commit().move("libs/b", "libs/c").write({f"libs/d/{by}.json": {"name": "d"}})
    assert verdict(repo).passes and verdict(repo).widened == []
