import json
import os
import shlex

import pytest
from support import BASELINE, CONFIG, LAYERS, Repo

ORDER = "src/domain/order.ts"
BAD = "import { client } from '../db/client';\n"
BODY = "".join(f"export const value{n} = {n};\n" for n in range(10))
DOMAIN, *OTHERS = LAYERS


@pytest.fixture
def branch(layered):
    """A branch off a main that has one baselined violation, of a type."""
    layered.write({"src/ui/old.ts": BAD.replace("import", "import type") + BODY}).run("baseline", "--write")
    layered.commit().git("switch", "-qc", "feature")
    return layered


def failures(repo, *arguments):
    return [failure["kind"] for failure in repo.json("verify", *arguments, code=1)["failures"]]


def test_a_new_violation_fails_and_a_warning_does_not(branch):
    branch.run("verify")
    assert branch.write({ORDER: BAD}).violations("verify", code=1) == [("layer", ORDER, "src/db/client.ts")]
    branch.configure(layers=[DOMAIN | {"mode": "warn"}, *OTHERS]).commit()
    assert "[warning]" in branch.run("verify", "--base", "HEAD").stdout


def test_a_moved_file_or_a_changed_alias_is_caught(branch):
    branch.git("mv", "src/db/client.ts", "src/db/pool.ts")
    branch.git("mv", "src/domain/order.ts", "src/db/client.ts")
    branch.configure(layers=LAYERS, importAliases={"lib": "src/db"}).write({"src/domain/a.ts": "import 'lib/pool';"})
    assert ("layer", "src/domain/a.ts", "src/db/pool.ts") in branch.violations("verify", code=1)


def test_a_renamed_file_keeps_its_entry(branch):
    branch.git("mv", "src/ui/old.ts", "src/ui/renamed.ts")
    branch.commit().run("verify")
    branch.run("baseline", "--write")
    branch.commit().run("verify")


def test_a_baselined_type_import_cannot_become_a_runtime_one(branch):
    assert branch.write({"src/ui/old.ts": BAD}).violations("verify", code=1)
    branch.write({BASELINE: branch.read(BASELINE).replace("true", "false")})
    assert failures(branch) == ["baseline"]


def test_a_baseline_cannot_be_recorded_anew(branch):
    branch.write({ORDER: BAD, BASELINE: None}).run("baseline", "--write")
    assert failures(branch.commit()) == ["baseline"]


def test_a_baseline_cannot_be_grown_in_advance(branch):
    branch.write({BASELINE: branch.read(BASELINE).replace("old.ts", "planned.ts"), "src/ui/old.ts": ""})
    assert failures(branch) == ["baseline"]


def test_a_fixed_import_passes_and_cannot_come_back(branch):
    old = branch.read("src/ui/old.ts")
    assert "code-kit baseline --write" in branch.write({"src/ui/old.ts": ""}).commit().run("verify").stdout
    assert branch.write({"src/ui/old.ts": old}).violations("verify", "--base", "HEAD", code=1)


@pytest.mark.parametrize(
    "config",
    [
        {"layers": [DOMAIN | {"mayImport": ["db"]}, *OTHERS]},
        {"layers": [DOMAIN | {"mode": "warn"}, *OTHERS]},
        {"layers": [DOMAIN | {"exclude": [ORDER]}, *OTHERS]},
        {"layers": [DOMAIN, OTHERS[0] | {"paths": ["nowhere"]}, OTHERS[1]]},
        {"layers": LAYERS, "ignore": [ORDER]},
        {"layers": LAYERS, "exceptions": [{"from": ORDER}]},
        None,
    ],
)
def test_a_rule_cannot_be_widened_in_the_change_that_needs_it(branch, config):
    branch.write({CONFIG: config and {"version": 1, **config}}).commit().run("verify")
    output = branch.write({ORDER: BAD}).run("verify", code=1).stdout
    assert f"{ORDER}:1" in output
    assert "Land the rule change first" in output
    branch.run("verify", "--allow-loosening")


def test_an_alias_cannot_hide_a_new_import(layered):
    layered.configure(layers=LAYERS, importAliases={"@db": "src/db"}).commit().git("switch", "-qc", "feature")
    layered.configure(layers=LAYERS).write({ORDER: "import '@db/client';"}).run("verify", code=1)


def test_a_config_deleted_from_a_subfolder_still_counts(repo):
    repo.write({f"app/{CONFIG}": {"version": 1, "layers": LAYERS}}).commit()
    repo.write({f"app/{CONFIG}": None, f"app/{ORDER}": BAD}).run("verify", cwd="app", code=1)


def test_a_file_that_cannot_be_read_fails_unless_ignored(branch):
    branch.write({ORDER: " " * (11 << 20), "uncovered.ts": BAD.encode("utf-16")})
    assert failures(branch) == ["oversized"]
    branch.configure(layers=LAYERS, ignore=[ORDER]).run("verify")


def test_staged_judges_what_is_about_to_be_committed(branch, tmp_path):
    branch.write({ORDER: BAD, "src/domain/intended.ts": BAD}).git("add", "-N", "src/domain/intended.ts")
    branch.run("verify", "--staged")
    branch.git("add", ORDER)
    branch.write({ORDER: "", CONFIG: {"version": 1}}).run("verify", "--staged", code=1)
    os.replace(branch.root / ".git/index", tmp_path / "index")
    branch.git("read-tree", "HEAD")
    branch.run("verify", "--staged", env={"GIT_INDEX_FILE": str(tmp_path / "index")}, code=1)


def test_at_judges_a_commit(branch):
    branch.write({ORDER: BAD}).commit().git("switch", "-q", "main")
    branch.run("verify", "--at", "feature", code=1)
    assert "no commit called" in branch.run("baseline", "--at", "nothing", code=2).stderr


