import pytest
from hook_support import HOSTS, Agent
from support import CONFIG, LAYERS, Repo
from team_support import LOG, approve, follow, subagent, team_project

REPORT = "| Requirement | Met |\n|---|---|\n| BOOK-1 | yes |\n"
GATE = {
    "register": "design/register.json",
    "screens": [{"glob": "apps/web/app/**/*.tsx", "not": r"(?<name>_layout|\.test)\.tsx$"}],
    "howTo": "Draw it first.",
}


@pytest.mark.parametrize("host", HOSTS)
def test_the_lead_writes_its_paths_and_is_told_whom_to_hand_the_rest(repo, host):
    lead = Agent(team_project(repo), host)
    assert lead.write("contracts/api.yaml", "x\n").is_silent
    assert "Hand the change to web-engineer" in lead.write("apps/web/page.ts", "x\n").refusal


def test_a_lane_writes_only_its_own_and_the_shared_paths(repo):
    web = subagent(team_project(repo))
    for path in ("apps/web/new.ts", "NOTES.md", ".claude/state/notes.md", "apps/web/.env.example"):
        assert web.write(path, "x\n").is_silent
    assert "owned by the api lane (api-engineer)" in web.write("apps/web/server/db.ts", "x\n").refusal
    assert "owned by the lead" in web.write("apps/web/../../docs/plan.md", "x\n").refusal
    assert "owned by nobody" in web.write("tools/x.ts", "x\n").refusal
    assert "secrets" in web.write("apps/web/.env.local", "x\n").refusal


def test_a_link_or_a_move_does_not_lead_out_of_a_lane(repo):
    web = subagent(team_project(repo), host="codex")
    (repo.root / "apps/web/api").symlink_to("../api")
    assert "apps/api/route.ts is owned" in web.write("apps/web/api/route.ts", "x\n").refusal
    lines = ["*** Update File: apps/api/route.ts", "*** Move to: apps/web/route.ts", "@@", "+x"]
    patch = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
    assert "apps/api/route.ts is owned" in web.send("before", "apply_patch", {"command": patch}).refusal


def test_who_an_agent_is(repo):
    team_project(repo)
    assert "read-only" in subagent(repo, "Explore").write("NOTES.md", "x\n").refusal
    assert subagent(repo, "plugin:web-engineer").write("apps/web/a.ts", "x\n").is_silent
    assert Agent(repo, agent_type="web-engineer").write("apps/web/a.ts", "x\n").is_silent
    assert Agent(repo, agent_type="architect").write("docs/a.md", "x\n").is_silent


def test_a_lane_file_makes_the_main_session_that_lane(repo):
    team_project(repo).git("worktree", "add", "-q", "-b", "web/st-1", "../tree")
    tree = Repo(repo.root.parent / "tree", git=False)
    assert Agent(repo).write("../tree/.lane", "web\n").is_silent
    assert "only the person" in Agent(repo).write(".lane", "web\n").refusal
    session = Agent(tree.write({".lane": "web\n"}))
    assert session.write("apps/web/a.ts", "x\n").is_silent
    assert "owned by the lead" in session.write("../repo/docs/plan.md", "x\n").refusal
    assert "which lane" in session.shell("rm .lane").refusal
    follow(session.write("apps/web/tokens.json", "x\n").refusal)
    assert (repo.root / ".claude/approvals/web/design").exists()
    assert session.write("apps/web/tokens.json", "x\n").is_silent
    tree.write({".lane": "wbe\n"})
    assert ".lane:1 names none of the lanes" in session.write("apps/web/a.ts", "x\n").refusal


def test_a_worktree_is_held_to_the_config_of_the_session(repo):
    team_project(repo).git("worktree", "add", "-q", "-b", "web/st-1", ".claude/worktrees/one")
    tree = Repo(repo.root / ".claude/worktrees/one", git=False).configure()
    env = {"CLAUDE_PROJECT_DIR": str(repo.root)}
    assert subagent(tree).write("apps/web/a.ts", "x\n", env=env).is_silent
    assert "apps/api/a.ts is owned" in subagent(tree).write("apps/api/a.ts", "x\n", env=env).refusal


def test_only_the_lead_writes_outside_and_only_where_allowed(repo, tmp_path):
    team_project(repo, lead={"paths": [], "outside": ["../lib/**"]})
    env = {"HOME": str(tmp_path / "home")}
    assert Agent(repo).write("../lib/a.ts", "x\n").is_silent
    assert Agent(repo).write("../home/.claude/projects/p/memory/a.md", "x\n", env=env).is_silent
    assert "outside the project" in Agent(repo).write("../home/.bashrc", "x\n", env=env).refusal
    assert "outside the project" in subagent(repo).write("../lib/a.ts", "x\n").refusal


def test_a_project_below_the_top_of_its_repository(repo):
    inner = Repo(repo.root / "product", git=False)
    web = subagent(team_project(inner))
    follow(web.write("apps/web/tokens.json", "x\n").refusal)
    assert web.write("apps/web/tokens.json", "x\n").is_silent
    repo.write({"product/docs/plan.md": "x\n", "elsewhere.md": "x\n"})
    refusal = web.shell("make", "after").refusal
    assert "\ndocs/plan.md is owned" in refusal and "elsewhere" not in refusal


