from rule_support import importing, layer, pairs, violations

LAYERS = [layer("ui", mustNotReach={"layers": ["db"], "packages": ["node:fs"]}), layer("db")]
FILES = {
    "ui/page.ts": importing("../lib/a", "../lib/harmless"),
    "lib/a.ts": "import('./b');",
    "lib/b.ts": importing("../db/client"),
    "lib/harmless.ts": "import type { Row } from '../db/client';",
    "lib/unused.ts": importing("../db/client", "fs"),
    "db/client.ts": importing("./pool", "fs"),
    "db/pool.ts": "",
}


def test_each_import_up_to_the_first_forbidden_target_is_a_violation():
    found = violations(FILES, layers=LAYERS)
    chain = [("ui/page.ts", "lib/a.ts"), ("lib/a.ts", "lib/b.ts"), ("lib/b.ts", "db/client.ts")]
    assert {(item.entry.source, item.entry.target) for item in found} == set(chain)
    assert all([(hop.source, hop.target) for hop in item.chain()] == chain for item in found)
    assert {(item.entry.name, item.finding) for item in found} == {("ui", found[0].finding)}


def test_a_package_ends_a_chain():
    assert ("lib/b.ts", "node:fs") in pairs(FILES | {"lib/b.ts": importing("fs/promises")}, layers=LAYERS)


def test_excusing_one_import_excuses_the_chains_through_it():
    assert pairs(FILES, layers=LAYERS, exceptions=[{"from": "lib/b.ts", "to": "db"}]) == set()
