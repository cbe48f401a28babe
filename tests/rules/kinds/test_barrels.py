import pytest
from rule_support import layer, pairs

FILES = {
    "db/client.ts": "export const { client, rest: [pool] } = make();\nexport type Row = 1;\nexport default 1;",
    "db/legacy.js": "module.exports = { old: 1 };",
    "ok/log.ts": "export function log() {}",
    "hub/inner.ts": "export * from '../db/client';\nexport * from './index';",
    "hub/index.ts": "export * from './inner';\nexport * from '../ok/log';\nexport const own = 1;\n"
    "export { Pool } from 'pg';",
    "hub/named.ts": "export { default as db, type Row } from '../db/client';\nexport * as all from '../db/client';",
    "hub/two-steps.ts": "import { client as c } from '../db/client';\nconst wrapped = c;\n"
    "export { c as passed, wrapped };",
    "hub/old.ts": "export * from '../db/legacy';\nexport * from '../ok/log';",
}


@pytest.mark.parametrize(
    ("statement", "targets"),
    [
        ("import { log, own } from '../hub'", []),
        ("import { pool } from '../hub'", ["db/client.ts"]),
        ("import { Pool } from '../hub'", ["pg"]),
        ("import { type Row, log } from '../hub'", []),
        ("import nothing from '../hub'", []),
        ("import * as hub from '../hub'", ["db/client.ts", "pg"]),
        ("require('../hub/named')", ["db/client.ts"]),
        ("import { db } from '../hub/named'", ["db/client.ts"]),
        ("import { all } from '../hub/named'", ["db/client.ts"]),
        ("import { Row } from '../hub/named'", []),
        ("import { passed } from '../hub/two-steps'", ["db/client.ts"]),
        ("import { wrapped } from '../hub/two-steps'", []),
        ("import { old } from '../hub/old'", ["db/legacy.js"]),
        ("import { log } from '../hub/old'", []),
    ],
)
def test_a_name_is_judged_where_it_leaves_the_barrels(statement, targets):
    layers = [layer("a", mayImport=["ok"], mayImportTypes=["db"], denyPackages=["pg"]), layer("db"), layer("ok")]
    assert pairs(FILES | {"a/x.ts": statement}, layers=layers) == {("a/x.ts", target) for target in targets}


def test_a_long_ring_of_barrels():
    files = {f"hub/{n}.ts": f"export * from './{n + 1}';" for n in range(2000)}
    files |= {
        "hub/2000.ts": "export * from './0';\nexport * from '../db/client';",
        "a/x.ts": "import { pool } from '../hub/0';",
    }
    assert pairs(FILES | files, layers=[layer("a"), layer("db")]) == {("a/x.ts", "db/client.ts")}
