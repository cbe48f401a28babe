import os
import re
import shutil

import pytest
from hook_support import Agent
from team_support import LOG, approve, commit_as, committed_log, follow, subagent, team_project


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("git commit -qam x", ["contracts/api.yaml"]),
        ("git add . && git commit -qm x", ["contracts/api.yaml", "contracts/new é.yaml"]),
        ("cd contracts && git add 'new é.yaml' && git commit -qm x", ["contracts/new é.yaml"]),
        ("git -C contracts add *.yaml; git commit -qm x", ["contracts/api.yaml", "contracts/new é.yaml"]),
        ('cd "$(git rev-parse --show-toplevel)" && git commit -qam x', ["contracts/api.yaml"]),
        ("git rm -qf contracts/api.yaml && git commit -qm x", ["contracts/api.yaml"]),
        ("git mv docs/plan.md contracts && git commit -qm x", ["contracts/plan.md"]),
        ("echo x > contracts/b.yaml && git add contracts/b.yaml && git commit -qm x", ["contracts/b.yaml"]),
    ],
)
def test_the_protected_files_of_a_commit_are_logged_in_that_commit(repo, script, files):
    team_project(repo).write({"contracts/api.yaml": "x\n", "contracts/new é.yaml": "x\n"})
    commit_as(Agent(repo), script)
    assert [(record["file"], record["approval"]) for record in committed_log(repo)] == [(f, "lead") for f in files]
    repo.run("verify", "--at", "HEAD")


def test_judging_a_commit_stages_nothing_but_the_log_and_logs_once(repo):
    lead = Agent(team_project(repo).write({"contracts/api.yaml": "x\n", "docs/new.md": "x\n"}))
    assert lead.shell("git add docs && git commit -m x").is_silent
    assert not repo.git("diff", "--cached", "--name-only")
    assert "without naming them" in lead.shell("git commit -m x contracts").refusal
    assert lead.shell("git commit -am x").is_silent
    assert repo.git("diff", "--cached", "--name-only") == LOG
    assert lead.shell("git commit -am x", "after").is_silent
    commit_as(lead)
    assert len(committed_log(repo)) == 1


