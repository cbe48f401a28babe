import shutil

import pytest
from importing_support import each_importing_all, translated
from rule_support import importing

from code_kit.errors import UserError

ZONES = [
    {"name": "db", "patterns": ["src/db/**"]},
    {"name": "ui", "patterns": ["ui/**"], "root": "src"},
    {"name": "rest", "patterns": ["src/**"]},
]
BOUNDARIES = {"zones": ZONES, "rules": [{"from": "ui", "allow": ["rest"]}]}
FILES = each_importing_all("src/db/a.ts", "src/ui/a.ts", "src/ui/b.ts", "src/x.ts", "other.ts")


def judged(boundaries=BOUNDARIES, files=FILES, rules=(), **fields):
    document = {"boundaries": boundaries, "rules": {"circular-dependencies": "off", **dict(rules)}, **fields}
    return translated(".fallowrc.json", document, files)


def test_the_first_zone_wins_and_one_without_a_rule_is_free():
    assert judged().pairs == {("src/ui/a.ts", "src/db/a.ts"), ("src/ui/b.ts", "src/db/a.ts")}


def test_types_may_be_allowed_and_a_barrel_hides_nothing():
    files = {
        "src/db/a.ts": "export const a = 1;",
        "src/x.ts": "export { a } from './db/a';",
        "src/ui/type.ts": "import type { a } from '../db/a';",
        "src/ui/value.ts": "import { a } from '../x'; a;",
    }
    boundaries = {"zones": ZONES, "rules": [{"from": "ui", "allow": ["rest"], "allowTypeOnly": ["db"]}]}
    assert judged(boundaries, files).pairs == {("src/ui/value.ts", "src/db/a.ts")}


def test_a_preset_with_discovered_folders_and_public_files():
    app, index, inner = "lib/app/a.ts", "lib/features/a/index.ts", "lib/features/a/inner.ts"
    other, shared = "lib/features/b/index.ts", "lib/utils/a.ts"
    files = each_importing_all(app, index, inner, other, shared) | {
        "tsconfig.json": {"compilerOptions": {"rootDir": "./lib"}}
    }
    outcome = judged({"preset": "bulletproof", "presetPublicFiles": True}, files)
    assert outcome.targets_of(app) == {inner}
    assert outcome.targets_of(index) == {app, other}
    assert outcome.targets_of(shared) == {app, index, inner, other}
    own_rule = judged({"preset": "bulletproof", "rules": [{"from": "features/a", "allow": ["features/b"]}]}, files)
    assert own_rule.targets_of(index) == {app, shared}


def test_ignored_and_overridden_files():
    assert judged(ignorePatterns=["src/ui/*", "!src/ui/b.ts"]).pairs == {("src/ui/b.ts", "src/db/a.ts")}
    off = {"files": ["**/b.ts"], "rules": {"boundary-violation": "off"}}
    assert judged(overrides=[off]).pairs == {("src/ui/a.ts", "src/db/a.ts")}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"production": True}, '"production"'),
        ({"rules": {"boundary-violation": "off"}}, '"off"'),
        ({"overrides": [{"files": ["a"], "rules": {"boundary-violation": "warn"}}]}, "override"),
        ({"boundaries": {"zones": ZONES, "rules": [{"from": "ui", "allow": ["typo"]}]}}, '"typo"'),
    ],
)
def test_what_cannot_be_said_is_left_out(fields, reason):
    outcome = judged(**fields)
    assert outcome.config == {"version": 1}
    assert reason in outcome.untranslated["boundary-violation:ui"]


def test_toml_extends_and_the_checks_that_are_on_by_default():
    toml = 'extends = ["base.json"]\n[rules]\nboundary-violation = "warn"\nunused-files = "off"\n'
    outcome = translated("fallow.toml", toml, {"base.json": {"boundaries": BOUNDARIES}})
    assert [rule["mode"] for rule in outcome.config["forbid"]] == ["warn"]
    assert "cycles" in outcome.config
    assert "unlisted-dependency" in outcome.untranslated
    assert "unused-file" not in outcome.untranslated
    with pytest.raises(UserError, match="fallow config show"):
        translated(".fallowrc.json", {"extends": "https://example.com/base.json"})


def test_banned_imports():
    banned = {"id": "old", "kind": "banned-import", "specifiers": ["moment", "@a/ui/*"], "zones": ["ui"]}
    files = {
        "pack.json": {"name": "team", "rules": [banned, {"id": "calls", "kind": "banned-call"}]},
        "src/ui/a.ts": importing("moment/locale/nl", "moment-timezone", "@a/ui"),
        "src/ui/b.ts": importing("moment", "@a/ui/inner"),
        "src/x.ts": importing("moment"),
    }
    outcome = judged(files=files, rulePacks=["pack.json"])
    assert outcome.pairs == {("src/ui/a.ts", "moment"), ("src/ui/b.ts", "moment"), ("src/ui/b.ts", "@a/ui")}
    assert "team/calls" in outcome.untranslated


