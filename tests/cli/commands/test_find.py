import pytest


@pytest.fixture
def cart(repo):
    files = {
        "lib/cart.ts": "export const useCart = 1, useCartTotal = 2;",
        "lib/Button.tsx": "export default 1;",
        "lib/loop.ts": "export * from './index';",
        "lib/index.ts": "export * from './loop';\nexport * from './cart';\n"
        "export { default as Button } from './Button';\nexport { useState } from 'react';",
        "app/page.ts": "import { useCart, Button, useState } from '../lib';",
        "app/page.test.ts": "import { type useCart } from '../lib/cart';\nimport './page.test';",
        "app/total.ts": "import { useCartTotal } from '../lib';\nimport { useCart } from 'other';",
        "docs/Cart.md": "",
    }
    return repo.write(files)


def origins(repo, *arguments):
    found = repo.json("find", *arguments)["names"]
    return [(name["file"] or name["package"], [use["from"] for use in name["uses"]]) for name in found]


def test_a_name_is_followed_through_barrels_to_each_place_that_declares_it(cart):
    assert cart.run("find", "useCart").stdout.splitlines() == [
        "useCart comes from lib/cart.ts, and is imported 2 times:",
        "  app/page.test.ts:1  ../lib/cart",
        "  app/page.ts:1  ../lib",
        "useCart comes from other, and is imported 1 time:",
        "  app/total.ts:2  other",
    ]
    assert origins(cart, "Button") == [("lib/Button.tsx", ["app/page.ts"])]
    assert origins(cart, "useState") == [("react", ["app/page.ts", "lib/index.ts"])]


def test_paths_match_by_part_in_any_case_or_by_glob(cart):
    assert cart.json("find", "CART")["files"] == ["docs/Cart.md", "lib/cart.ts"]
    assert cart.json("find", "*.tsx")["files"] == ["lib/Button.tsx"]
    assert cart.run("find", "lib/", "--limit", 1).stdout.splitlines()[-1].startswith("  ... and 3 more")


def test_a_package_shows_its_importers(cart):
    assert [use["from"] for use in cart.json("find", "react")["packageUses"]] == ["lib/index.ts"]


def test_orphans_are_imported_by_no_other_file(cart):
    assert cart.json("find", "--orphans") == {"orphans": ["app/page.test.ts", "app/page.ts", "app/total.ts"]}
    assert cart.run("find", "--orphans", "page", "--exclude", "**/*.test.ts").stdout == "app/page.ts\n"


def test_an_unknown_name_gets_the_nearest(cart):
    assert 'Did you mean "useCart"?' in cart.run("find", "useCrat", code=2).stderr
    assert 'Did you mean "lib/cart.ts"?' in cart.run("find", "lib/crat.ts", code=2).stderr
    assert "--orphans" in cart.run("find", code=2).stderr


def test_a_name_comes_from_a_starred_package_and_a_removed_one_from_nowhere(repo):
    files = {
        "outside.ts": "export * from 'react';\nexport const own = 1;",
        "inside.ts": "export * from './a';",
        "a.ts": "export const a = 1;",
        "user.ts": "import { useState } from './outside';\nimport { removed } from './inside';",
    }
    assert origins(repo.write(files), "useState") == [("react", ["user.ts"])]
    assert origins(repo, "removed") == [(None, ["user.ts"])]
