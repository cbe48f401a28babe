"""The manual's configs for `forbid` allow and refuse what it says."""

from pathlib import Path

from rule_support import violations

from code_kit.documents import parse_json

ROOT = Path(__file__).parents[3]


def recipe(name):
    return parse_json((ROOT / f"examples/rules/{name}.jsonc").read_bytes())


def broken(config, imports, files=None):
    """The rules that each import breaks, given as `importer target`. A target without `src/` is a package."""
    pairs = [line.split() for line in imports]
    texts = {path: "" for pair in pairs for path in pair if path.startswith("src/")} | (files or {})
    for source, target in pairs:
        texts[source] += f"export * from '{'../' * source.count('/') + target if target in texts else target}';\n"
    found = {line: set() for line in imports}
    for entry in (violation.entry for violation in violations(texts, **config)):
        found[f"{entry.source} {entry.target or entry.package}"].add(entry.name or entry.rule)
    return {line: " ".join(sorted(rules)) for line, rules in found.items()}


def test_the_example():
    expected = {
        "src/features/a/x.ts src/features/a/y.ts": "no-deep-relatives",
        "src/features/a/x.ts src/features/b/y.ts": "no-deep-relatives own-feature",
        "src/core/a.ts zod": "",
        "src/core/a.ts node:fs": "pure-core",
        "src/a.ts vitest": "no-dev-packages",
        "src/a.test.ts vitest": "",
        "src/a.ts react-router": "own-link",
        "src/main.ts src/chart.ts": "charts-load-late",
        "src/chart.ts mermaid": "charts-load-late",
    }
    section = (ROOT / "docs/rules.md").read_bytes().partition(b"# forbid\n")[2]
    config = parse_json(section.split(b"```")[1].removeprefix(b"json"))
    assert broken(config, expected, {"package.json": {"devDependencies": {"vitest": "1"}}}) == expected


def test_feature_sliced_design():
    expected = {
        "src/pages/home/ui/a.ts src/features/cart/index.ts": "",
        "src/features/cart/index.ts src/features/cart/model/a.ts": "",
        "src/shared/ui/a.ts src/shared/lib/a.ts": "",
        "src/entities/order/a.ts src/entities/user/@x/order.ts": "",
        "src/entities/item/a.ts src/entities/user/@x/order.ts": "own-slice",
        "src/features/login/a.ts src/features/cart/index.ts": "own-slice",
        "src/pages/home/ui/a.ts src/features/cart/model/a.ts": "module",
        "src/entities/order/a.ts src/features/cart/index.ts": "layer",
    }
    assert broken(recipe("feature-sliced"), expected) == expected


def test_domains_and_types():
    short = {
        "shop/feature shop/data": "",
        "shop/data shared/util": "",
        "shop/ui shop/model": "",
        "shop/feature users/model": "own-domain",
        "shared/ui users/model": "own-domain",
        "cart/ui users/data": "own-domain ui",
        "cart/model cart/data": "leaves",
    }
    expected = {" ".join(f"src/app/domains/{end}/a.ts" for end in pair.split()): rules for pair, rules in short.items()}
    assert broken(recipe("domains"), expected) == expected


def test_next_server_code():
    expected = {
        "src/app/page.tsx src/server/db/index.ts": "",
        "src/server/db/index.ts @prisma/client": "",
        "src/app/form.client.tsx src/server/actions/save.ts": "",
        "src/server/actions/save.ts src/server/db/index.ts": "",
        "src/app/form.client.tsx src/lib/env.ts": "server-stays-there",
        "src/lib/env.ts server-only": "server-stays-there",
        "src/app/route.ts @prisma/client": "one-way-to-the-database",
    }
    directives = {"src/app/form.client.tsx": "'use client';", "src/server/actions/save.ts": "'use server';"}
    assert broken(recipe("nextjs"), expected, directives) == expected