def test_a_pack_inside_the_config_with_names_and_exact_specifiers():
    banned = {"id": "a", "kind": "banned-import", "specifiers": ["lib"], "denyNames": ["a"], "matchSubpaths": False}
    files = {
        "denied.ts": "import { a } from 'lib';",
        "later.ts": "import('lib');",
        "fine.ts": "import { b } from 'lib'; import { a } from 'lib/x';",
    }
    outcome = judged(files=files, rulePacks=[{"name": "team", "rules": [banned]}])
    assert outcome.pairs == {("denied.ts", "lib"), ("later.ts", "lib")}


@pytest.mark.parametrize(
    ("fields", "modes"),
    [
        ({}, ["block"]),
        ({"rules": {"circular-dependency": "off"}}, []),
        ({"rules": {"circular-dependencies": "warn"}}, ["warn"]),
        ({"rules": {"cycles": "off"}}, []),
        ({"rules": {"circular-dependency": "warn", "cycles": "off"}}, ["warn"]),
        ({"overrides": [{"files": ["*.ts"], "rules": {"cycles": "off"}}]}, []),
        ({"ignoreFindings": ["*.ts"]}, []),
        ({"ignoreFindings": ["a.ts"]}, ["block"]),
    ],
)
def test_the_severity_of_cycles_under_each_of_its_names(fields, modes):
    outcome = translated(".fallowrc.json", fields, each_importing_all("a.ts", "b.ts"))
    assert list({"block" if found.blocks else "warn" for found in outcome.violations}) == modes


def test_of_the_banned_dependencies_the_most_specific_counts():
    banned = {"lodash": {"reason": "Large.", "replacement": "remeda"}, "lodash/fp": {"severity": "warn"}}
    banned |= {"@old/*": "", "@old/ok": {"severity": "off"}}
    specifiers = ["lodash/get", "npm:lodash@4/get", "lodash/fp/x", "lodash-es", "@old/a/b", "@old/ok/x", "moment"]
    files = {f"{number}.ts": importing(specifier) for number, specifier in enumerate(specifiers)}
    files["base.json"] = {"bannedDependencies": ["moment"]}
    outcome = judged(files=files, bannedDependencies=banned, extends="base.json", rules={"policy-violation": "warn"})
    verdicts = {found.entry.source: found.blocks for found in outcome.violations}
    assert verdicts == {"0.ts": True, "1.ts": True, "2.ts": False, "4.ts": True, "6.ts": True}
    assert "Large. Use remeda instead." in [rule.get("why") for rule in outcome.config["forbid"]]


def test_a_ban_that_another_replaces_in_some_files_is_listed():
    outcome = judged(bannedDependencies={"lodash": "", "lodash/fp": {"files": ["src/**"]}})
    assert "banned-dependency:lodash, for lodash/fp outside the files of its own entry" in outcome.untranslated


@pytest.mark.parametrize(
    ("entry", "ignored", "expected"),
    [
        ({"workspaces": ["@w/*"]}, [], "packages/a packages/b"),
        ({"workspaces": [".", "packages/a"]}, [], "src packages/a"),
        ({"allowWorkspaces": ["."]}, [], "packages/a packages/b"),
        ({"workspaces": ["packages/**"], "allowWorkspaces": ["@w/a"]}, [], "packages/b"),
        ({"files": ["packages/**"], "exclude": ["**/b/**"]}, [], "packages/a"),
        ({}, ["packages/*", "!@w/b"], "src packages/b"),
    ],
)
def test_the_workspaces_of_a_banned_dependency(entry, ignored, expected):
    files = {f"{folder}/x.ts": importing("moment") for folder in ("src", "packages/a", "packages/b")}
    files |= {f"packages/{name}/package.json": {"name": f"@w/{name}"} for name in "ab"}
    files["package.json"] = {"name": "root", "workspaces": ["packages/*"]}
    outcome = judged({}, files, bannedDependencies={"moment": entry}, ignoreWorkspaces=ignored)
    assert outcome.pairs == {(f"{folder}/x.ts", "moment") for folder in expected.split()}


@pytest.mark.skipif(not shutil.which("node"), reason="It takes Node to evaluate a script.")
def test_a_config_that_is_a_script():
    script = "const banned: string[] = ['moment']; export default { bannedDependencies: banned };"
    assert translated("fallow.config.mts", script, {"a.ts": importing("moment")}).pairs == {("a.ts", "moment")}
