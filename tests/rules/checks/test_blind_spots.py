"""A branch may not keep a rule from judging. What was already so on the base stays a notice."""

import pytest
from gate_support import failures, verdict
from hook_support import Agent
from support import CONFIG, LAYERS

NEW = "src/domain/new.ts"
ORDER = "src/domain/order.ts"
ALIASES = {"compilerOptions": {"paths": {"@app/*": ["./src/*"]}}}
BROKEN = '{"compilerOptions": {"strict": true "paths": {"@app/*": ["./src/*"]}}}'
UTF_16 = "export * from './db/client';".encode("utf-16")


@pytest.fixture
def monorepo(layered):
    return layered.write(
        {
            ".gitignore": "dist\ngenerated\n*.gen.js\n",
            "tsconfig.json": {"extends": "./settings/base.json"},
            "settings/base.json": {"compilerOptions": {"paths": {"@app/*": ["../src/*"]}}},
            "package.json": {"workspaces": ["packages/*"], "dependencies": {"lib": "*", "client": "*"}},
            "packages/lib/package.json": {"name": "lib", "exports": {"./*": "./dist/*.js"}},
            "packages/lib/tsconfig.json": {"compilerOptions": {"outDir": "dist", "rootDir": "src"}},
            "packages/lib/src/a.ts": "",
            "packages/client/package.json": {"name": "client", "main": "generated/index.js"},
            "src/ui/uses.ts": "import 'lib/a';\nimport '@app/domain/order';\n",
        }
    ).commit()


@pytest.mark.parametrize(
    ("files", "failure"),
    [
        ({NEW: "import './missing';"}, ("unresolved", NEW)),
        ({NEW: "import '@/db/client';"}, ("unresolved", NEW)),
        ({NEW: "import './Order';"}, ("unresolved", NEW)),
        ({NEW: "import 'lib/typo';"}, ("unresolved", NEW)),
        ({NEW: "import '../../../outside';"}, ("unresolved", NEW)),
        ({NEW: "import { a,\n"}, ("syntax", NEW)),
        ({ORDER: None, "src/domain/orders.ts": ""}, ("unresolved", "src/db/client.ts")),
        ({"packages/lib/src/a.ts": None}, ("unresolved", "src/ui/uses.ts")),
        ({"settings/base.json": BROKEN}, ("settings", "settings/base.json")),
        ({"settings/base.json": None}, ("settings", "tsconfig.json")),
        ({"tsconfig.json": None}, ("unresolved", "src/ui/uses.ts")),
        ({"packages/lib/package.json": None}, ("unresolved", "src/ui/uses.ts")),
        ({"packages/lib/package.json": "{"}, ("unresolved", "src/ui/uses.ts")),
        ({"package.json": {"dependencies": {"lib": "*"}}}, ("unresolved", "src/ui/uses.ts")),
        ({"src/index.ts": UTF_16, NEW: "import { client } from '..';"}, ("unreadable", "src/index.ts")),
        ({"src/index.ts": "export * from '@/db/client';", NEW: "import '..';"}, ("unresolved", "src/index.ts")),
        ({"src/db/client.ts": None, "src/db/README.md": "", "src/data/client.ts": ""}, ("glob", CONFIG)),
    ],
)
def test_what_a_branch_makes_unjudgeable_fails_it(monorepo, files, failure):
    assert failure in failures(monorepo.write(files))
    assert verdict(monorepo.commit()).passes


@pytest.mark.parametrize(
    "files",
    [
        {NEW: "import './generated/api';\nimport './generated';\nimport './routes.gen';\nimport 'client';"},
        {NEW: "import(name);\nnew URL('./made-later.db', import.meta.url);\nimport 'outside-package';"},
        {"scripts/a.ts": "import './missing';", "scripts/tsconfig.json": BROKEN, "scripts/b.ts": UTF_16},
        {"src/helper.ts": "import './missing';\nexport const a = 1;", NEW: "import { a } from '../helper';"},
        {"packages/lib/package.json": None, "packages/lib/src/a.ts": None},
    ],
)
def test_what_no_rule_depends_on_or_is_generated_passes(monorepo, files):
    assert verdict(monorepo.write(files)).passes


@pytest.mark.parametrize(
    "rules",
    [
        {"layers": LAYERS, "exceptions": [{"from": "src", "to": "~icons"}]},
        {"layers": [LAYERS[0] | {"mode": "warn"}, *LAYERS[1:]]},
        {"layers": LAYERS, "ignore": [NEW]},
    ],
)
def test_a_rule_that_is_lifted_from_an_unresolved_import_must_land_first(layered, rules):
    assert failures(layered.configure(**rules).write({NEW: "import '~icons/a';"})) == [("unresolved", NEW)]
    found = verdict(layered.write({NEW: None}).commit().write({NEW: "import '~icons/a';"}))
    assert found.passes
    assert found.report.idle_exceptions == []


def test_generated_code_is_judged_where_it_would_be(monorepo):
    monorepo.write({".gitignore": "src/db/index.ts", "src/db/index.ts": "", NEW: "import '../db';"})
    assert [found.entry.target for found in verdict(monorepo).report.violations] == ["src/db/index.ts"]


def test_an_old_blind_spot_stays_a_notice_when_its_file_moves(layered):
    body = "import '@/missing';\nimport './missing';\nexport const sameAsBefore = 1;\n"
    layered.write({NEW: body}).commit().write({NEW: None, "src/domain/inner/moved.ts": body})
    assert verdict(layered).passes


def test_an_old_unreadable_barrel_fails_once_a_layer_imports_it(layered):
    layered.write({"src/index.ts": UTF_16}).commit()
    assert failures(layered.write({NEW: "import { client } from '..';"})) == [("unreadable", "src/index.ts")]


def test_a_file_on_a_chain_may_not_lose_its_import(layered):
    layered.configure(layers=[*LAYERS[:2], LAYERS[2] | {"mustNotReach": {"layers": ["db"]}}])
    layered.write({"src/ui/page.ts": "import '../util';", "src/util.ts": ""}).commit()
    assert failures(layered.write({"src/util.ts": "import '@/db/client';"})) == [("unresolved", "src/util.ts")]


def test_a_config_in_a_subfolder_is_named(layered):
    layered.write({f"packages/a/{CONFIG}": {"version": 1}})
    assert "packages/a has a config of its own" in layered.run("verify").stderr


def test_before_a_write_a_missing_target_passes_and_broken_settings_are_told(layered):
    agent = Agent(layered)
    assert agent.write(NEW, "import './not-yet';").is_silent
    layered.write({"tsconfig.json": BROKEN})
    reply = agent.write(NEW, "import '@app/db/client';")
    assert "@app/db/client may not have been checked, because of tsconfig.json: not valid JSON" in reply.notice
