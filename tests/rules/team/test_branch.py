import pytest
from support import CONFIG, EXECUTABLE
from team_support import LOG, TEAM, subagent, team_project

CHECKS = [{"name": "tests", "files": ["apps/**"], "run": ["echo 1 failed; false"]}]


def failures(repo, *arguments, **options):
    verdict = repo.json("verify", *arguments, code=None, **options)
    assert verdict["passed"] == (not verdict["failures"])
    return [(failure["kind"], failure["path"]) for failure in verdict["failures"]]


def entry(path, approval="lead"):
    return f'{{"at":"2026-01-01T00:00:00.000Z","approval":"{approval}","reason":"Agreed","file":"{path}"}}\n'


def test_a_lanes_branch_stays_in_its_lane(repo):
    team_project(repo, "web/st-1").write({"apps/web/a.ts": "", "NOTES.md": "", "apps/api/route.ts": None}).commit()
    strayed = [("lane", "apps/api/route.ts")]
    assert "apps/api/route.ts  is owned by the api lane" in repo.run("verify", code=1).stdout
    assert failures(repo, "--branch", "api/st-2") == [("lane", "apps/web/a.ts")]
    assert failures(repo, "--branch", "feature") == []
    repo.git("checkout", "-q", "--detach")
    assert "--branch" in repo.run("verify").stderr
    assert failures(repo, env={"GITHUB_HEAD_REF": "web/st-1"}) == strayed
    repo.git("checkout", "-q", "main")
    repo.git("update-ref", "refs/remotes/upstream/web/st-1", "web/st-1")
    assert failures(repo, "--at", "web/st-1") == failures(repo, "--at", "upstream/web/st-1") == strayed


def test_staged_judges_only_what_is_staged(repo):
    team_project(repo, "web/st-1").write({"apps/api/a.ts": "", "apps/web/tokens.json": "[]"})
    assert failures(repo) == [("lane", "apps/api/a.ts")]
    repo.git("add", "apps/web")
    assert failures(repo, "--staged") == [("protected", "apps/web/tokens.json")]
    repo.write({LOG: entry("apps/web/tokens.json", "design")}).git("add", LOG)
    assert failures(repo, "--staged") == []


def test_no_branch_adds_a_file_that_nobody_owns(repo):
    assert failures(team_project(repo).write({"tools/a.sh": ""}).commit()) == [("lane", "tools/a.sh")]
    repo.configure(**TEAM | {"anyActor": ["tools/**"]}).write({LOG: entry(CONFIG)}).commit()
    assert failures(repo) == []


def test_a_protected_change_needs_an_entry_of_this_branch(repo):
    old = entry("contracts/api.yaml")
    team_project(repo, files={LOG: old}).write({"contracts/api.yaml": "x\n"}).commit()
    suggested = repo.run("verify", code=1).stdout.partition(f"{LOG}: ")[2].partition("\n")[0]
    assert failures(repo.write({LOG: f"{suggested}\n{old}"}).commit()) == []
    assert failures(repo, "--branch", "web/st-1") == []


def test_the_log_only_grows_and_holds_only_entries(repo):
    team_project(repo, files={LOG: entry("a") + entry("b")}).write({LOG: entry("a") + entry("c") + "{oops\n"}).commit()
    output = repo.run("verify", code=1).stdout
    assert f"{LOG}:2  only grows" in output and f"{LOG}:3  is no entry" in output


@pytest.mark.parametrize(
    "config",
    [None, {"version": 1}, {"version": 1, "lead": {"paths": []}, "anyActor": ["**"]}],
    ids=["deleted", "no lead", "all shared"],
)
def test_a_branch_cannot_free_itself_by_editing_the_config(repo, config):
    team_project(repo, "web/st-1", checks=CHECKS)
    repo.write({CONFIG: config, LOG: entry(CONFIG, "kit"), "apps/api/a.ts": "", "contracts/api.yaml": ""}).commit()
    assert failures(repo) == [
        ("lane", "apps/api/a.ts"),
        ("lane", "contracts/api.yaml"),
        ("protected", "contracts/api.yaml"),
        ("check", ""),
    ]
    assert failures(repo, "--allow-loosening") == []


def test_screens_have_designs_and_secrets_stay_out_of_the_history(repo):
    gate = {"register": "design/screens.json", "screens": [{"glob": "apps/web/*.tsx", "not": ["**/_*"]}]}
    team_project(repo, designGate=gate).write({"apps/web/key.pem": "x"}).commit()
    files = {f"apps/web/{name}.tsx": "" for name in ("home", "cart", "_layout")}
    register = {"screens": [{"file": "apps/web/home.tsx"}]}
    repo.write(files | {"apps/web/key.pem": None, "design/screens.json": register}).commit()
    assert failures(repo) == [("design", "apps/web/cart.tsx"), ("secret", "apps/web/key.pem")]


