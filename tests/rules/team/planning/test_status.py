import pytest
from plan_support import PLAN, SPEC, SPEC_TEXT, TEAM, planned, story, work_on
from support import Repo


def states(repo, *options, **more):
    return [one["state"] for one in repo.json("status", *options, **more)["stories"]]


def test_each_story_has_the_state_that_its_branch_and_its_dependencies_give(layered):
    planned(
        layered,
        story(1, status="done"),
        story(2, status="in progress"),
        story(3, "web"),
        story(4, status="review"),
        story(5, requirements="ORD-2", depends_on="ST-1, ST-4"),
        story(6, "lead", "none", depends_on="ST-1, ST-2"),
    )
    for branch in ("core/st-1", "core/st-2", "core/st-4"):
        work_on(layered, branch)
    layered.git("merge", "-q", "core/st-4")
    layered.git("worktree", "add", "-q", "-b", "web/st-3", "../a tree")
    status = layered.json("status")
    assert states(layered) == ["done", "review", "in progress", "done", "ready", "blocked"]
    assert (status["stories"][1]["ahead"], status["stories"][5]["waitingOn"]) == (1, ["ST-2"])
    assert status["stories"][2]["worktree"] == str(layered.root.parent / "a tree")
    assert [one["state"] for one in status["requirements"]] == ["in progress", "todo", "removed"]
    assert [tuple(one.values()) for one in status["drift"]] == [
        ("ST-2", "in progress", "review"),
        ("ST-3", "todo", "in progress"),
        ("ST-4", "review", "done"),
    ]
    assert status["problems"] == []
    text = layered.run("status").stdout
    assert text.startswith("6 stories: 2 done, 1 review, 1 in progress, 1 ready, 1 blocked\n")
    assert f'{PLAN}:13  ST-2 says "in progress", but its branch says "review".' in text


def test_a_clone_sees_remote_branches_and_the_base_can_be_named(layered):
    work_on(planned(layered, story(1)), "core/st-1")
    layered.git("clone", "-q", ".", "../clone")
    assert states(layered, cwd="../clone") == ["review"]
    assert states(layered, "--base", "core/st-1") == ["done"]
    assert "no commit called" in layered.run("status", "--base=--all", code=2).stderr


def test_a_merged_branch_is_told_from_one_without_work(layered):
    planned(layered, *map(story, range(1, 6)), story(6, depends_on="ST-1"))
    for number in (1, 2, 3):
        work_on(layered, f"core/st-{number}")
    work_on(layered, "core/st-4", commits=0)
    layered.git("merge", "-q", "core/st-1")
    for script in (["rebase", "main", "core/st-2"], ["switch", "core/st-3"], ["reset", "--hard", "main"]):
        layered.git(*script)
    for branch, merged in (("main", "core/st-2"), ("core/st-4", "main")):
        layered.git("switch", branch)
        layered.git("merge", "-q", merged)
    layered.git("-c", "core.logAllRefUpdates=false", "branch", "core/st-5")
    assert states(layered) == ["done", "done", "in progress", "in progress", "in progress", "ready"]


def test_a_story_in_a_worktree_has_its_agent_and_its_spec_check(layered):
    planned(layered, story(1, "web", "ORD-1, ORD-2"), story(2), story(3, "lead"))
    layered.git("worktree", "add", "-q", "-b", "web/st-1", "../tree")
    report = layered.root.parent / "tree/.claude/state/spec-check/web_st-1.md"
    stories = layered.json("status")["stories"]
    assert [(one["agent"], one["specCheck"]) for one in stories] == [
        ("web-engineer", {"path": str(report), "passes": False, "missing": ["ORD-1", "ORD-2"]}),
        ("core-engineer", None),
        (None, None),
    ]
    found = layered.write({report: "| Requirement |\n|-|\n| ORD-1 |\n| ORD-22 |"}).json("status")["stories"][0]
    assert found["specCheck"] == {"path": str(report), "passes": True, "missing": ["ORD-2"]}


def test_only_the_title_of_a_test_that_runs_names_a_requirement(layered):
    naming = {
        "src/a.test.ts": "describe('orders', () => it(\n  `it's ORD-1`, run));",
        "tests/b.js": 'test.each([[1]])("ORD-1 with %d", run);',
        "tests/test_c.py": "def test_it():  # ORD-1",
    }
    silent = {
        "src/d.spec.ts": "// it('ORD-2', run);\nit.todo('ORD-2');\nit('ORD-22', () => expect('ORD-2'));",
        "src/e.ts": "it('ORD-2', run);",
    }
    planned(layered, story(1, requirements="ORD-1, ORD-2")).write(naming | silent)
    assert [one["tests"] for one in layered.json("status")["requirements"]] == [list(naming), [], []]
    assert "2 requirements: 0 done, 1 that no test names" in layered.run("status").stdout


def test_each_gap_names_its_file_and_line(layered):
    stories = [story(1, "api", "ORD-9", "ST-7"), story(1), story(2, depends_on="ST-3"), story(3, depends_on="ST-2")]
    planned(layered, *stories).write({"docs/specs/sub/again.md": "### ORD-1 Again"})
    expected = {
        f"{PLAN}:3": '"api"',
        f"{PLAN}:4": "ORD-9",
        f"{PLAN}:5": "ST-7",
        f"{PLAN}:8": f"already at {PLAN}:1",
        f"{PLAN}:19": "circle",
        f"{PLAN}:26": "circle",
        "docs/specs/sub/again.md:1": f"already at {SPEC}:3",
        f"{SPEC}:5": "No story delivers ORD-2",
    }
    problems = dict(problem.split("  ", 1) for problem in layered.json("status")["problems"])
    assert list(problems) == list(expected)
    assert all(words in problems[place] for place, words in expected.items())


def test_a_plan_is_read_at_a_commit_and_with_windows_line_ends(layered):
    before = planned(layered, story(1), story(2, depends_on="ST-1")).json("status")
    layered.write({name: layered.read(name).replace("\n", "\r\n").encode("utf-8-sig") for name in (PLAN, SPEC)})
    assert layered.json("status") == before
    assert layered.write({PLAN: story(1, status="done")}).json("status", "--at", "HEAD") == before


@pytest.mark.parametrize("git", [True, False])
def test_a_folder_of_plans_works_without_lead_commits_or_git(tmp_path, git):
    Repo(tmp_path / "top", git=git)
    project = Repo(tmp_path / "top/web", git=False).configure(docs={"plan": "./plans/", "specs": "spec.md"})
    project.write({"plans/1.md": story(1, status="done"), "plans/2.md": story(2, depends_on="ST-1")})
    assert states(project.write({"spec.md": SPEC_TEXT})) == ["done", "ready"]


def test_a_long_chain_of_stories_is_no_trouble(layered):
    planned(layered, story(0), *(story(number, depends_on=f"ST-{number - 1}") for number in range(1, 3000)))
    assert states(layered) == ["ready", *["blocked"] * 2999]


def test_without_a_plan_it_says_what_to_add(layered):
    assert '"docs"' in layered.run("status", code=2).stderr
    assert f"no plan at {PLAN}" in layered.configure(**TEAM).run("status", code=2).stderr
