import json

import pytest
from hook_support import HOSTS, Agent, Reply
from support import BASELINE, CONFIG, LAYERS, Repo

ORDER = "src/domain/order.ts"
BAD = "import { client } from '../db/client';\n"
CODE = "export const order = 1;"


@pytest.mark.parametrize("host", HOSTS)
def test_each_host_is_refused_a_violation_and_nothing_else(layered, host):
    agent = Agent(layered, host)
    for reply in (agent.write(ORDER, "\n" + BAD), agent.edit(ORDER, CODE, "\n" + BAD + CODE)):
        assert reply.decision == "deny"
        assert "src/domain/order.ts:2  imports ../db/client (db), but domain may import no other layer" in reply.refusal
        assert "Why: Stays testable without I/O." in reply.refusal
        assert "pass the dependency in" in reply.refusal
    assert agent.shell(f"cat > {ORDER} <<'EOF'\n{BAD}EOF").refusal
    assert agent.write("src/db/new.ts", "import '../domain/order';\n").is_silent
    assert agent.shell("ls").json == ({"permission": "allow"} if host == "cursor" else {})
    assert layered.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("host", "keys"),
    [
        ("claude", {"hookSpecificOutput"}),
        ("codex", {"hookSpecificOutput"}),
        ("gemini", {"decision", "reason"}),
        ("cursor", {"permission", "user_message", "agent_message"}),
        ("copilot", {"permissionDecision", "permissionDecisionReason"}),
    ],
)
def test_the_payload_decides_the_shape_of_the_answer(layered, host, keys):
    payload = Agent(layered, host).payload("before", "Write", {"file_path": ORDER, "content": BAD})
    for flags in ([], ["--host", "claude"]):
        assert set(Reply(layered.run("hook", *flags, stdin="\ufeff\ufeff" + json.dumps(payload))).json) == keys


@pytest.mark.parametrize(
    ("text", "old", "new", "more"),
    [
        ("// " + BAD, "// ", "", {}),
        (f"/*\n{BAD}*/", "/*\n", "/* */\n", {}),
        ("import { client } from './other';\n", "./other", "../db/client", {}),
        ("import 'a';\r\nimport 'b';\r\n", "'a';\nimport 'b'", "'a';\nimport '../db/client'", {}),
        ("// “quoted”\nimport 'b';\n", "// \"quoted\"\nimport 'b'", "import '../db/client'", {}),
        ("// ./x\nimport './x';\n", "./x", "../db/client", {"replace_all": True}),
        (None, "", BAD, {}),
        (CODE, "not in the file", BAD, {}),
        (CODE, "not in the file", "} from '../db/client';", {}),
    ],
)
def test_every_way_of_adding_an_import_counts(layered, text, old, new, more):
    layered.write({ORDER: text})
    assert Agent(layered).edit(ORDER, old, new, **more).refusal


def test_dropping_type_counts_as_adding(layered):
    layered.write({ORDER: "import type { client } from '../db/client';\n"})
    assert Agent(layered).edit(ORDER, "import type", "import").refusal
    assert Agent(layered).edit(ORDER, "client }", "client, more }").is_silent


def test_multi_edit_is_judged_by_its_end_result(layered):
    def multi_edit(*pairs):
        edits = [{"old_string": old, "new_string": new} for old, new in pairs]
        return Agent(layered).send("before", "MultiEdit", {"file_path": ORDER, "edits": edits})

    assert multi_edit((CODE, "import './X';"), ("./X", "../db/client")).refusal
    assert multi_edit((CODE, BAD), ("../db/client", "./other")).is_silent


def test_a_file_can_be_fixed_step_by_step(layered):
    layered.write({ORDER: BAD + "import '../ui/page';\n"})
    agent = Agent(layered)
    assert agent.edit(ORDER, "import '../ui/page';\n", "").is_silent
    assert agent.edit(ORDER, "../db/client", "../db/client.js").is_silent
    assert "../db/other" in agent.edit(ORDER, "../ui/page", "../db/other").refusal


