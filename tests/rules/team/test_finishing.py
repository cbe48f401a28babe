import pytest
from hook_support import HOSTS, Agent
from support import Repo
from team_support import TEAM, approve, subagent, team_project

NAMES = ["a b.ts", "it's.ts", 'say "x".ts', "$(touch hit)`touch hit`$HOME.ts", "-rf.ts", "a;*.ts", "{file}é.ts"]
WORKSPACE = {
    "package.json": {"workspaces": ["apps/*"]},
    **{f"apps/{name}/package.json": {"name": name, "main": "index.ts"} for name in ("web", "api", "admin")},
    "apps/web/index.ts": "export const web = 1;\n",
    "apps/api/index.ts": "import 'web';\n",
    "apps/admin/index.ts": "export {};\n",
}


def check(run, **fields):
    return {"name": "types", "files": ["apps/**/*.ts"], "run": run, **fields}


@pytest.mark.parametrize("name", NAMES)
def test_post_edit_gets_the_file_as_one_literal_word(repo, name):
    forms = ["cat {file}", "cat '{file}'", 'cat "{file}"', "cat './{file}'", 'echo "$(cat {file})"', "cat < {file}"]
    forms += ["sh -c 'cat {file}'", "env A=1 sh -c \"cat '{file}'\"", 'F={file}; cat "$F"']
    team_project(repo, postEdit=[{"files": ["**/*.ts"], "run": f"{form} >> seen.log"} for form in forms])
    repo.write({name: "content\n"})
    payload = {"file_path": str(repo.root / name), "content": "content\n"}
    reply = Agent(repo).send("after", "Write", payload)
    assert reply.is_silent and not (repo.root / "hit").exists()
    assert repo.read("seen.log") == "content\n" * len(forms)


def test_post_edit_reports_a_failure_and_skips_a_missing_tool(repo):
    entries = [
        {"files": ["apps/**"], "exclude": ["**/*.json"], "run": "echo unused variable in {file}; false"},
        {"files": ["**"], "run": "no-such-linter {file}"},
    ]
    web = subagent(team_project(repo, postEdit=entries))
    assert "\nunused variable in apps/web/page.ts" in web.write("apps/web/page.ts", "x\n", "after").refusal
    assert web.write("apps/web/tokens.json", "{}\n", "after").is_silent


def test_the_audit_tells_once_after_a_command_and_blocks_finishing_three_times(repo):
    web = subagent(team_project(repo))
    repo.write({"apps/api/route.ts": None, "apps/web/page.ts": "x\n", "dist/out.js": "x\n"})
    refusal = web.shell("node generate.js", "after").refusal
    assert (
        "apps/api/route.ts is owned by the api lane" in refusal and "page.ts" not in refusal and "dist" not in refusal
    )
    assert web.shell("ls", "after").is_silent
    assert all("apps/api/route.ts" in web.send("stop").refusal for _ in range(3))
    reply = web.send("stop")
    assert not reply.refusal and "no longer blocks" in reply.notice


def test_an_agent_does_not_answer_for_the_person_or_for_other_agents(repo):
    lead, web = Agent(team_project(repo).write({"apps/api/route.ts": "by the person\n"})), subagent(repo)
    assert "Lane web (web-engineer) writes apps/web/**" in lead.send("start").context
    approve(repo, "design")
    repo.write({"apps/web/tokens.json": "[]\n"})
    web.write("apps/web/tokens.json", "[]\n", "after")
    approve(repo, "design", minutes_ago=90)
    assert web.shell("ls", "after").is_silent
    repo.git("stash")
    repo.git("stash", "pop")
    assert lead.send("stop").is_silent
    repo.write({"apps/api/route.ts": "by a script of the lead\n"})
    lead.send("start")
    assert "apps/api/route.ts" in lead.send("stop").refusal


def test_outside_git_the_person_hears_what_is_not_enforced(tmp_path):
    assert "git init" in Agent(Repo(tmp_path, git=False).configure(**TEAM)).send("start").notice


