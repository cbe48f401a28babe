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


def test_what_a_runtime_or_host_supplies_needs_no_entry():
    docusaurus = importing("@theme/Layout", "@docusaurus/Link", "@generated/a", "@docusaurus/theme-common")
    files = {
        "package.json": {"name": "app", "dependencies": {"zod": "3"}},
        "a.ts": importing("bun", "bun:test", "vscode", "jsr:@std/path@1", "npm:chalk@5", "server-only"),
        "scripts/package.json": {"type": "module"},
        "scripts/run.js": importing("zod", "chalk"),
        "site/package.json": {"dependencies": {"@docusaurus/core": "3"}},
        "site/index.js": docusaurus,
        "deno/deno.json": {"workspace": ["a", "b"], "imports": {"path": "jsr:@std/path@1"}},
        "deno/a/deno.json": {"name": "@x/a", "exports": "./mod.ts"},
        "deno/a/mod.ts": importing("@x/b", "path/posix", "unmapped"),
        "deno/b/deno.json": {"name": "@x/b", "exports": "./mod.ts"},
        "deno/b/mod.ts": "",
    }
    assert pairs(files, undeclaredPackages={}) == {
        *(("a.ts", "server-only"), ("scripts/run.js", "chalk")),
        *(("site/index.js", "@docusaurus/theme-common"), ("deno/a/mod.ts", "unmapped")),
    }