@pytest.mark.parametrize("arguments", [[], ["--base", "origin/main"]])
def test_a_shallow_clone_is_told_the_fetch_that_mends_it(branch, tmp_path, arguments):
    branch.commit().git("clone", "-q", "--depth=1", branch.root.as_uri(), tmp_path / "shallow")
    clone = Repo(tmp_path / "shallow", git=False)
    command = clone.run("verify", *arguments, code=2).stderr.partition("Run: ")[2].partition(" (")[0]
    for step in command.split(" && "):
        clone.git(*shlex.split(step)[1:])
    clone.run("verify", *arguments)


def test_a_shallow_clone_without_the_merge_base_never_passes(branch, tmp_path):
    branch.commit().git("clone", "-q", "--depth=1", "--no-single-branch", branch.root.as_uri(), tmp_path / "shallow")
    assert "git fetch --unshallow" in Repo(tmp_path / "shallow", git=False).run("verify", code=2).stderr


def test_only_without_any_base_is_the_baseline_enough(layered, tmp_path):
    layered.git("branch", "-m", "trunk")
    assert "baseline alone" in layered.run("verify").stderr
    layered.git("clone", "-q", ".", tmp_path / "clone")
    assert Repo(tmp_path / "clone", git=False).json("verify")["base"] == layered.git("rev-parse", "HEAD")
    layered.git("remote", "add", "origin", tmp_path / "clone")
    assert "git fetch origin" in layered.run("verify", code=2).stderr


def test_sarif_keeps_its_fingerprints_when_lines_move(branch):
    def result(text):
        branch.write({"src/domain/a [b]%.ts": text})
        (found,) = json.loads(branch.run("verify", "--format", "sarif", code=1).stdout)["runs"][0]["results"]
        return found

    first, moved = result(BAD), result("\n" + BAD)
    assert first["partialFingerprints"] == moved["partialFingerprints"]
    assert moved["locations"][0]["physicalLocation"]["region"] == {"startLine": 2}
    assert moved["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "src/domain/a%20%5Bb%5D%25.ts"
    assert r"a \[b\]" in moved["message"]["text"]


@pytest.mark.parametrize("output", ["text", "github"])
def test_a_file_name_is_never_a_workflow_command(branch, output):
    branch.write({"src/domain/a,b:%\n::warning::x.ts": "import '../db/x\\n::warning::y';"})
    lines = branch.run("verify", "--format", output, code=1).stdout.splitlines()
    commands = [line.partition("line=")[0] for line in lines if line.lstrip().startswith("::")]
    assert commands == ["::error file=src/domain/a%2Cb%3A%25%0A%3A%3Awarning%3A%3Ax.ts,"] * (output == "github")


@pytest.mark.parametrize("then", [("mv", "src/ui/second.ts", "src/ui/third.ts"), ("rm", "src/ui/second.ts")])
def test_a_rewritten_entry_is_no_growth_when_its_file_moves_again_or_goes(branch, then):
    branch.git("mv", "src/ui/old.ts", "src/ui/second.ts")
    branch.run("baseline", "--write")
    branch.commit().git(*then)
    branch.run("verify")
    branch.commit().run("verify")


def test_a_file_that_cannot_be_read_fails_if_a_chain_could_run_through_it(layered):
    layered.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mustNotReach": {"layers": ["db"]}}])
    layered.write({"a.ts": "import './b';", "b.ts": "import './src/db/client';".encode("utf-16")}).run("verify")
    assert failures(layered.write({"src/ui/page.ts": "import '../../a';"})) == ["unreadable"]


def test_a_project_that_moves_is_compared_with_its_old_place(branch):
    (branch.root / "app").mkdir()
    branch.git("mv", "src", ".claude", "app")
    branch.commit().run("verify", cwd="app")
    loose = {"version": 1, "layers": [DOMAIN | {"mayImport": ["db"]}, *OTHERS]}
    branch.write({f"app/{CONFIG}": loose, f"app/{ORDER}": BAD})
    assert "Land the rule change first" in branch.run("verify", cwd="app", code=1).stdout


def test_renaming_a_layers_folder_loosens_nothing(layered):
    layered.configure(layers=LAYERS, cycles={})
    layered.write({"src/domain/a.ts": "import './b';", "src/domain/b.ts": "import './a';"}).run("baseline", "--write")
    layered.commit().move("src/domain", "src/core")
    layered.configure(layers=[DOMAIN | {"paths": ["src/core"]}, *OTHERS], cycles={}).run("verify")


def test_an_import_of_a_manifest_does_not_stand_for_the_files_beside_it(layered):
    layered.write({"src/db/package.json": {}, ORDER: "import '../db/package.json';"}).run("baseline", "--write")
    layered.commit().write({ORDER: BAD}).run("verify", code=1)


@pytest.mark.parametrize(
    "rules",
    [
        {"cycles": {}},
        {"layers": [{"name": "a", "paths": ["a.ts"], "mayImport": [], "mustNotReach": {"packages": ["pg"]}}]},
    ],
)
def test_a_new_cycle_or_chain_is_shown_at_the_import_that_the_branch_added(repo, rules):
    repo.configure(**rules).write({"a.ts": "import './b';", "b.ts": "import './z';", "z.ts": ""}).commit()
    repo.write({"z.ts": "import './a';\nimport 'pg';"})
    assert repo.run("verify", "--format", "github", code=1).stdout.startswith("::error file=z.ts")


def test_file_names_from_lint_staged_are_accepted_and_a_mistyped_base_is_not(branch):
    branch.write({ORDER: BAD}).git("add", "-A")
    assert branch.violations("verify", "--staged", branch.root / "src/ui/page.ts", code=1)
    assert "does not exist" in branch.run("verify", "main", code=2).stderr