def test_text_that_only_reads_like_an_import_passes(layered):
    assert Agent(layered).write(ORDER, f"// {BAD}const text = `\n{BAD}`;\n").is_silent
    assert Agent(layered).write("src/domain/notes.md", BAD).is_silent


def test_an_edit_that_cannot_be_reproduced_in_a_component(layered):
    layered.write({"src/domain/Card.vue": "<script setup>\nconst a = 1\n</script>\n"})
    assert Agent(layered).edit("src/domain/Card.vue", "const  a", BAD).refusal


def test_an_entry_excuses_only_what_is_on_disk_or_at_head(layered):
    layered.write({ORDER: BAD}).run("baseline", "--write")
    layered.commit().write({ORDER: CODE})
    assert Agent(layered).write(ORDER, BAD).is_silent
    layered.commit("Fix it, and leave the entry")
    assert Agent(layered).write(ORDER, BAD).refusal


def test_warn_mode_tells_the_agent_and_lets_the_write_through(layered):
    layered.configure(layers=[LAYERS[0] | {"mode": "warn"}, *LAYERS[1:]])
    reply = Agent(layered).write(ORDER, BAD)
    assert reply.decision is None
    assert "../db/client" in reply.context


def test_the_root_comes_from_the_file(layered, tmp_path):
    layered.git("worktree", "add", "-q", tmp_path / "other")
    (layered.root / "link").symlink_to("src/domain")
    agent = Agent(layered)
    for path in (tmp_path / "other" / ORDER, "src/db/../domain/order.ts", "link/order.ts"):
        assert f"{ORDER}:1" in agent.write(path, BAD).refusal
    assert agent.send(
        "before", "Write", {"file_path": str(layered.root / ORDER).replace("/", "\\"), "content": BAD}
    ).refusal
    assert agent.write(tmp_path / "elsewhere" / ORDER, BAD).is_silent


def test_built_and_installed_files_change_nothing(repo):
    layers = [{"name": name, "paths": [f"packages/{name}/src/**"], "mayImport": []} for name in "ab"]
    files = {
        ".gitignore": "dist\nnode_modules\n",
        "package.json": {"workspaces": ["packages/*"]},
        "packages/b/package.json": {"name": "b", "main": "dist/index.js"},
        "packages/b/src/index.ts": "",
        "packages/b/dist/index.js": "",
        "node_modules/b/index.js": "",
    }
    repo.configure(layers=layers).write(files)
    assert Agent(repo).write("packages/a/src/main.ts", "import 'b';\n").refusal
    assert not list((repo.root / ".git/code-kit").glob("index-*"))


def test_it_works_outside_git(tmp_path):
    plain = Repo(tmp_path / "plain", git=False).configure(layers=LAYERS).write({".gitignore": "ignored.ts"})
    assert Agent(plain).write(ORDER, BAD).refusal
    assert Agent(plain).write("src/domain/ignored.ts", BAD).is_silent


def test_a_patch_is_one_change_over_many_files(layered):
    def patch(*lines):
        return Agent(layered, "codex").send(
            "before", "apply_patch", {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}
        )

    alias = json.dumps({"compilerOptions": {"paths": {"@db/*": ["./src/db/*"]}}})
    assert patch(
        "*** Add File: tsconfig.json", f"+{alias}", f"*** Update File: {ORDER}", "+import '@db/client';"
    ).refusal
    layered.write({"src/db/uses.ts": "import '../db/client';\nexport const one = 1;\nexport const two = 2;\n"})
    moved = patch("*** Update File: src/db/uses.ts", "*** Move to: src/domain/uses.ts", "@@", " export const one = 1;")
    assert "src/domain/uses.ts:1" in moved.refusal
    layered.write({ORDER: BAD + CODE})
    assert patch(f"*** Update File: {ORDER}", "*** Move to: src/domain/renamed.ts", "@@", f" {CODE}").is_silent


def test_the_baseline_may_only_shrink(layered):
    layered.write({ORDER: BAD}).run("baseline", "--write")
    agent = Agent(layered)
    assert "adds to the baseline" in agent.edit(BASELINE, "order.ts", "other.ts").refusal
    assert agent.edit(BASELINE, "not there", '{"rule": "layer"},').refusal
    assert agent.shell(f"echo '[' > {BASELINE}").refusal
    assert agent.write(BASELINE, '{"version": 1, "violations": []}').is_silent


