import pytest
from rule_support import importing, layer, pairs

WORKSPACE = {
    "package.json": {"workspaces": ["libs/*"]},
    "libs/db/package.json": {"name": "@acme/db"},
    "libs/db/index.ts": "",
}


@pytest.mark.parametrize(
    ("pattern", "specifier", "package"),
    [
        ("pg", "pg/lib/x", "pg"),
        ("pg", "pg-format", None),
        ("@aws-sdk/*", "@aws-sdk/client-s3/dist/x", "@aws-sdk/client-s3"),
        ("lodash/fp", "lodash/fp", "lodash"),
        ("lodash/fp", "lodash", None),
        ("node:fs", "fs/promises", "node:fs"),
        ("fs", "node:fs", "node:fs"),
        ("node:*", "path", "node:path"),
        ("@acme/db", "@acme/db", "@acme/db"),
        ("pg", "../node_modules/pg/index.js", "pg"),
        ("**", "./y", None),
    ],
)
def test_a_pattern_matches_the_specifier_or_its_package(pattern, specifier, package):
    found = pairs(WORKSPACE | {"a/x.ts": importing(specifier)}, layers=[layer("a", denyPackages=[pattern])])
    assert found == ({("a/x.ts", package)} if package else set())
