import json

import pytest
from question_support import importing
from support import BASELINE, CONFIG

DRAFT = ".claude/code-kit.draft.json"


@pytest.fixture
def shop(repo):
    files = {f"src/domain/d{n}.ts": "" for n in range(4)}
    files |= {f"src/db/b{n}.ts": importing(f"../domain/d{n}") for n in range(4)}
    files |= {f"src/ui/u{n}.ts": importing(f"../db/b{n}", f"../domain/d{n}") for n in range(4)}
    return repo.write(files | {"src/domain/d0.ts": importing("../db/b1")}).commit()


def settings_files(repo):
    return {path.name: path.read_text() for path in (repo.root / ".claude").glob("*")}


def test_from_no_config_to_a_gate_that_holds(shop):
    shown = shop.run("init", cwd="src").stdout
    assert (
        "3 layers hold 12 of 12 JS or TS files" in shown
        and "domain -> db: 1\n    src/domain/d0.ts:1  ../db/b1" in shown
    )
    assert f"code-kit baseline --config ../{DRAFT}" in shown
    assert '      "mayImport": ["domain", "db"]\n' in shop.read(DRAFT)
    shop.run("baseline", code=2)
    draft = shop.read(DRAFT)
    accepted = shop.run("init", "--accept").stdout
    assert "excuses 1 violation" in accepted and "code-kit install" in accepted
    assert sorted(settings_files(shop)) == ["code-kit.baseline.json", "code-kit.json"] and shop.read(CONFIG) == draft
    shop.run("verify")
    shop.write({"src/db/b0.ts": importing("../ui/u1")}).run("verify", code=1)


def test_a_dry_run_writes_nothing(shop):
    assert shop.json("init", "--dry-run")["draft"] is None
    assert not (shop.root / ".claude").exists()
    shop.run("init")
    before = settings_files(shop)
    assert "record 1 violation" in shop.run("init", "--accept", "--dry-run").stdout
    assert settings_files(shop) == before


def test_an_untouched_draft_is_renewed_and_an_edited_one_is_not_lost(shop):
    shop.run("init")
    shop.write({f"src/jobs/j{n}.ts": importing("../db/b0") for n in range(4)}).run("init")
    assert '"jobs"' in shop.read(DRAFT)
    edited = "// Mine.\n" + shop.read(DRAFT)
    assert "has been edited" in shop.write({DRAFT: edited}).run("init", code=2).stderr
    assert shop.read(DRAFT) == edited
    shop.run("init", "--force")
    assert shop.read(DRAFT + ".bak") == edited != shop.read(DRAFT)


def test_an_edited_draft_is_validated_and_accepted_as_it_is(shop):
    assert "no .claude/code-kit.draft.json" in shop.run("init", "--accept", code=2).stderr
    layer = {"name": "ui", "paths": ["src/ui/**"], "mayImport": ["nothing"]}
    shop.write({DRAFT: {"version": 1, "layers": [layer]}})
    assert 'no layer "nothing"' in shop.run("init", "--accept", code=2).stderr
    assert list(settings_files(shop)) == ["code-kit.draft.json"]
    shop.write({DRAFT: '// Mine.\n{"version": 1}'}).run("init", "--accept")
    assert shop.read(CONFIG) == '// Mine.\n{"version": 1}'


def test_a_config_and_a_baseline_are_replaced_only_when_asked_and_with_backups(shop):
    shop.configure(cycles={"mode": "warn"}).write({BASELINE: {"version": 1, "violations": []}, CONFIG + ".bak": "old"})
    assert "--accept --force" in shop.run("init").stdout
    assert json.loads(shop.read(DRAFT))["cycles"] == {"mode": "warn"}
    before = settings_files(shop)
    assert "--force" in shop.run("init", "--accept", code=2).stderr
    assert settings_files(shop) == before
    assert shop.json("init", "--accept", "--force")["backups"] == [CONFIG + ".bak2", BASELINE + ".bak"]
    assert (shop.read(CONFIG + ".bak"), shop.read(CONFIG + ".bak2")) == ("old", before["code-kit.json"])
    assert shop.violations() == [] and len(shop.json("baseline")["violations"]) == 1


@pytest.mark.parametrize("files", [{}, {"a.ts": importing("./b"), "b.ts": ""}, {"src/a.ts": "", "src/b.ts": ""}])
def test_an_empty_or_flat_project_gets_the_cycle_rule(repo, files):
    assert "Found no layers" in repo.write(files).run("init").stdout
    repo.run("init", "--accept")
    assert "No import cycles" in repo.run("check").stdout


def test_a_second_draft_adds_its_rules_to_those_of_the_config_once(repo):
    files = {f"apps/{app}/package.json": {} for app in "abc"} | {f"lib/l{n}.ts": "" for n in range(3)}
    files |= {f"apps/{app}/main.ts": importing("../../lib/l0") for app in "abc"}
    own = {"paths": ["lib"], "public": ["l0.ts"]}
    repo.write(files | {"apps/a/slip.ts": importing("../b/main")}).configure(
        modules=[own], forbid=[{"name": "no-pg", "to": "package:pg"}]
    )
    shown = repo.run("init").stdout
    assert "Independent of each other: apps/*." in shown and "independent packages: 1" in shown
    repo.run("init", "--accept", "--force")
    again = repo.json("init", "--dry-run")["config"]
    assert [rule["paths"] for rule in again["modules"]] == [["lib"], ["apps/*"]]
    assert [rule["name"] for rule in again["forbid"]] == ["no-pg", "no-code-outside-layers"]
