"""`who`, `unowned` and `adapters`."""

from plan_support import TEAM
from support import CONFIG


def test_who_names_the_writers_the_layer_and_the_protection(layered):
    paths = ["src/ui", "src/ui/vendor/a.ts", "docs/new.md", "package-lock.json", CONFIG]
    assert layered.configure(**TEAM).run("who", *paths).stdout.splitlines() == [
        "src/ui/page.ts: web lane / web-engineer · layer ui",
        "src/ui/vendor/a.ts: nobody · layer ui",
        "docs/new.md: lead",
        "package-lock.json: every writer",
        f"{CONFIG}: lead · protected (kit)",
    ]
    (shared,) = layered.json("who", "../package-lock.json", cwd="src")["paths"]
    assert (shared["owner"], shared["reviewer"], shared["shared"]) == (None, "lead", True)


def test_without_lead_who_names_layers_and_nothing_is_unowned(layered):
    assert layered.run("who", "src/db", "a.ts").stdout == "src/db/client.ts: layer db\na.ts: no layer\n"
    assert 'no "lead"' in layered.run("unowned", code=2).stderr
    assert "code-kit init" in layered.write({CONFIG: None}).run("who", "a.ts", code=2).stderr


def test_unowned_lists_what_no_agent_may_write(layered):
    files = {"src/ui/vendor/a.ts": "", "package-lock.json": "", "dist/a.js": "", ".gitignore": "dist"}
    layered.configure(**TEAM).write(files)
    assert layered.run("unowned").stdout == ".gitignore\nsrc/ui/vendor/a.ts\nNo agent may write 2 of 7 files.\n"
    assert layered.json("unowned", "--at", "HEAD") == {"unowned": [], "files": 4}
    layered.write({"draft.json": {"version": 1, **TEAM, "lead": {"paths": ["*"]}}})
    assert layered.json("unowned", "--config", "draft.json")["unowned"] == ["src/ui/vendor/a.ts"]


def test_an_adapter_adds_its_rules_while_it_is_detected_and_not_switched_off(repo):
    def state():
        return repo.json("adapters")["adapters"][0]["state"]

    assert state() == "not detected"
    repo.write({".ctx/graph.ctx": ""})
    assert state() == "unenforced"
    assert "Protected: .ctx/graph.ctx (approval ctx)" in repo.configure(**TEAM).run("adapters").stdout
    assert repo.run("who", ".ctx").stdout == ".ctx/graph.ctx: lead · protected (ctx)\n"
    repo.configure(**TEAM, adapters={"context-graph": False})
    assert state() == "off"
    assert repo.json("unowned")["unowned"] == [".ctx/graph.ctx"]


def test_an_adapter_is_detected_in_the_commit_that_is_asked_about(repo):
    repo.configure(**TEAM).commit().write({".ctx/graph.ctx": ""}).commit()
    states = [repo.json("adapters", "--at", ref)["adapters"][0]["state"] for ref in ("HEAD~", "HEAD")]
    assert states == ["not detected", "active"]
