"""A kind of rule that is defined outside the package works wherever ours do."""

import json
import shlex
import sys
from pathlib import Path

import pytest
import support
from hook_support import Agent
from support import BASELINE

KIND = Path(__file__).with_name("extension_kind.py")
OLD = ("require", "src/old.js", "src/b.js")
NEW = ("require", "src/new.js", "src/b.js")
REQUIRE = "const b = require('./b');\n"


@pytest.fixture
def extended(repo, tmp_path, monkeypatch):
    program = tmp_path / "code-kit"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, str(KIND)])} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(support, "EXECUTABLE", str(program))
    files = {"src/old.js": REQUIRE, "src/b.js": "", "scripts/free.js": "require('../src/b');"}
    return repo.configure(noRequire={"paths": ["src"], "why": "We ship ES modules."}).write(files).commit()


def test_baseline_finds_it_cold_and_warm(extended):
    assert extended.violations() == extended.violations() == [OLD]
    assert extended.json("index")["parsed"] == 1
    assert "No require() in src." in extended.run("check").stdout
    assert "noRequire" in json.loads(extended.run("check", "--schema").stdout)["properties"]


def test_it_is_recorded_and_held_by_verify(extended):
    extended.run("baseline", "--write")
    assert [entry["rule"] for entry in json.loads(extended.read(BASELINE))["violations"]] == ["require"]
    extended.commit().git("switch", "-qc", "feature")
    extended.run("verify")
    assert extended.write({"src/new.js": REQUIRE}).violations("verify", code=1) == [NEW]
    extended.configure(noRequire={"paths": ["src"]}, exceptions=[{"from": "src/new.js", "rule": "require"}])
    assert extended.violations() == []


def test_it_is_refused_before_a_write_and_at_a_stop(extended):
    assert extended.violations("precheck", "src/new.js", stdin=REQUIRE, code=1) == [NEW]
    agent = Agent(extended)
    assert "Why: We ship ES modules." in agent.write("src/new.js", REQUIRE).refusal
    assert agent.write("src/new.js", "import './b';").is_silent
    extended.write({"src/new.js": REQUIRE})
    assert "loads ./b with require()" in agent.send("stop").refusal


def test_without_it_the_config_that_it_accepted_is_refused(extended, monkeypatch):
    extended.run("check")
    monkeypatch.undo()
    assert "$.noRequire: unknown key" in extended.run("check", code=2).stderr


def test_the_manual_shows_this_kind():
    kind = KIND.read_text().partition("@register\n")[2].partition("\n\n\n")[0]
    assert kind in (KIND.parents[3] / "docs/internals.md").read_text("utf-8")
