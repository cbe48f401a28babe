"""The files that make this repository a Claude Code plugin and a pre-commit hook."""

import json
from pathlib import Path

import yaml
from install_support import SETTINGS

from code_kit import __version__

ROOT = Path(__file__).parents[3]


def read(path):
    return json.loads((ROOT / path).read_text())


def test_the_plugins_hooks_are_the_personal_ones_that_install_writes(repo):
    repo.run("install", "--host", "claude", "--user", env={"HOME": str(repo.root)})
    assert read("hooks/hooks.json") == json.loads(repo.read(SETTINGS["claude"]).replace(" --user", ""))


def test_the_marketplace_lists_this_version_of_the_plugin():
    plugin, (entry,) = read(".claude-plugin/plugin.json"), read(".claude-plugin/marketplace.json")["plugins"]
    assert plugin["version"] == __version__
    assert (entry["name"], entry["description"], entry["source"]) == (plugin["name"], plugin["description"], "./")


def test_the_pre_commit_entry_judges_what_is_staged(layered):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    _, *arguments = hook["entry"].split()
    layered.write({"src/domain/new.ts": "import '../db/client';\n"}).run(*arguments)
    layered.git("add", "-A")
    assert "src/domain/new.ts:1" in layered.run(*arguments, code=1).stdout