def test_checks_run_unless_told_not_to(repo):
    team_project(repo, checks=CHECKS).write({"apps/web/a.ts": ""}).commit()
    assert "failed with exit code 1.\n1 failed" in repo.run("verify", code=1).stdout
    assert "title=code-kit check::" in repo.run("verify", "--format", "github", code=1).stdout
    repo.run("verify", "--no-checks")
    repo.git("checkout", "-q", "main")
    assert "--no-checks" in repo.run("verify", "--at", "work", code=2).stderr


def test_without_a_base_only_uncommitted_changes_are_judged_and_that_is_said(repo):
    team_project(repo, "web/st-1").git("branch", "-D", "main")
    assert "--base" in repo.run("verify").stderr
    assert failures(repo.write({"docs/a.md": ""})) == [("lane", "docs/a.md")]


def test_a_check_may_call_verify(repo):
    team_project(repo, checks=[CHECKS[0] | {"run": [f"'{EXECUTABLE}' verify && echo >> runs.log"]}])
    repo.write({"apps/web/a.ts": ""}).commit().run("verify")
    assert repo.read("runs.log") == "\n"


def test_check_summarises_the_team_and_has_no_unenforced_field(repo):
    team_project(repo, files={".ctx/cards.ctx": ""}, checks=CHECKS, postEdit=[{"files": ["**"], "run": "fmt {file}"}])
    output = repo.run("check").stdout
    for part in ("Lane web (web-engineer)", "contracts/** (contract)", "Check tests", "fmt {file}", "context-graph"):
        assert part in output
    summary = repo.json("check")
    assert summary["unenforced"] == [] and ".claude/**" in summary["team"]["lead"]["paths"]


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"version": 2}, "$.version"),
        ({"checks": [CHECKS[0] | {"owners": ["wbe"]}]}, 'there is no lane "wbe". Did you mean "web"?'),
        ({"shell": {"restricted": [{"pattern": "a", "lanes": ["db"]}]}}, "$.shell.restricted[0].lanes"),
        ({"shell": {"block": [{"pattern": "(a"}]}}, "$.shell.block[0].pattern: not a regular expression"),
        ({"lanes": {name: {"agent": "one", "paths": [name]} for name in "ab"}}, 'already the agent of the lane "a"'),
        ({"protected": [{"glob": "a", "approval": "../b"}]}, "$.protected[0].approval"),
    ],
)
def test_a_mistake_in_the_teams_fields_is_named(repo, fields, problem):
    assert problem in repo.configure(**TEAM | fields).run("check", code=2).stderr


def test_a_folder_called_secrets_may_hold_source_and_what_the_base_has(repo):
    folder = "apps/web/secrets"
    old = [f"{folder}/page.tsx", f"{folder}/en.json", f"{folder}/old.pem"]
    new = [f"{folder}/{name}" for name in ("form.vue", "form.css", "package.json", "prod.json", "token", ".env.test")]
    team_project(repo, "web/st-1", dict.fromkeys(old, "{}")).write(dict.fromkeys(old + new, "{ }")).commit()
    refused = [f"{folder}/{name}" for name in (".env.test", "old.pem", "prod.json", "token")]
    assert failures(repo) == [("secret", path) for path in refused]
    web = subagent(repo.write({f"{folder}/.gitignore": "keys.ts\n"}))
    assert web.write(f"{folder}/new.ts", "x\n").is_silent and web.write(f"{folder}/en.json", "{}").is_silent
    assert all("holds secrets" in web.write(f"{folder}/{name}", "x\n").refusal for name in ("keys.ts", "db.yaml"))


def test_a_secret_that_only_a_merge_adds_is_found(repo):
    team_project(repo).git("switch", "-q", "main")
    repo.write({"docs/old.pem": "x"}).commit().git("switch", "-q", "work")
    repo.commit().git("merge", "--no-commit", "main")
    repo.write({"docs/key.pem": "x"}).commit().write({"docs/key.pem": None}).commit()
    assert failures(repo) == [("secret", "docs/key.pem")]


def test_a_change_of_mode_is_a_change(repo):
    team_project(repo, "web/st-1")
    for path in ("apps/api/route.ts", "apps/web/page.ts"):
        (repo.root / path).chmod(0o755)
    strayed = [("lane", "apps/api/route.ts")]
    assert failures(repo) == strayed and failures(repo, "--staged") == []
    repo.git("add", "-A")
    assert failures(repo, "--staged") == failures(repo.commit(), "--at", "HEAD") == strayed
