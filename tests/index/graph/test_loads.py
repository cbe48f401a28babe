"""`loads` and `also` in the graph, and which files are parsed for them."""

import pytest

from code_kit.index.graph import where
from code_kit.index.project import locate
from code_kit.index.queries.chains import chains_between
from code_kit.index.queries.cycles import find_cycles
from code_kit.index.queries.followed import Followed
from code_kit.index.queries.rollup import Framing, Side, roll_up
from code_kit.index.queries.sql import run_query
from code_kit.index.queries.tangles import file_tangles
from code_kit.index.queries.views import GRAPH_VIEWS
from code_kit.index.workspace import Workspace, ask_once
from code_kit.rules.config.model import NO_RULES

STATEMENTS = """
import { Type } from 'type';
import { type Inline } from 'inline';
import { Described } from 'described';
import { h, Node } from 'factory';
class X { @D a: Described; b: Type | Inline; c: Node = <p /> }
"""
AS_TYPE = "import {{ T }} from '{}'; let t: T;"


@pytest.fixture(autouse=True)
def in_the_repository(repo, monkeypatch):
    monkeypatch.chdir(repo.root)


def ask(repo, question):
    return ask_once(locate(repo.root), lambda workspace: question(workspace.graph(NO_RULES.graph_options)))


@pytest.mark.parametrize(
    ("tsconfig", "loaded"),
    [
        ({}, ""),
        ({"compilerOptions": {"verbatimModuleSyntax": True}}, "type inline described factory"),
        ({"compilerOptions": {"importsNotUsedAsValues": "preserve"}}, "type inline described factory"),
        ({"compilerOptions": {"preserveValueImports": True}}, "type described factory"),
        ({"compilerOptions": {"emitDecoratorMetadata": True}}, "described"),
        ({"compilerOptions": {"jsxFactory": "h"}}, "factory"),
        ({"extends": "./.svelte-kit/tsconfig.json"}, "type inline described factory"),
        ({"extends": "astro/tsconfigs/strict", "compilerOptions": {"verbatimModuleSyntax": False}}, ""),
        ({"extends": "@tsconfig/node22"}, ""),
    ],
    ids=str,
)
def test_the_tsconfig_says_what_is_kept(repo, tsconfig, loaded):
    repo.write({"tsconfig.json": tsconfig, "a.tsx": STATEMENTS})
    every, runtime = ask(repo, lambda graph: (graph.imports(), graph.imports(where.ALL, where.RUNTIME)))
    assert [found.specifier for found in runtime] == loaded.split()
    assert [found for found in every if found.loads == "eager"] == runtime
    assert [found.specifier for found in every if found.type_only] == ([] if "inline" in loaded else ["inline"])


def test_an_import_knows_its_loads_after_the_graph_is_closed(repo):
    (found,) = ask(repo.write({"a.ts": AS_TYPE.format("./b")}), lambda graph: graph.imports())
    assert found.loads == "never"


@pytest.mark.parametrize(
    "question",
    [
        lambda graph: file_tangles(graph, Followed()),
        lambda graph: find_cycles(graph, "file", 2, all_imports=False),
        lambda graph: chains_between(graph, "a.ts", "a.ts", only_runtime=True, limit=5).shortest,
    ],
    ids=["rule", "cycles", "why"],
)
def test_only_what_an_answer_needs_is_parsed_whole_and_only_once(repo, question):
    repo.write({"a.ts": AS_TYPE.format("./b"), "b.ts": "import './a'; import './c'", "c.ts": AS_TYPE.format("./d")})
    repo.write({"d.ts": ""})
    for expected in (4 + 1, 0):
        with Workspace(locate(repo.root)) as workspace:
            assert workspace.ask(lambda opened: question(opened.graph(NO_RULES.graph_options))) == []
            assert workspace.parse_cache.parsed == expected


def test_the_views_and_the_pictures_have_each_import_once(repo):
    repo.write({"a.ts": "import './b.mjs'; import('./c');" + AS_TYPE.format("./d")})
    repo.write(dict.fromkeys(["b.mjs", "b.d.mts", "c.ts", "d.ts"], ""))
    table = ask(
        repo, lambda graph: run_query(graph, GRAPH_VIEWS, "SELECT target, loads, runtime, also FROM imports", {})
    )
    assert table.rows == [("b.mjs", "eager", 1, '["b.d.mts"]'), ("c.ts", "lazy", 1, None), ("d.ts", "never", 0, None)]
    rollup = ask(repo, lambda graph: roll_up(Side(graph, Framing(lambda path: path), []), with_loads=True))
    assert [(edge.target, edge.loads) for edge in rollup.edges] == [row[:2] for row in table.rows]


def test_the_commands_show_loads_and_also(repo):
    repo.write({"a.ts": "import('./b.mjs')", "b.mjs": "", "b.d.mts": ""})
    (row,) = repo.json("imports")["imports"]
    assert (row["to"], row["also"], row["loads"]) == ("b.mjs", ["b.d.mts"], "lazy")
    assert "a.ts:1  ./b.mjs -> b.mjs (also b.d.mts)  [lazy]" in repo.run("why", "a.ts", "b.mjs").stdout
    assert '"1, lazy"' in repo.run("graph", "--by", "file", "--format", "mermaid").stdout


def test_a_runtime_chain_from_the_client_ends_at_a_server_action(repo):
    repo.write(
        {"page.ts": "import './form'", "form.ts": "'use client'; import './save'", "route.ts": "import './save'"}
    )
    repo.write({"save.ts": "'use server'; import './db'", "db.ts": ""})

    def count(start, goal, only_runtime=True):
        return ask(repo, lambda graph: len(chains_between(graph, start, goal, only_runtime=only_runtime, limit=5)[0]))

    assert (count("page.ts", "db.ts"), count("page.ts", "save.ts")) == (0, 1)
    assert (count("route.ts", "db.ts"), count("page.ts", "db.ts", only_runtime=False)) == (1, 1)


def test_stylesheets_have_imports_but_are_not_counted(repo):
    repo.write({"a.ts": "import './a.scss'", "a.scss": "@use 'b';", "_b.scss": ""})
    found = ask(repo, lambda graph: (sorted(graph.edges()), graph.sources(), graph.count_sources()[0]))
    assert found == ([("a.scss", "_b.scss"), ("a.ts", "a.scss")], ["a.ts"], 1)


@pytest.mark.parametrize("pattern", ["./pages/**/*.ts", "./**/x.ts"])
def test_a_glob_is_redone_when_a_file_appears_or_goes(repo, pattern):
    repo.write({"main.ts": f"import.meta.glob('{pattern}')"})
    for change, targets in (({}, set()), ({"pages/a/x.ts": ""}, {"pages/a/x.ts"}), ({"pages/a/x.ts": None}, set())):
        assert ask(repo.write(change), lambda graph: graph.targets()) == targets
