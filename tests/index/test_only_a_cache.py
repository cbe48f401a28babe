"""Any answer from a used index equals the answer from an empty one."""

import os
import random
import tempfile
from unittest import mock

import pytest
import random_project
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Repo

from code_kit.index.graph import dropped, indexed, summaries
from code_kit.index.project import locate
from code_kit.index.queries import edges
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.workspace import Workspace, ask_once
from code_kit.rules.baseline.file import NO_BASELINE
from code_kit.rules.checks.since_start import take_start
from code_kit.rules.checks.tree import report_on
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge

LAYERS_ONLY = Config({"layers": random_project.CONFIG["layers"]})
FORBID = [
    {"name": "through-barrels", "from": "src/ui", "to": ["src/db/a.*", "package:pg"]},
    {"name": "eager", "from": "src/db", "to": "src/domain", "loads": ["eager"]},
    {"name": "chain", "from": "src/domain", "to": ["packages/p/source", "package:p"], "transitive": True},
]
ALL_RULES = Config(random_project.TRANSITIVE_CONFIG | {"forbid": FORBID})
any_path = st.sampled_from([*random_project.SOURCES, *random_project.SETTINGS])
steps = st.one_of(
    st.tuples(
        st.just("write"), st.tuples(random_project.paths, random_project.scripts) | random_project.settings_files
    ),
    st.tuples(st.just("delete"), any_path),
    st.tuples(st.just("rename"), st.tuples(random_project.paths, random_project.paths)),
    st.tuples(st.sampled_from(["commit", "checkout", "stage"]), st.integers(0, 9)),
)


def plain(violations):
    chains = [it.chain and [(found, found.loads) for found in it.chain()] for it in violations]
    return [it._replace(chain=None) for it in violations], chains


def report_of(graph, config):
    report = report_on(graph, config, NO_BASELINE)
    return plain(report.violations), report[1:]


def assert_same_with_an_empty_index(project, answers, *, stores_graph):
    # A project this small would otherwise store its graph only once.
    with (
        mock.patch.object(indexed, "_SAVE_FROM_FILES", 0 if stores_graph else 1000),
        mock.patch.object(dropped, "_STORE_FROM_FILES", 1),
        mock.patch.object(summaries, "_KEEP_FROM_FILES", 2),
        mock.patch.object(edges, "_STORE_FROM_FILES", 1),
    ):
        used = ask_once(project, answers)
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, CODE_KIT_CACHE_DIR=cache),
        Workspace(project) as empty,
    ):
        assert used == answers(empty)
    return used


def apply(repo, commits, action, argument):
    if action == "write":
        repo.write(dict([argument]))
    elif action == "delete":
        (repo.root / argument).unlink(missing_ok=True)
    elif action == "rename" and (repo.root / argument[0]).exists():
        repo.write({argument[0]: None, argument[1]: repo.read(argument[0])} if len(set(argument)) == 2 else {})
    elif action == "stage":
        repo.git("add", "-A")
    elif action == "commit":
        commits.append(repo.commit().git("rev-parse", "HEAD"))
    elif action == "checkout":
        repo.git("checkout", "-qf", commits[argument % len(commits)])


@pytest.mark.stress
@settings(max_examples=40)
@given(random_project.projects, st.lists(st.tuples(steps, st.booleans(), st.booleans()), min_size=5, max_size=12))
def test_a_used_index_answers_as_an_empty_one(files, script):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).write(files).commit()
        commits = [repo.git("rev-parse", "HEAD")]
        project = locate(folder)
        for step, asks_for_all, stores_graph in script:
            apply(repo, commits, *step)

            def answers(workspace, asks_for_all=asks_for_all):
                trees = (workspace.tree, commit_tree(project, commits[-1]))
                graphs = [workspace.graph(LAYERS_ONLY.graph_options, tree) for tree in trees]
                reports = [report_of(graph, ALL_RULES if asks_for_all else LAYERS_ONLY) for graph in graphs]
                imports = [found for graph in graphs if asks_for_all for found in graph.prepare_loads(graph.imports())]
                blind_spots = take_start(workspace, ALL_RULES).blind_spots if asks_for_all else None
                return reports, [(found, found.loads) for found in imports], blind_spots

            assert_same_with_an_empty_index(project, answers, stores_graph=stores_graph)


CYCLES = [{"loads": ["eager", "lazy"]}, {"loads": ["eager", "lazy", "never"]}, {"loads": ["never"], "typeOnly": False}]
MORE_CYCLES = Config(ALL_RULES.document | {"cycles": [{}, *CYCLES]})
DENSE = [f"src/{folder}/{name}.ts" for folder in ("ui", "domain", "util", "db") for name in "ab"]


def dense_script(generator):
    """Its imports resolve, so that most edits open or close a cycle, a chain or a way through a barrel."""
    forms = [*random_project.FORMS[:10], "import {{ y }} from '{}'; y();", "export * from '{}';"]
    specifiers = ["../" + path[4:-3] for path in DENSE] + ["pg", "fs", "p"]
    body = [generator.choice(forms).format(generator.choice(specifiers)) for _ in range(generator.randrange(4))]
    ending = generator.choice([*random_project.ENDINGS, "export const x = 1;", "export const y = 1;"])
    return random_project.framed(body, (generator.choice(random_project.OPENINGS), ending))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.stress
def test_stored_verdicts_follow_edits_that_open_and_close_cycles_and_chains(repo, seed):
    generator = random.Random(seed)
    repo.write({path: dense_script(generator) for path in DENSE}).commit()
    project, rules_seen = locate(str(repo.root)), []
    for _ in range(40):
        path, proposed = generator.choice(DENSE), {generator.choice(DENSE): dense_script(generator).encode()}
        is_deleted = (repo.root / path).exists() and generator.random() < 0.1
        repo.write({path: None if is_deleted else dense_script(generator)})
        config = generator.choice([MORE_CYCLES, MORE_CYCLES, ALL_RULES, LAYERS_ONLY])

        def answers(workspace, config=config, proposed=proposed):
            after = workspace.graph(ALL_RULES.graph_options, workspace.overlay(proposed))
            tree = workspace.graph(config.graph_options)
            return report_of(tree, config), plain(judge(after, MORE_CYCLES, proposed)), report_of(after, MORE_CYCLES)

        used = assert_same_with_an_empty_index(project, answers, stores_graph=generator.random() < 0.2)
        rules_seen.append({word for it in used[2][0][0] for word in (it.entry.rule, it.entry.name)})
    assert set().union(*rules_seen) >= {"cycle", "reach", "forbid", "layer", "through eager+lazy+never"}
    assert all(any(rule not in rules for rules in rules_seen) for rule in ("cycle", "reach"))


def test_a_repeat_run_judges_only_what_changed(repo):
    files = {f"src/domain/f{number}.ts": "import '../db/a';" for number in range(30)}
    repo.write(files | {"src/db/a.ts": "import './b';", "src/db/b.ts": "import './a';", "src/ui/a.ts": ""}).commit()

    def work(workspace):
        graph = workspace.graph(ALL_RULES.graph_options)
        return len(judge(graph, ALL_RULES)), set(graph.summaries.made)

    project = locate(str(repo.root))
    before, made = ask_once(project, work)
    repo.write({"src/domain/f0.ts": ""})
    assert len(made) >= 4 and ask_once(project, work) == (before - 1, set())
