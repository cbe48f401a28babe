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


@pytest.mark.parametrize(("denied", "found"), [("@x/lib", {("lib/b.ts", "@x/lib")}), ("@x/*", set())])
def test_a_layers_own_package_is_denied_only_by_its_very_name(denied, found):
    files = {
        "lib/package.json": {"name": "@x/lib", "exports": "./index.ts"},
        "lib/index.ts": "",
        "lib/b.ts": importing("@x/lib"),
    }
    assert pairs(files, layers=[layer("lib", denyPackages=[denied])]) == found
