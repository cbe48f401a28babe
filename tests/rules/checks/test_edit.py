"""The verdict before a write equals what `baseline` newly reports for that file once it is written."""

import tempfile

import pytest
import random_project
from hypothesis import given, settings
from hypothesis import strategies as st
from support import LAYERS, Repo

from code_kit.files import read_existing
from code_kit.index.project import locate
from code_kit.index.snapshots.worktree import working_tree
from code_kit.index.workspace import ask_once
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change, may_add_imports
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge

configs = st.sampled_from([random_project.CONFIG, random_project.TRANSITIVE_CONFIG]).map(Config)
edits = st.dictionaries(random_project.paths, random_project.scripts | random_project.frames, min_size=1, max_size=2)
new_frames = st.dictionaries(st.sampled_from(random_project.DENSE), random_project.frames, min_size=1, max_size=1)


def text_of(edit, old):
    """An edit is a new script, or a new first and last line around the old imports."""
    return edit if isinstance(edit, str) else random_project.framed((old or b"").decode().split("\n")[1:-1], edit)


@settings(max_examples=60)
@given(random_project.projects, configs, st.lists(edits, min_size=4, max_size=6))
def test_the_verdict_is_what_baseline_newly_reports(files, config, script):
    compare_verdicts(files, config, script)


@settings(max_examples=8)
@given(random_project.dense_projects, st.lists(new_frames, min_size=10, max_size=10))
def test_also_where_an_edit_changes_only_what_loads(files, script):
    compare_verdicts(files, Config(random_project.TRANSITIVE_CONFIG), script)


def compare_verdicts(files, config, script):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).write(files).commit()
        project = locate(folder)

        def reported(tree):
            return ask_once(project, lambda workspace: judge(workspace.graph(config.graph_options, tree), config))

        before = reported(working_tree(project))
        for step in script:
            edit = {path: text_of(it, read_existing(repo.root / path)) for path, it in step.items()}
            changes = {path: Change(read_existing(repo.root / path), text.encode()) for path, text in edit.items()}
            verdict = (
                ask_once(project, precheck, config, changes).violations if may_add_imports(config, changes) else []
            )
            repo.write(edit)
            tree = working_tree(project)
            after = reported(tree)
            new = new_violations(
                entries_of(before), [found for found in after if found.entry.source in edit], tree, config
            )
            assert [(found.entry, found.line) for found in verdict] == [(found.entry, found.line) for found in new]
            before = after


def test_with_no_index_a_cycle_is_refused_unless_time_runs_out(layered):
    config = Config({"layers": LAYERS, "cycles": {}})
    changes = {"src/domain/order.ts": Change(b"", b"import '../db/client';")}

    def rules_broken(deadline):
        violations, notices = ask_once(locate(layered.root), precheck, config, changes, deadline)
        return sorted(found.entry.rule for found in violations), len(notices)

    assert rules_broken(deadline=0) == (["layer"], 1)
    assert rules_broken(deadline=None) == (["cycle", "layer"], 0)


def test_a_sparse_checkout_changes_no_verdict(repo):
    repo.configure(layers=[{"name": name, "paths": [name], "mayImport": []} for name in ("web", "db")])
    files = {
        "package.json": {"workspaces": ["*"]},
        "db/package.json": {"name": "@s/db"},
        "db/index.ts": "",
        "web/a.ts": "",
    }
    repo.write(files).commit().git("sparse-checkout", "set", ".claude", "web")
    assert repo.violations("precheck", "web/a.ts", stdin="import '@s/db';", code=1) == [
        ("layer", "web/a.ts", "db/index.ts")
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import * as T from './b';", "import * as T from './b';\nimport * as V from './b';"),
        ("import { A as T } from './b';", "import { A as V } from './b';"),
    ],
)
def test_the_same_names_under_another_local_one_may_close_a_cycle(repo, old, new):
    uses = "\nlet t: T;\nV();"
    repo.write({"a.ts": old + uses, "b.ts": "import './a';"}).configure(cycles={})
    config, change = Config({"cycles": {}}), Change((old + uses).encode(), (new + uses).encode())
    assert may_add_imports(config, {"a.ts": change})
    assert repo.violations("precheck", "a.ts", stdin=new + uses, code=1) == [("cycle", "a.ts", "b.ts")]
