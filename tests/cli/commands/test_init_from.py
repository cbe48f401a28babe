import json

import pytest
from support import CONFIG, Repo

DRAFT, NAME = ".claude/code-kit.draft.json", ".dependency-cruiser.json"
RULES = {
    "forbidden": [
        {
            "name": "no-ui",
            "severity": "error",
            "comment": "Stays pure.",
            "from": {"path": "^src/db"},
            "to": {"path": "^src/ui"},
        },
        {"name": "licences", "from": {}, "to": {"licenseNot": "MIT"}},
    ]
}


def test_the_draft_is_accepted_like_any_other(layered):
    layered.write({NAME: RULES})
    result = layered.json("init", "--from", NAME)
    assert (result["draft"], [item["name"] for item in result["untranslated"]]) == (DRAFT, ["licences"])
    assert json.loads(layered.read(DRAFT))["layers"] == json.loads(layered.read(CONFIG))["layers"]
    layered.write({DRAFT: layered.read(DRAFT) + "\n"})
    assert "has been edited" in layered.run("init", "--from", NAME, code=2).stderr
    layered.run("init", "--accept", "--force")
    layered.write({"src/db/bad.ts": "import '../ui/page';"})
    assert "Why: Stays pure." in layered.run("baseline", code=None).stdout


def test_a_dry_run_or_an_empty_result_writes_nothing(repo):
    repo.write({NAME: RULES, "none.json": {"forbidden": RULES["forbidden"][1:]}})
    shown = repo.run("init", "--from", NAME, "--dry-run").stdout
    assert "Drafted 1 rule:\n  no-ui\n\nLeft out:\n  licences\n" in shown
    assert shown.endswith(f"run: code-kit init --from {NAME}\n")
    assert repo.json("init", "--from", "none.json")["draft"] is None
    assert not (repo.root / DRAFT).exists()


def test_plain_init_mentions_other_configs_and_runs_none(repo):
    script = "require('fs').writeFileSync('ran', ''); // no-restricted-imports"
    repo.write({"src/a.ts": "", ".dependency-cruiser.cjs": script, "eslint.config.js": script, ".eslintrc.json": {}})
    said = repo.run("init", "--dry-run").stderr
    assert "code-kit init --from .dependency-cruiser.cjs" in said
    assert "eslint.config.js has rules for ESLint" in said
    assert ".eslintrc.json" not in said
    assert "eslint --print-config" in repo.run("init", "--from", "eslint.config.js", code=2).stderr
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.json"], "There is no gone.json"),
        (["broken.json"], "broken.json cannot be read: not valid JSON at line 2"),
        (["package.json"], "is not a config of dependency-cruiser or fallow"),
        (["rules.cjs"], "no node on the PATH"),
        ([NAME, "--accept"], "Draft with --from first"),
    ],
)
def test_bad_input(tmp_path, arguments, message):
    repo = Repo(tmp_path, git=False).write({"broken.json": "{\n]", "package.json": {"name": "a"}, "rules.cjs": ""})
    assert message in repo.run("init", "--from", *arguments, code=2, env={"PATH": ""}).stderr