@pytest.mark.parametrize(("host", "decision"), list(zip(HOSTS, ["ask", "deny", "deny", "deny", "ask"], strict=True)))
def test_a_rule_change_is_the_persons_to_make(layered, host, decision):
    agent = Agent(layered, host)
    assert agent.write(CONFIG, '{"version": 1}').decision == decision
    assert agent.write(f"src/{CONFIG}", '{"version": 1}').decision == decision
    reworded = layered.read(CONFIG).replace("Stays testable", "Is testable")
    assert agent.write(CONFIG, json.dumps(json.loads(reworded), indent=2)).is_silent


def test_an_invalid_config_refuses_every_write_but_its_own(layered):
    layered.write({CONFIG: {"version": 1, "layer": []}})
    agent = Agent(layered)
    assert "$.layer: unknown key" in agent.write("README.md", "").refusal
    assert agent.write(CONFIG, '{"version": 1}').is_silent
    assert agent.shell("git diff").is_silent


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    "payload", ["", "[1]", "{}", '{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": 5}']
)
def test_a_malformed_payload_passes_and_says_so(layered, host, payload):
    reply = Reply(layered.run("hook", "--host", host, "--unknown", stdin=payload))
    assert reply.decision == ("allow" if host == "cursor" else None)
    assert "not checked" in reply.notice


def test_an_exhausted_budget_passes_and_says_so(layered):
    reply = Agent(layered).write(ORDER, BAD * 20000, env={"CODE_KIT_HOOK_SECONDS": "0.001"})
    assert reply.decision is None
    assert "ran out of time" in reply.notice


def test_an_internal_failure_passes_and_says_so(layered):
    reply = Agent(layered).write(ORDER, BAD, env={"PATH": "/nonexistent"})
    assert reply.decision is None
    assert "not checked" in reply.notice


def test_a_refusal_fits_the_hosts_limits(layered):
    reply = Agent(layered).write(ORDER, "".join(f"import '../db/{'x' * 200}/{n}';\n" for n in range(500)))
    assert len(reply.refusal) <= 4000
    assert "494 more" in reply.refusal


def test_a_cycle_or_a_chain_is_refused_even_from_its_middle(layered):
    reach = LAYERS[2] | {"mustNotReach": {"layers": ["db"]}}
    layered.configure(layers=[*LAYERS[:2], reach], cycles={}).write({"src/util/a.ts": "", "src/util/b.ts": ""})
    agent = Agent(layered)
    assert agent.write("src/util/a.ts", "import './b';\n").is_silent
    layered.write({"src/util/b.ts": "import './a';\n", "src/ui/page.ts": "import '../util/a';\n"})
    assert "src/util/b.ts:1  ./a -> src/util/a.ts" in agent.write("src/util/a.ts", "import './b';\n").refusal
    assert "src/ui/page.ts:1  ../util/a" in agent.write("src/util/a.ts", BAD).refusal
    assert agent.write("src/util/a.ts", "import type {} from './b';\nimport('./b');\n").is_silent


def test_precheck_lists_what_a_write_would_add(layered):
    assert layered.violations("precheck", ORDER, stdin=BAD, code=1) == [("layer", ORDER, "src/db/client.ts")]
    assert layered.run("precheck", "order.ts", stdin=CODE, cwd="src/domain").stdout == ""
    assert "larger than 10 MB" in layered.run("precheck", ORDER, stdin=" " * (11 << 20), code=2).stderr


def test_a_chain_that_is_on_disk_is_not_blamed_on_a_type_import(layered):
    layered.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mustNotReach": {"layers": ["db"]}}])
    page = "import '../util/a';\n"
    layered.write({"src/ui/page.ts": page, "src/util/a.ts": "import './b';\n", "src/util/b.ts": BAD})
    assert Agent(layered).write("src/ui/page.ts", page + "import type { B } from '../util/b';\n").is_silent