def test_an_approval_serves_its_lane_for_an_hour(repo):
    web = subagent(team_project(repo))

    def refusal():
        return web.write("apps/web/tokens.json", "x\n").refusal

    approve(repo, "api/design")
    assert "the design tokens" in refusal()
    approve(repo, "web/design", minutes_ago=61)
    assert "web/design has expired" in refusal()
    approve(repo, "web/design", " \n")
    assert "web/design:1 gives no reason" in refusal()
    approve(repo, "web/design", b"Agreed\n\xff")
    assert "web/design:2 is not UTF-8" in refusal()
    approve(repo, "design", minutes_ago=59)
    assert refusal() is None
    approve(repo, "kit")
    assert "owned by the lead" in web.write(".claude/agents/web-engineer.md", "x\n").refusal


@pytest.mark.parametrize("path", [".claude/approvals/kit", ".claude/Approvals/web/design", LOG])
def test_not_even_the_lead_writes_approvals_or_the_log(repo, path):
    assert "approval" in Agent(team_project(repo)).write(path, "x\n").refusal


def test_a_lane_waits_for_the_spec_check_of_its_branch(repo):
    web = subagent(team_project(repo, "web/st-1+é.a", docs={"specs": "docs/specs", "principles": "docs/p.md"}))
    report = ".claude/state/spec-check/web_st-1_.a.md"
    assert f"{report} is missing" in web.write("apps/web/a.ts", "x\n").refusal
    assert web.write(report, REPORT).is_silent
    assert Agent(repo).write("docs/a.md", "x\n").is_silent
    repo.write({report: "Looks fine.\n"})
    assert "has no table" in web.write("apps/web/a.ts", "x\n").refusal
    repo.write({report: REPORT})
    assert web.write("apps/web/a.ts", "x\n").is_silent


def test_a_screen_waits_for_its_design(repo):
    web = subagent(team_project(repo, designGate=GATE))
    screen = "apps/web/app/(shop)/[id].tsx"
    assert web.write("apps/web/app/_layout.tsx", "x\n").is_silent
    for register, message in [
        (None, "design/register.json is missing.\nDraw it first."),
        ('{"screens": []}', "does not list it"),
        ('{\n"screens": [\n}', "design/register.json:3 is not valid JSON"),
        ('{\n"screens": {}}', "design/register.json:2 needs a list"),
        ('{"screens": [\n{"file": "a, b"},\n\n{"path": "b"}]}', 'design/register.json:4 has an entry without a "file"'),
    ]:
        repo.write({GATE["register"]: register} if register else {})
        assert message in web.write(screen, "x\n").refusal
    repo.write({GATE["register"]: {"screens": [{"file": screen}]}})
    assert web.write(screen, "x\n").is_silent


def test_the_context_graph_adapter_adds_its_rules_until_it_is_switched_off(repo):
    web = subagent(team_project(repo, files={".ctx/graph.ctx": ""}))
    ratify = "git commit -m 'Ratify\n\nCtx-Ratified-By: Ann'"
    assert web.write(".ctx/cards.ctx", "x\n").is_silent
    assert Agent(repo).write(".ctx/graph.ctx", "x\n").is_silent
    assert "owned by the lead" in web.write(".ctx/graph.ctx", "x\n").refusal
    assert "Only a person ratifies" in Agent(repo).shell(ratify).refusal
    team_project(repo, adapters={"context-graph": False})
    assert "owned by nobody" in web.write(".ctx/cards.ctx", "x\n").refusal
    assert Agent(repo).shell(ratify).is_silent


def test_import_rules_hold_beside_lanes(repo):
    layers = [{"name": name, "paths": [f"apps/{name}/**"], "mayImport": []} for name in ("web", "api")]
    web = subagent(team_project(repo, layers=layers, importAliases={"@api": "apps/api"}))
    assert "break the architecture" in web.write("apps/web/a.ts", "import '@api/route';\n").refusal


def test_a_broken_config_keeps_the_guards_that_need_none(repo):
    team_project(repo).write({CONFIG: '{"version": 1, "lead": '})
    assert Agent(repo).write(CONFIG, "{}").is_silent
    assert "read-only" in subagent(repo).write(CONFIG, "{}").refusal
    assert "until its config is mended" in Agent(repo).write("docs/a.md", "x\n").refusal
    assert "force-push" in Agent(repo).shell("git push -f").refusal
    assert "Nothing is committed" in Agent(repo).shell("git commit -am x").refusal


def test_a_config_without_a_lead_loads_none_of_this(repo):
    agent = Agent(repo.configure(layers=LAYERS).commit())
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    replies = [agent.write("a.ts", "x\n", env=env), agent.shell("git push -f", env=env), agent.send("stop", env=env)]
    assert not any(reply.refusal for reply in replies)
    for done in [*replies, repo.run("verify", env=env), repo.run("check", env=env)]:
        assert "code_kit.rules.config" in done.stderr and "code_kit.rules.team" not in done.stderr


def test_an_allowed_write_or_command_loads_nothing_slow(repo):
    team_project(repo, docs={"specs": "docs"}, designGate=GATE, shell={"block": [{"pattern": "deploy"}]}).run("check")
    web, env = subagent(repo.write({".claude/state/spec-check/work.md": REPORT})), {"PYTHONPROFILEIMPORTTIME": "1"}
    for reply in (web.write("apps/web/a.ts", "x\n", env=env), web.shell("git push origin work && npm test", env=env)):
        loaded = {line.rpartition("|")[2].strip() for line in reply.stderr.partition("| site\n")[2].splitlines()}
        assert "code_kit.rules.team" in loaded and not reply.refusal
        assert not loaded & {"subprocess", "hashlib", "pathlib", "dataclasses", "datetime", "jsonschema_rs", "shlex"}
