"""The kinds with selectors keep both promises: the index is only a cache, and a write is judged as the tree is."""

import tempfile
from unittest import mock

import random_project
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Repo

from code_kit.files import read_existing
from code_kit.index.graph import indexed
from code_kit.index.project import locate
from code_kit.index.workspace import Workspace, ask_once
from code_kit.rules.baseline.file import NO_BASELINE
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change, may_add_imports
from code_kit.rules.checks.tree import report_on
from code_kit.rules.config.model import Config

NEAR = [
    {"name": "near", "from": "src/domain", "to": ["src/db", "package:pg"], "allow": "src/db/index.ts"},
    {"name": "named", "from": "src/ui", "to": "package:p", "names": ["x"], "loads": ["eager"]},
]
ANYWHERE = [
    {"name": "own", "from": "tag:in:<d>", "to": "tag:*", "allow": ["tag:in:<d>", "tag:util"], "typeOnly": False},
    {"name": "listed", "declaredIn": ["dependencies"]},
    {"name": "written", "from": "regex:/a\\.", "specifier": "../**"},
]
CHAIN = {"name": "chain", "from": "src/ui", "to": ["src/db", "package:node:*"], "loads": ["eager"], "transitive": True}
TAGS = {"in:<d>": "src/<d>"}
WHOLE = {"cycles": [{"by": "folder"}, {"by": "package"}], "unreachable": {"entries": "src/ui"}}
configs = st.sampled_from(
    [{"forbid": NEAR}, {"tags": TAGS, "forbid": NEAR + ANYWHERE}, {"tags": TAGS, "forbid": [*NEAR, CHAIN], **WHOLE}]
).map(Config)
tag_files = st.tuples(
    st.sampled_from(["src/util/project.json", "packages/p/turbo.json"]),
    st.sampled_from([{"tags": ["util"]}, {"tags": ["in:db"]}, "{"]),
)
edits = st.dictionaries(random_project.paths, random_project.scripts, min_size=1, max_size=2)
steps = st.tuples(st.lists(tag_files | random_project.settings_files, max_size=1).map(dict), edits, st.booleans())


@settings(max_examples=12)
@given(random_project.projects, configs, st.lists(steps, min_size=3, max_size=5))
def test_every_way_to_judge_agrees(files, config, script):
    def report(workspace):
        found = report_on(workspace.graph(config.graph_options), config, NO_BASELINE)
        return found._replace(violations=[violation._replace(chain=None) for violation in found.violations])

    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).write(files).commit()
        project = locate(folder)
        for settings_files, edit, stores_graph in script:
            repo.write(settings_files)
            changes = {path: Change(read_existing(repo.root / path), text.encode()) for path, text in edit.items()}
            # A project this small would otherwise store its graph only once.
            with mock.patch.object(indexed, "_SAVE_FROM_FILES", 0 if stores_graph else 1000):
                before = ask_once(project, report).violations
                verdict = may_add_imports(config, changes) and ask_once(project, precheck, config, changes).violations
                repo.write(edit)
                after = ask_once(project, report)
            with Workspace(project) as empty:
                empty.parse_cache.trusted = False
                assert after == report(empty)
                own = [found for found in after.violations if found.entry.source in edit and found.specifier]
                new = new_violations(entries_of(before), own, empty.tree, config)
            assert [(found.entry, found.line) for found in verdict or ()] == [
                (found.entry, found.line) for found in new
            ]
