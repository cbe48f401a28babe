import shutil

from install_support import only_on_path
from plan_support import PLAN, SPEC, TEAM, planned, story
from support import Repo

ORDER = "src/domain/order.ts"


def delivered(repo, *arguments, **options):
    return [(one["id"], one["stories"]) for one in repo.json("trace", *arguments, **options)["requirements"]]


def test_one_file_has_the_shape_that_other_tools_read(layered):
    planned(layered, story(1, requirements="ORD-1, ORD-3")).write({ORDER: "import '../db/client';\n"}).commit("ST-1: x")
    trace = layered.json("trace", "order.ts", cwd="src/domain")
    assert (trace["path"], trace["owner"], trace["reviewer"]) == (ORDER, "core lane / core-engineer", None)
    assert trace["lane"] == {"name": "core", "agent": "core-engineer"}
    assert trace["layer"] == {
        "name": "domain",
        "mayImport": [],
        "denyPackages": [],
        "why": "Stays testable without I/O.",
    }
    assert trace["requirements"] == [{"id": "ORD-1", "title": "Place an order", "spec": SPEC, "stories": ["ST-1"]}]
    assert [one["to"] for one in trace["imports"] + trace["violations"]] == ["src/db/client.ts"] * 2
    assert [one["from"] for one in trace["importedBy"]] == ["src/db/client.ts", "src/ui/page.ts"]
    text = layered.run("trace", ORDER).stdout
    for words in ("core lane", "may import no other layer", f"ORD-1 Place an order ({SPEC}:3; ST-1)", "page.ts:1"):
        assert words in text
    layered.run("baseline", "--write")
    assert layered.json("trace", ORDER)["violations"][0]["baselined"]


def test_several_files_or_a_folder_give_a_list_also_without_lead(layered):
    layered.write({"src/ui/style.css": "", "src/ui/page.ts": "import './style.css';\n"})
    assert [one["path"] for one in layered.json("trace", "src/db")] == ["src/db/client.ts"]
    order, style = layered.json("trace", ORDER, "src/ui/style.css")
    assert (order["owner"], order["lane"], order["requirements"]) == (None, None, [])
    assert [one["from"] for one in style["importedBy"]] == ["src/ui/page.ts"]


def test_a_file_that_does_not_exist_yet_has_its_rules_and_its_waiting_importers(layered):
    planned(layered, story(2, "web", "ORD-2")).git("switch", "-q", "-c", "web/st-2")
    trace = layered.write({"src/ui/page.ts": "import './cart';\n"}).json("trace", "src/ui/cart/index.tsx")
    assert (trace["lane"]["name"], trace["layer"]["name"], trace["imports"]) == ("web", "ui", [])
    assert [one["from"] for one in trace["importedBy"]] == ["src/ui/page.ts"]
    assert trace["requirements"][0]["stories"] == ["ST-2"]
    assert layered.json("imports", "src/ui/page.ts")["imports"][0]["unresolved"]
    assert f'Did you mean "{ORDER}"?' in layered.run("trace", "src/domain/ordr.ts").stderr
    assert "outside the project" in layered.run("trace", "../other.ts", code=2).stderr


def test_each_file_gets_the_stories_of_its_own_commits(repo):
    project = Repo(repo.root / "web", git=False)
    project.write({"src/ui/[id] é.ts": "", "src/ui/i é.ts": ""}).commit("Start\n\nFor ST-10, not TEST-3.")
    planned(project, story(2), story(3), story(10, requirements="ORD-1, ORD-2"))
    project.write({"src/ui/[id] é.ts": "1"}).commit("ST-2 and ST-99")
    assert delivered(project, "src/ui/[id] é.ts") == [("ORD-1", ["ST-2", "ST-10"]), ("ORD-2", ["ST-10"])]
    assert delivered(project, "src/ui/[id] é.ts", "--at", "HEAD~") == delivered(project, "src/ui/i é.ts")
    assert [one["requirements"][0]["stories"] for one in project.json("trace", "src")] == [["ST-2", "ST-10"], ["ST-10"]]


def test_history_is_read_only_if_there_is_a_plan(layered, tmp_path):
    env = only_on_path(tmp_path / "bin")
    (tmp_path / "bin/git").unlink()
    (tmp_path / "bin/git").write_text(f'#!/bin/sh\necho "$*" >> {tmp_path}/calls\nexec {shutil.which("git")} "$@"\n')
    (tmp_path / "bin/git").chmod(0o755)
    layered.run("trace", ORDER, env=env)
    assert "log" not in (tmp_path / "calls").read_text().split()
    planned(layered, story(1)).run("trace", ORDER, env=env)
    assert "log" in (tmp_path / "calls").read_text().split()


def test_a_malformed_plan_is_told_and_stops_nothing(tmp_path):
    folder = Repo(tmp_path / "plain", git=False).configure(**TEAM).write({PLAN: story(1, status="soon"), ORDER: ""})
    assert f"{PLAN}:6  ST-1 has the status" in folder.run("trace", ORDER).stderr
