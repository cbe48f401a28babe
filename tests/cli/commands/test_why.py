import pytest
from question_support import importing


@pytest.fixture
def shop(layered):
    return layered.write(
        {
            "package.json": {"workspaces": ["packages/*"]},
            "packages/log/package.json": {"name": "@shop/log", "main": "index.ts"},
            "packages/log/index.ts": importing("node:fs"),
            "src/db/client.ts": importing("../domain/order", "pg/lib/x", "@shop/log"),
            "src/ui/page.ts": "import type { A } from '../db/client';\n" + importing("./list"),
            "src/ui/list.ts": importing("../db/client"),
        }
    )


def routes(repo, *arguments, **options):
    found = repo.json("why", *arguments, **options)["chains"]
    return [[chain[0]["from"], *(hop.get("to") or hop["specifier"] for hop in chain)] for chain in found]


def test_the_shortest_chain_comes_first_with_each_line(shop):
    assert shop.run("why", "src/ui/page.ts", "src/db/client.ts").stdout.splitlines() == [
        "Directly:",
        "  src/ui/page.ts:1  ../db/client -> src/db/client.ts  [type]",
        "2 imports:",
        "  src/ui/page.ts:2  ./list -> src/ui/list.ts",
        "  src/ui/list.ts:1  ../db/client -> src/db/client.ts",
    ]


def test_runtime_leaves_out_types(shop):
    found = routes(shop, "page.ts", "../db", "--runtime", cwd="src/ui")
    assert found == [["src/ui/page.ts", "src/ui/list.ts", "src/db/client.ts"]]


def test_an_end_is_a_layer_or_any_kind_of_package(shop):
    assert routes(shop, "db", "domain") == [["src/db/client.ts", "src/domain/order.ts"]]
    assert routes(shop, "db", "pg") == [["src/db/client.ts", "pg/lib/x"]]
    assert routes(shop, "db", "@shop/log") == [["src/db/client.ts", "packages/log/index.ts"]]
    assert routes(shop, "@shop/log", "fs") == [["packages/log/index.ts", "node:fs"]]


def test_a_path_wins_unless_the_name_has_a_prefix(shop):
    shop.write({"db/seed.ts": "", "pg/notes.ts": ""})
    assert routes(shop, "db", "domain") == routes(shop, "layer:db", "pg") == []
    assert len(routes(shop, "layer:db", "package:pg")) == 1


def test_the_limit_says_that_there_is_more(shop):
    found = shop.json("why", "ui", "db", "--limit", 1)
    assert (len(found["chains"]), found["more"]) == (1, True)


def test_a_chain_from_a_folder_into_its_part_starts_outside_that(shop):
    assert {route[0] for route in routes(shop, "src", "src/db")} == {"src/ui/list.ts", "src/ui/page.ts"}


def test_no_chain_is_an_answer(shop):
    assert shop.run("why", "domain", "ui").stdout == "No chain of imports leads from domain to ui.\n"


def test_a_commit_is_read_instead_of_the_tree(shop):
    assert routes(shop, "ui", "db", "--at", "HEAD") == []


@pytest.mark.parametrize(
    ("ends", "words"),
    [
        (("src/ui/pgae.ts", "db"), '"src/ui/page.ts"?'),
        (("ui", "layer:domian"), '"domain"?'),
        (("ui", "package:pgg"), '"pg"?'),
        (("pg", "ui"), "Name it as TO"),
    ],
)
def test_a_wrong_end_gets_the_way_out(shop, ends, words):
    assert words in shop.run("why", *ends, code=2).stderr


def test_direct_imports_share_one_heading(shop):
    lines = shop.run("why", "ui", "db").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["Directly:", "src/ui/list.ts:1", "src/ui/page.ts:1"]
