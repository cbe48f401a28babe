import json

import pytest
from hook_support import Agent
from rule_support import importing, pairs, violations
from support import BASELINE

from code_kit.rules.config.validation import validate

FILES = {
    "src/main.ts": "import type { A } from './types'; import('./late');",
    "src/types.ts": "",
    "src/late.ts": "",
    "src/env.d.ts": "",
    "src/dead.ts": importing("./tested") + "export const dead = 'only to be recognised after a move';\n",
    "src/tested.ts": importing("./dead"),
    "src/a.test.ts": importing("./tested"),
    "scripts/run.ts": "",
}
RULE = {"entries": ["src/main.ts"], "paths": ["src"], "exclude": ["**/*.test.ts"]}


def test_a_file_that_no_entry_leads_to_is_a_violation():
    assert pairs(FILES, unreachable=RULE) == {("src/dead.ts", ""), ("src/tested.ts", "")}
    assert (
        pairs(FILES, unreachable=RULE | {"entries": "tag:run"}, tags={"run": ["**/main.ts", "**/*.test.ts"]}) == set()
    )
    assert pairs(FILES, unreachable=RULE, exceptions=[{"from": "src/dead.ts"}]) == {("src/tested.ts", "")}


@pytest.mark.parametrize(
    ("manifest", "reached"),
    [
        ({}, "index.ts"),
        ({"main": "dist/index.js", "bin": {"p": "./dist/cli.js"}}, "src/index.ts src/cli.ts"),
        ({"exports": {".": {"types": "./dist/index.d.ts", "node": ["./dist/cli.mjs"]}}}, "src/index.ts src/cli.ts"),
        ({"exports": {"./icons/*": "./dist/icons/*.js"}}, "src/icons/one.ts src/icons/two/index.ts"),
        ({"exports": {"./*": "./dist/icons/*/index.js"}}, "src/icons/two/index.ts"),
        ({"exports": {"./*": "./src/icons/*"}}, "src/icons/one.ts src/icons/two/index.ts"),
        ({"exports": None, "main": 1, "bin": [None]}, ""),
    ],
)
def test_the_entry_points_of_a_package_count(manifest, reached):
    names = ["index.ts", "src/index.ts", "src/cli.ts", "src/icons/one.ts", "src/icons/two/index.ts"]
    files = {f"p/{name}": "" for name in names} | {"p/package.json": manifest}
    assert pairs(files, unreachable={}) == {(f"p/{name}", "") for name in names if name not in reached.split()}


def test_it_is_recorded_and_followed_through_a_rename(repo):
    repo.write(FILES).configure(unreachable=RULE).run("baseline", "--write")
    entry = json.loads(repo.read(BASELINE))["violations"][0]
    assert entry == {"rule": "unreachable", "from": "src/dead.ts", "typeOnly": False}
    repo.commit().git("switch", "-qc", "feature")
    repo.git("mv", "src/dead.ts", "src/moved.ts")
    repo.write({"src/tested.ts": importing("./moved")}).commit().run("verify")
    repo.run("graph")
    repo.write({"src/main.ts": "import('./late');"})
    assert "src/types.ts:1  is unreachable" in repo.run("verify", code=1).stdout


def test_only_the_stop_reports_a_new_file(repo):
    agent = Agent(repo.write(FILES).configure(unreachable=RULE).commit())
    assert agent.write("src/new.ts", importing("./late")).is_silent
    repo.write({"src/new.ts": importing("./late")})
    assert agent.shell("true", kind="after").is_silent
    assert "src/new.ts:1  is unreachable" in agent.send("stop").refusal


TESTED = {"name": "tested", "entries": "**/*.test.ts", "paths": "src", "implicitEntries": False}


def test_each_rule_of_a_list_has_its_own_entries_and_exceptions(repo):
    excused = [{"from": "src/{dead,main,env.d}.ts", "rule": "unreachable", "name": "tested"}]
    repo.write(FILES).configure(unreachable=RULE).run("baseline", "--write")
    repo.configure(unreachable=[RULE, TESTED], exceptions=excused)
    found = repo.json("baseline", "src")["violations"]
    assert [(it["from"][4:], it.get("name"), it["baselined"]) for it in found] == [
        ("dead.ts", None, True),
        ("late.ts", "tested", False),
        ("tested.ts", None, True),
        ("types.ts", "tested", False),
    ]
    assert "Rule tested: each source file among src must be reachable from **/*.test.ts." in repo.run("check").stdout
    repo.commit().run("baseline", "--write", "--adopt")
    repo.commit().git("switch", "-qc", "feature")
    repo.write({"src/late.ts": "export const late = 'only to be recognised after a move';"}).commit()
    repo.git("branch", "-f", "main")
    repo.git("mv", "src/late.ts", "src/later.ts")
    repo.write({"src/main.ts": FILES["src/main.ts"].replace("late", "later")}).commit().run("verify")
    repo.configure(unreachable=[RULE]).write({"src/later.ts": importing("./new"), "src/new.ts": ""})
    assert "against the rule tested" in repo.run("verify", code=1).stdout


def test_captures_give_each_folder_its_own_entry(repo):
    files = {"a/index.ts": importing("./one", "../b/one"), "b/index.ts": ""}
    files |= dict.fromkeys(("a/one.ts", "b/one.ts", "c/one.ts"), "")
    rule = {"entries": "<folder>/index.ts", "paths": "<folder>"}
    assert pairs(files, unreachable=rule) == {("b/one.ts", "")}
    assert (
        "among b must be reachable from b/index.ts"
        in repo.write(files).configure(unreachable=rule).run("trace", "b/one.ts").stdout
    )


def test_an_orphan_neither_imports_nor_is_imported():
    files = FILES | {"src/user.ts": importing("pg"), "src/lost.ts": importing("./gone")}
    (found,) = violations(files, unreachable={"orphans": True})
    assert (found.entry.source, found.message[:12]) == ("scripts/run.ts", "is an orphan")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"unreachable": [TESTED, TESTED]}, 'already called "tested"'),
        ({"unreachable": [{}, RULE]}, "has no name either"),
        ({"unreachable": [{"implicitEntries": False}]}, "has no entry"),
        ({"unreachable": [{"paths": "src/<a>"}]}, "$.unreachable[0].paths: <a> is not captured"),
        ({"unreachable": [TESTED], "exceptions": [{"from": "a", "name": "test"}]}, 'mean "tested"?'),
        ({"unreachable": [TESTED], "exceptions": [{"from": "a", "name": "tested", "rule": "forbid"}]}, "no rule"),
    ],
)
def test_a_mistake_is_an_error(fields, words):
    assert words in "".join(validate(json.dumps({"version": 1, **fields}).encode())[1])
