from plan_support import PLAN, TEAM, planned, story, work_on
from support import CONFIG, LAYERS, Repo


def steps(repo):
    found = repo.json("next")
    return [(one["step"], one["args"]) if one["args"] else one["step"] for one in [found, *found["then"]]]


def test_from_an_empty_folder_to_rules_in_force(tmp_path):
    folder = Repo(tmp_path / "new", git=False)
    assert steps(folder) == ["spec-design"]
    text = folder.run("next").stdout
    assert "git init" in text
    assert "spec-design" not in text
    assert '"scoped"' in folder.write({"docs/brief.md": "# Brief\n**Status:** scoped\n"}).json("next")["why"]
    assert steps(folder.write({"src/a.ts": ""})) == ["spec-design"]
    assert folder.write({"docs/brief.md": ""}).json("next")["advice"].endswith("code-kit init")
    assert folder.write({".claude/code-kit.draft.json": {}}).json("next")["advice"].endswith("init --accept")
    assert steps(folder.write({CONFIG: "{"})) == ["check"]
    assert steps(folder.configure(layers=LAYERS)) == ["install", "done"]
    folder.run("install", "--host", "codex")
    assert steps(folder) == ["done"]
    assert steps(folder.configure(lead={"paths": []})) == ["spec-design"]
    assert "has no stories" in folder.configure(**TEAM).write({"docs/brief.md": None}).json("next")["why"]


def test_review_comes_first_and_then_what_can_start(layered):
    planned(layered, story(1), story(2, "web"), story(3, "lead"), story(4), story(5, "core", "ORD-2", "ST-1"))
    work_on(layered, "core/st-1")
    work_on(layered, "core/st-4", commits=0)
    assert steps(layered) == [("review", "ST-1"), ("dispatch", "ST-2"), ("lead", "ST-3"), ("wait", "ST-4")]
    text = layered.run("next").stdout
    assert "Next: Review core/st-1" in text
    assert "Then: Start ST-2 on the branch web/st-2 with the agent web-engineer." in text
    assert "up to date for ST-1, ST-4" in text


def test_a_story_with_a_problem_is_not_started(layered):
    planned(layered, story(1, status="finished"), story(2, requirements="ORD-2", depends_on="ST-1"))
    assert steps(layered) == [("spec-design", "ST-1 ST-2")]
    assert f"Note: {PLAN}:6  ST-1 has the status" in layered.run("next").stdout
    assert steps(layered.write({PLAN: story(1, status="done")})) == ["done"]


def test_a_ready_brief_leads_on_to_the_rules(repo):
    assert steps(repo.write({"docs/brief.md": "# Brief\n\n**Status:** Ready\n"})) == ["init"]
    assert steps(repo.configure(lead={"paths": []})) == ["install", "init"]


def test_an_open_question_holds_back_the_stories_that_it_names(layered):
    stories = [story(1), story(2, requirements="ORD-2"), story(3), story(4, requirements="ORD-2", status="done")]
    brief = """## Goals
- [ ] ST-3 is no question here.
## Open questions
- [ ] Who may
  cancel? Blocks ORD-2.
- [x] Which currency?
  Blocks ST-3.
* [ ] Which logo? (ST-1, ST-33)
"""
    planned(layered, *stories).write({"docs/brief.md": brief})
    assert steps(layered) == [("dispatch", "ST-3")]
    assert [one["problems"] for one in layered.json("status")["stories"]] == [
        ["docs/brief.md:8  ST-1 waits for an answer: Which logo? (ST-1, ST-33)"],
        ["docs/brief.md:4  ST-2 waits for an answer: Who may cancel? Blocks ORD-2."],
        [],
        [],
    ]


def test_it_names_the_lines_that_gitignore_lacks(layered):
    planned(layered, story(1, requirements="ORD-1, ORD-2")).write({".gitignore": "state\n/.claude/approvals/*\n"})
    (note,) = (note for note in layered.json("next")["attention"] if ".gitignore" in note)
    assert note.endswith(": .claude/worktrees/ .lane")
