"""Any answer from a used index equals the answer from an empty one."""

import tempfile
from unittest import mock

import random_project
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Repo

from code_kit.index.graph import indexed
from code_kit.index.project import locate
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.workspace import Workspace, ask_once
from code_kit.rules.baseline.file import NO_BASELINE
from code_kit.rules.checks.tree import report_on
from code_kit.rules.config.model import Config

LAYERS_ONLY = Config({"layers": random_project.CONFIG["layers"]})
any_path = st.sampled_from([*random_project.SOURCES, *random_project.SETTINGS])
steps = st.one_of(
    st.tuples(
        st.just("write"), st.tuples(random_project.paths, random_project.scripts) | random_project.settings_files
    ),
    st.tuples(st.just("delete"), any_path),
    st.tuples(st.just("rename"), st.tuples(random_project.paths, random_project.paths)),
    st.tuples(st.sampled_from(["commit", "checkout"]), st.integers(0, 9)),
)


def apply(repo, commits, action, argument):
    if action == "write":
        repo.write(dict([argument]))
    elif action == "delete":
        (repo.root / argument).unlink(missing_ok=True)
    elif action == "rename" and (repo.root / argument[0]).exists():
        repo.write({argument[0]: None, argument[1]: repo.read(argument[0])} if len(set(argument)) == 2 else {})
    elif action == "commit":
        commits.append(repo.commit().git("rev-parse", "HEAD"))
    elif action == "checkout":
        repo.git("checkout", "-qf", commits[argument % len(commits)])


@settings(max_examples=60)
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
                reports = [report_on(graph, LAYERS_ONLY, NO_BASELINE) for graph in graphs]
                imports = [found for graph in graphs if asks_for_all for found in graph.prepare_loads(graph.imports())]
                return reports, [(found, found.loads) for found in imports]

            # A project this small would otherwise store its graph only once.
            with mock.patch.object(indexed, "_SAVE_FROM_FILES", 0 if stores_graph else 1000):
                used = ask_once(project, answers)
            with Workspace(project) as empty:
                empty.parse_cache.trusted = False
                assert used == answers(empty)