def test_a_lane_commits_before_it_finishes(repo):
    team_project(repo).write({"apps/web/page.ts": "x\n"})
    assert subagent(repo, "Explore").send("stop").is_silent
    assert "Not committed: apps/web/page.ts" in subagent(repo).send("stop").refusal
    assert subagent(repo.commit()).send("stop").is_silent


def test_a_lane_answers_for_a_worktree_that_it_works_in_from_afar(repo):
    team_project(repo).git("worktree", "add", "-q", "-b", "web/st-1", "../tree")
    web = subagent(repo.write({"../tree/apps/web/page.ts": "x\n", "../tree/docs/plan.md": "x\n"}))
    assert "docs/plan.md is owned" in web.shell("cd ../tree && make", "after").refusal
    repo.git("-C", "../tree", "restore", "docs")
    assert "Not committed: apps/web/page.ts" in web.send("stop").refusal
    assert (
        Agent(repo)
        .send("stop", cwd=str(repo.root.parent / "tree"), env={"CLAUDE_PROJECT_DIR": str(repo.root)})
        .is_silent
    )


@pytest.mark.parametrize("host", HOSTS)
def test_a_failing_check_blocks_finishing(repo, host):
    checks = [check(["true", "echo broken link; exit 3", "touch never.log"], files=["docs/**"], exclude=["**/*.png"])]
    lead = Agent(team_project(repo, checks=checks).write({"docs/a.png": "x"}), host)
    assert lead.send("stop").is_silent
    repo.write({"docs/plan.md": "x\n"})
    assert "failed with exit code 3.\nbroken link" in lead.send("stop").refusal
    assert not (repo.root / "never.log").exists()


def test_committing_is_no_way_round_a_check_and_proven_commits_are_not_checked_again(repo):
    web = subagent(team_project(repo, "web/st-1", checks=[check(["echo >> runs.log", "grep good apps/web/page.ts"])]))
    repo.write({"apps/web/page.ts": "bad\n"}).commit()
    assert "The check types" in web.send("stop").refusal
    repo.write({"apps/web/page.ts": "good\n"}).commit()
    assert web.send("stop").is_silent and web.send("stop").is_silent
    assert repo.read("runs.log") == "\n\n"


@pytest.mark.parametrize(("affected", "folders"), [(False, ["web"]), (True, ["api", "web"])])
def test_each_runs_in_the_changed_folders_and_affected_in_their_dependents(repo, affected, folders):
    team_project(repo, files=WORKSPACE, checks=[check(["touch ran.log"], each="apps/*", affected=affected)])
    repo.write({"apps/web/index.ts": "export const web = 2;\n"}).commit()
    assert subagent(repo).send("stop").is_silent
    assert sorted(path.parent.name for path in repo.root.rglob("ran.log")) == folders


def test_only_the_owners_of_a_check_change_its_files(repo):
    team_project(repo, checks=[check(["true"], files=["apps/*/schema.sql"], owners=["api"])])
    assert subagent(repo, "api-engineer").write("apps/api/schema.sql", "x\n").is_silent
    assert "owners are the lead, api" in subagent(repo).write("apps/web/schema.sql", "x\n").refusal
    assert "owners are the lead, api" in subagent(repo.write({"apps/web/schema.sql": "x\n"})).send("stop").refusal


def test_a_missing_tool_is_skipped_aloud_unless_it_must_fail(repo):
    team_project(repo, checks=[check(["no-such-tsc"], files=["docs/**"])]).write({"docs/a.md": "x\n"})
    reply = Agent(repo).send("stop")
    assert not reply.refusal and "The check types was skipped" in reply.notice
    team_project(repo, checks=[check(["no-such-tsc"], files=["docs/**"], ifMissing="fail")]).write({"docs/b.md": "x\n"})
    assert "not installed" in Agent(repo).send("stop").refusal


def test_a_check_has_its_own_time_limit(repo):
    team_project(repo, checks=[check(["sleep 60 & sleep 60"], files=["docs/**"], timeoutSeconds=4)])
    reply = Agent(repo.write({"docs/a.md": "x\n"})).send("stop", env={"CODE_KIT_HOOK_SECONDS": "3"})
    assert "did not finish within 4 s" in reply.refusal
