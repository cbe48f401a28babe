import json

import pytest
import yaml
from hook_support import Agent
from install_support import tree
from support import CONFIG, Repo

DRAFT = ".claude/code-kit.draft.json"
PACKAGES = ("apps/plugin", "apps/web", "apps/web/fixture", "packages/Core UI", "packages/main", "packages/web")


def fill(repo):
    files = {f"{folder}/package.json": {"name": f"p{number}"} for number, folder in enumerate(PACKAGES)}
    files |= {f"{folder}/index.ts": "" for folder in PACKAGES}
    files |= dict.fromkeys(("yarn.lock", "docs/a/b.md", "packages/README.md", "packages/notes/a.md"), "")
    return repo.write(files | {"package.json": {"name": "root", "workspaces": ["apps/**", "packages/*"]}})


@pytest.fixture
def workspace(repo):
    return fill(repo).commit()


def agents(repo):
    texts = (text for path, text in tree(repo).items() if path.startswith(".claude/agents/"))
    return sorted(yaml.safe_load(text.split(b"---")[1])["name"] for text in texts)


@pytest.mark.parametrize("folder", [".", "sub"])
def test_each_package_gets_a_lane_and_the_lead_gets_the_rest(repo, folder):
    project = fill(Repo(repo.root / folder, git=False)).configure()
    config = project.json("init", "--lanes")["config"]
    assert list(config["lanes"]) == ["plugin", "web", "core-ui", "packages-main", "packages-web"]
    assert config["lanes"]["web"] == {"agent": "web-engineer", "paths": ["apps/web/**"]}
    assert config["lead"] == {"paths": ["*", "docs/**", "packages/*", "packages/notes/**"]}
    assert config["anyActor"] == ["yarn.lock"]
    assert project.json("unowned", "--config", DRAFT)["unowned"] == []


def test_nothing_is_enforced_and_no_agent_exists_until_the_draft_is_accepted(workspace):
    before = tree(workspace)
    assert "5 lanes" in workspace.run("init", "--lanes", "--dry-run").stdout
    assert tree(workspace) == before
    workspace.run("init", "--lanes")
    assert "It would write 5 agent files" in workspace.run("init", "--accept", "--dry-run").stdout
    assert tree(workspace).keys() - before.keys() == {DRAFT}
    assert Agent(workspace).write("apps/web/a.ts", "").is_silent
    workspace.run("init", "--accept")
    assert agents(workspace) == sorted(lane["agent"] for lane in json.loads(workspace.read(CONFIG))["lanes"].values())
    assert "web-engineer" in Agent(workspace).write("apps/web/a.ts", "").refusal
    engineer = Agent(workspace, agent_id="1", agent_type="web-engineer")
    assert engineer.write("apps/web/a.ts", "").is_silent
    assert "plugin-engineer" in engineer.write("apps/plugin/a.ts", "").refusal


def test_agent_files_follow_the_edited_draft_and_replace_none(workspace):
    own = {".claude/agents/web-engineer.md": "Mine.", ".claude/agents/team/other.md": "---\nname: plugin-engineer\n---"}
    draft = workspace.write(own).json("init", "--lanes")["config"]
    lanes = {name: draft["lanes"][name] for name in ("web", "plugin")}
    lanes["libs"] = {"agent": "../odd: name", "paths": ["packages/**"]}
    accepted = workspace.write({DRAFT: draft | {"lanes": lanes}}).json("init", "--accept")
    assert accepted["agents"] == [".claude/agents/odd-name.md"]
    _, front, body = workspace.read(accepted["agents"][0]).split("---")
    assert (yaml.safe_load(front)["name"], "`packages/**`" in body) == ("../odd: name", True)
    assert {path: workspace.read(path) for path in own} == own


def test_a_config_keeps_its_rules_and_owners(workspace):
    kept = {"layers": [{"name": "all", "paths": ["**"], "mayImport": []}], "lead": {"paths": ["packages/main/**"]}}
    workspace.configure(**kept, lanes={"apps": {"agent": "web-engineer", "paths": ["apps/**"]}})
    config = workspace.json("init", "--lanes")["config"]
    assert {key: config[key] for key in kept} == kept
    assert list(config["lanes"]) == ["apps", "core-ui", "packages-web"]
    assert len(workspace.json("init", "--accept", "--lanes", "--dry-run")["agents"]) == 3
    workspace.run("init", "--accept", "--force")
    assert agents(workspace) == ["core-ui-engineer", "packages-web-engineer"]


def test_a_crowd_of_packages_shares_a_lane(workspace):
    workspace.write({f"apps/examples/{number}/package.json": {"name": f"e{number}"} for number in range(20)})
    lanes = workspace.json("init", "--lanes")["config"]["lanes"]
    assert (len(lanes), lanes["examples"]["paths"]) == (6, ["apps/examples/**"])


def test_without_workspace_packages_it_says_so_and_writes_nothing(layered):
    assert "workspace package" in layered.run("init", "--lanes", code=2).stderr
    assert DRAFT not in tree(layered)
