from rule_support import importing, pairs


def test_only_the_nearest_manifest_counts():
    files = {
        "package.json": {"workspaces": ["*"], "dependencies": {"hoisted": "1"}},
        "b/package.json": {"name": "b"},
        "b/index.ts": importing("hoisted"),
        "a/package.json": {"name": "a", "peerDependencies": {"react": "1"}, "devDependencies": {"@types/x__y": "1"}},
        "a/index.ts": importing("react/jsx-runtime", "hoisted", "b", "a", "fs", "virtual:icons"),
        "a/types.ts": "import type { Y } from '@x/y';",
        "a/value.ts": importing("@x/y"),
    }
    found = pairs(files, undeclaredPackages={"paths": ["a/**"]})
    assert found == {("a/index.ts", "hoisted"), ("a/index.ts", "b"), ("a/value.ts", "@x/y")}
