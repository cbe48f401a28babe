import pytest
from support import LAYERS

ORDER, NEW = "src/domain/order.ts", "src/domain/new.ts"
BAD = "import '../db/client';\n"
NAMING_SUBAGENTS = ["claude", "codex-code-mode", "copilot"]
AGENT_FILES = {
    ".claude/agents/web.md": "---\nname: web\ndescription: Builds the pages.\n---\nBuild the pages.\n",
    ".github/agents/web.agent.md": "---\nname: web\ndescription: Builds the pages.\n---\nBuild the pages.\n",
    ".codex/agents/web.toml": 'name = "web"\ndescription = "Builds the pages."\ndeveloper_instructions = "Build."\n',
}


@pytest.mark.parametrize("host", [*NAMING_SUBAGENTS, "gemini"], indirect=True)
def test_a_subagent_is_refused_and_not_blamed_for_the_persons_work(host):
    host.repo.write({ORDER: BAD})
    steps = host.delegate()
    run = host.run(*steps, subagent=[host.write(NEW, BAD), host.shell("touch notes")])
    _, write, after = run.subagent_heard
    assert "code-kit refused this write" in write
    assert ORDER not in after
    assert len(run.heard) == len(steps) + 1


@pytest.mark.parametrize("host", NAMING_SUBAGENTS, indirect=True)
def test_a_subagent_is_told_the_rules_and_blocked_three_times_for_its_own_violation(host):
    host.repo.write({"bad.txt": BAD})
    start, after, *stops = host.run(*host.delegate(), subagent=[host.shell(f"cp bad.txt {NEW}")]).subagent_heard
    assert "Layer db (src/db/**) may import only domain." in start
    assert f"{NEW}:1" in after
    assert [f"{NEW}:1" in stop for stop in stops] == [True] * 3


@pytest.mark.parametrize("host", NAMING_SUBAGENTS, indirect=True)
def test_lanes_hold_each_agent_to_its_own_paths(host):
    lanes = {"web": {"agent": "web", "paths": ["src/ui/**"]}}
    host.repo.configure(layers=LAYERS, lead={"paths": ["src/domain/**"]}, lanes=lanes).write(AGENT_FILES)
    host.sandbox.sh("git switch -qc work && git add -A && git commit -qm Lanes")
    host.repo.write({"src/db/client.ts": "// The person's work.\n"})
    steps = [host.write(NEW, "export {};\n"), host.write("src/ui/new.ts", "export {};\n"), None]
    run = host.run(host.write("src/ui/lead.ts", "export {};\n"), *host.delegate("web"), subagent=steps)
    assert "is owned by the web lane" in run.heard[1]
    start, refused, _, stop, *_ = run.subagent_heard
    assert "This one is web (web lane)" in start
    assert "is owned by the lead" in refused
    assert "Not committed: src/ui/new.ts." in stop
    assert [host.exists(path) for path in ("src/ui/lead.ts", NEW, "src/ui/new.ts")] == [False, False, True]
