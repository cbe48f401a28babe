"""Nothing that is stored is lost: an entry goes only when its violation is seen to be gone."""

import json

import pytest
from support import BASELINE, CONFIG, LAYERS

ORDER = "src/domain/order.ts"


@pytest.fixture
def recorded(layered):
    settings = {
        "tsconfig.json": {"extends": "./base.json"},
        "base.json": {"compilerOptions": {"paths": {"@app/*": ["./src/*"]}}},
    }
    layered.write(settings | {ORDER: "import { client } from '@app/db/client';\nexport const order = client;\n"})
    layered.run("baseline", "--write")
    return layered.commit()


def importers(repo):
    return [entry["from"] for entry in json.loads(repo.read(BASELINE))["violations"]]


@pytest.mark.parametrize(
    "files",
    [
        {"tsconfig.json": {"extends": "./bse.json"}},
        {"tsconfig.json": None},
        {ORDER: "import { client } from '@/db/client';"},
        {ORDER: None, "src/core/order.ts": "import { client } from '@app/db/client';\nexport const order = client;\n"},
    ],
)
def test_an_entry_that_is_out_of_sight_is_kept(recorded, files):
    assert "dropped 0" in recorded.write(files).run("baseline", "--write").stdout
    assert importers(recorded) == [ORDER]


def test_a_fixed_entry_goes_though_its_file_imports_generated_code(recorded):
    recorded.write({ORDER: "import './generated/api';"}).run("baseline", "--write")
    assert importers(recorded) == []


def test_a_draft_neither_writes_the_baseline_nor_calls_an_entry_fixed(recorded):
    recorded.write({"draft.json": {"version": 1, "cycles": {}}})
    assert "init --accept" in recorded.run("baseline", "--write", "--config", "draft.json", code=2).stderr
    assert "Fixed" not in recorded.run("baseline", "--config", "draft.json").stdout
    recorded.run("baseline", "--write", "--config", CONFIG)
    assert importers(recorded) == [ORDER]


@pytest.mark.parametrize("commits", [False, True])
def test_an_entry_follows_a_port_to_typescript_and_no_unrelated_namesake(layered, commits):
    old = {
        "src/domain/a.js": "const { client } = require('../db/client');\nmodule.exports = (one) => client + one;",
        "src/domain/old/index.ts": "import '../../db/client';\nexport function legacyReport() {}",
    }
    layered.configure(layers=LAYERS).write(old).run("baseline", "--write")
    new = {
        "src/domain/a.ts": "import * as db from '../db/client';\nexport class Ported {}",
        "src/domain/pay/index.ts": "import { client } from '../../db/client';\nexport class Pay { db = client; }",
    }
    layered.commit().write(dict.fromkeys(old) | new)
    if commits:
        layered.commit()
    assert [found[1] for found in layered.violations()] == ["src/domain/pay/index.ts"]
