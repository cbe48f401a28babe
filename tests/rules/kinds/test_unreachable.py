import json

import pytest
from hook_support import Agent
from rule_support import importing, pairs
from support import BASELINE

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