def test_a_lane_commits_a_protected_file_with_the_reason_of_its_approval(repo):
    web = subagent(team_project(repo, "web/st-1").write({"apps/web/tokens.json": "[]\n"}))
    follow(web.shell("git commit -am x").refusal)
    commit_as(web)
    (record,) = committed_log(repo)
    assert all(re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z", record.pop(key)) for key in ("at", "grantedAt"))
    assert record == {
        "approval": "design",
        "reason": "the reason",
        "file": "apps/web/tokens.json",
        "branch": "web/st-1",
        "actor": "web-engineer (web lane)",
        "session": "one",
    }
    repo.run("verify")


def test_an_approved_package_covers_the_manifests_that_no_other_lane_owns(repo):
    web = subagent(team_project(repo, "web/st-1").write({"package.json": "{}", "pnpm-lock.yaml": "a: 1\n"}))
    assert "package.json is owned by the lead" in web.shell("git commit -am x").refusal
    approve(repo, "web/dep-dayjs", "Dates\n")
    assert web.shell("pnpm add dayjs", "after").is_silent
    assert "owned by the api lane" in web.write("apps/api/package.json", "{}").refusal
    commit_as(web)
    logged = [(r["file"], r["approval"], r["packages"], r["reason"]) for r in committed_log(repo)]
    assert logged == [(path, "dependency", ["dep-dayjs"], "Dates") for path in ("package.json", "pnpm-lock.yaml")]
    repo.run("verify")


def test_what_may_never_be_committed(repo):
    lead = Agent(team_project(repo, files={LOG: '{"file": "a"}\n'}))
    assert "read-only" in subagent(repo, "Explore").shell("git commit -m x").refusal
    repo.write({".env": "A=1\n", ".lane": "web\n"})
    assert "secrets" in lead.shell("git add -f .env && git commit -m x").refusal
    assert ".gitignore" in lead.shell("git add -f .lane && git commit -m x").refusal
    repo.write({".lane": None, LOG: '{"file": "b"}\n'})
    assert "line 1 was changed" in lead.shell("git commit -am x").refusal


def test_a_merge_brings_in_other_peoples_changes_freely(repo):
    team_project(repo).write({"contracts/api.yaml": "x\n"})
    commit_as(Agent(repo))
    repo.git("checkout", "-qb", "web/st-1", "main")
    repo.write({"apps/web/page.ts": "x\n"}).commit().git("merge", "--no-commit", "work")
    assert subagent(repo).shell("git merge work", "after").is_silent
    commit_as(subagent(repo), "git commit -qm Merge")
    assert len(committed_log(repo)) == 1


def test_gitleaks_sees_what_the_command_is_about_to_stage(repo, tmp_path):
    stand_in = tmp_path / "bin" / "gitleaks"
    stand_in.parent.mkdir()
    stand_in.write_text("#!/bin/sh\n! git diff --staged | grep LEAK\n")
    stand_in.chmod(0o755)
    env = {"PATH": f"{stand_in.parent}{os.pathsep}{os.environ['PATH']}"}
    lead = Agent(team_project(repo).write({"contracts/new.yaml": "LEAK\n"}))
    assert lead.shell("git commit -am x", env=env).is_silent
    assert "+LEAK" in lead.shell("git add -A && git commit -m x", env=env).refusal
    assert not (repo.root / LOG).exists()


def test_a_lane_changes_the_mode_of_its_own_files_alone(repo):
    web = subagent(team_project(repo, "web/st-1"))
    for script in ("chmod +x {} && git add -A", "git add --chmod=+x {}", "git update-index --chmod +x {}"):
        assert "owned by the api lane" in web.shell(script.format("apps/api/route.ts") + " && git commit").refusal
    commit_as(web, "chmod 755 apps/web/page.ts && git add -A && git commit -qm x")
    Agent(repo.write({"apps/api/route.ts": "someone else's change\n"})).send("start")
    (repo.root / "apps/api/route.ts").chmod(0o755)
    assert "owned by the api lane" in web.shell("sh fix-modes.sh", "after").refusal


@pytest.mark.parametrize("old", [None, '{"file": "a"}\n'])
@pytest.mark.parametrize("then", ["after", "stop", "another commit"])
def test_a_commit_that_never_ran_leaves_no_entry(repo, then, old):
    lead = Agent(team_project(repo, files=old and {LOG: old}).write({"contracts/api.yaml": "x\n", "docs/a.md": ""}))
    script = "false && git commit -am x"
    assert lead.shell(script).is_silent and "contracts/api.yaml" in repo.read(LOG)
    if then == "another commit":
        commit_as(Agent(repo, session="two"), "git add docs && git commit -qm x")
        assert repo.git("show", "--format=", "--name-only") == "docs/a.md"
    else:
        assert (lead.send("stop") if then == "stop" else lead.shell(script, "after")).is_silent
    assert not repo.git("status", "--porcelain", "--", LOG)


def test_an_entry_stays_while_its_commit_may_yet_run(repo):
    own = '{"file": "by hand"}\n'
    lead = Agent(team_project(repo).write({"contracts/api.yaml": "x\n", LOG: own}))
    lead.shell("git commit -am x")
    lead.shell("ls", "after")
    lead.send("after", "Bash", {"command": "git commit -am x", "run_in_background": True})
    subagent(repo).send("stop")
    assert "contracts/api.yaml" in repo.git("show", f":{LOG}")
    lead.send("stop")
    assert repo.read(LOG) == own


def test_a_script_that_is_refused_at_its_second_commit_logs_nothing(repo):
    lead = Agent(team_project(repo).write({"contracts/api.yaml": "x\n", ".env": "A=1\n"}))
    assert "secrets" in lead.shell("git commit -am x && git add -f .env && git commit -m y").refusal
    assert not (repo.root / LOG).exists()


@pytest.mark.parametrize("first", ["true", "git reset -q"])
def test_a_commit_that_ran_keeps_its_entry(repo, first):
    lead = Agent(team_project(repo).write({"contracts/api.yaml": "x\n"}))
    script = f"{first} && git add contracts && git commit -qm x"
    commit_as(lead, script)
    assert lead.shell(script, "after").is_silent
    assert repo.git("show", f":{LOG}").count("contracts/api.yaml") == 1
    repo.run("verify")


def test_commits_are_logged_and_checks_run_without_sh_on_the_path(repo, tmp_path):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    env = {"PATH": str(tmp_path)}
    team_project(repo, checks=[{"name": "a", "files": "**", "run": "exit 3"}]).write({"contracts/api.yaml": "x\n"})
    assert Agent(repo).shell("git commit -am x", env=env).is_silent and "contracts/api.yaml" in repo.read(LOG)
    assert "exit code 3" in repo.run("verify", env=env, code=1).stdout
