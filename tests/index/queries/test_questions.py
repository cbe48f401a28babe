"""Chains and affected files, against brute force."""

from itertools import pairwise

import pytest
from question_support import closure, importing, random_edges, simple_paths, sources_of

from code_kit.index.graph import where
from code_kit.index.project import locate
from code_kit.index.queries.affected import ChangedFiles, affected_files, packages_holding
from code_kit.index.queries.chains import chains
from code_kit.index.queries.sql import QueryError, run_query
from code_kit.index.queries.views import GRAPH_VIEWS
from code_kit.index.workspace import ask_once
from code_kit.rules.config.model import NO_RULES


def ask(repo, question):
    project = locate(repo.root)

    def work(workspace):
        graph = workspace.graph(NO_RULES.graph_options)
        graph.load(where.ALL)
        return question(workspace, graph)

    return ask_once(project, work)


def paths_of(graph, start, goal, only_runtime=False):
    found = chains(graph, [start], lambda target, _: target == goal, only_runtime=only_runtime)
    return [(start, *(hop.target for hop in chain)) for chain in found]


@pytest.mark.parametrize("seed", range(15))
def test_chains_agree_with_brute_force(repo, seed):
    files, edges = random_edges(seed, 8)
    runtime = [edge for edge, type_only in edges.items() if not type_only]

    def compare(_, graph):
        for only_runtime, followed in ((False, edges), (True, runtime)):
            for start, goal in ((a, b) for a in files for b in files):
                found, every = paths_of(graph, start, goal, only_runtime), simple_paths(followed, start, goal)
                fewest = min(map(len, every), default=0)
                assert len(set(found)) == len(found) and set(found) <= set(every)
                assert found == sorted(found, key=len)
                assert {path for path in every if len(path) == fewest} <= set(found)
                assert {path[-2] for path in found} == {path[-2] for path in every}

    ask(repo.write(sources_of(files, edges)), compare)


@pytest.mark.parametrize("seed", range(15))
def test_affected_files_agree_with_brute_force(repo, seed):
    files, edges = random_edges(seed, 12)
    joined = closure(edges)
    changes = [[file] for file in files] + [list(pair) for pair in pairwise(files)]
    found = ask(
        repo.write(sources_of(files, edges)),
        lambda workspace, graph: [affected_files(workspace, graph, ChangedFiles(changed)) for changed in changes],
    )
    assert found == [sorted({*changed, *(a for a, b in joined if b in changed)}) for changed in changes]


def test_a_long_chain_needs_no_recursion(repo):
    repo.write({f"f{number}.ts": importing(f"./f{number + 1}") for number in range(1500)} | {"f1500.ts": ""})
    paths, files = ask(
        repo,
        lambda workspace, graph: (
            paths_of(graph, "f0.ts", "f1500.ts"),
            affected_files(workspace, graph, ChangedFiles(["f1500.ts"])),
        ),
    )
    assert (list(map(len, paths)), len(files)) == ([1501], 1501)


def test_affected_packages_have_a_name_and_a_folder(repo):
    manifests = {"package.json": {}, "a/package.json": {"name": "@x/a"}, "b/package.json": {"name": "b"}}
    repo.write(manifests | {"a/i.ts": "", "b/i.ts": "", "main.ts": importing("./a/i")})
    found = ask(
        repo,
        lambda workspace, graph: packages_holding(graph, affected_files(workspace, graph, ChangedFiles(["a/i.ts"]))),
    )
    assert found == [(".", "."), ("@x/a", "a")]


def test_a_query_leaves_the_graph_as_it_was(repo):
    def question(_, graph):
        before = graph.imports()
        assert run_query(graph, GRAPH_VIEWS, "SELECT count(*) FROM files", {}).rows == [(2,)]
        with pytest.raises(QueryError):
            run_query(graph, GRAPH_VIEWS, "DELETE FROM imports", {})
        return before, graph.imports()

    before, after = ask(repo.write({"a.ts": importing("./b"), "b.ts": ""}), question)
    assert len(before) == 1 and after == before


def test_two_packages_of_one_name_form_no_cycle_with_a_third(repo):
    manifests = {f"{folder}/package.json": {"name": name} for folder, name in {"a": "ui", "b": "x", "c": "ui"}.items()}
    repo.write(manifests | {"a/i.ts": "import '../b/i';", "b/i.ts": "import '../c/i';", "c/i.ts": ""})
    assert repo.json("cycles", "--by", "package")["cycles"] == []
    repo.write({"c/i.ts": "import '../a/i';"})
    assert "ui (a), ui (c), x" in repo.run("cycles", "--by", "package").stdout
