"""One workspace that stays open answers as a fresh process does, and does not grow."""

import gc
import importlib.util
import os
import sqlite3
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest

from code_kit.analyzer.resolution.resolver import WRONG_CASE
from code_kit.cli.violations import FOR_MOST_RULES
from code_kit.index.graph import where
from code_kit.index.project import locate
from code_kit.index.snapshots import worktree
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.workspace import FOR_A_CHANGED_FILE, Workspace
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change
from code_kit.rules.config.loading import load_config
from code_kit.rules.judge import judge

BAD = "import '../db/client';\n"


def pairs(violations):
    return [(found.entry.rule, found.entry.source, found.entry.target) for found in violations]


def in_use():
    """Bytes, open files (each connection and pipe is one) and child processes."""
    gc.collect()
    children = [
        child for task in Path("/proc/self/task").iterdir() for child in (task / "children").read_text().split()
    ]
    return tracemalloc.get_traced_memory()[0], len(os.listdir("/proc/self/fd")), len(children)


@pytest.mark.skipif(sys.platform != "linux", reason="counts open files and child processes through /proc")
@pytest.mark.stress
def test_a_workspace_lasts_through_edits_a_branch_switch_and_new_ignore_rules(layered):
    # So many files that they are parsed by a pool, which is started off the main thread.
    layered.write({f"src/ui/file{number}.ts": f"// {number}" for number in range(400)}).commit()
    layered.git("switch", "-qc", "other")
    layered.write({"src/domain/other.ts": BAD}).commit().git("switch", "-q", "main")
    project = locate(layered.root)
    config = load_config(project)

    def answers(workspace, path):
        at_head = workspace.graph(config.graph_options, commit_tree(project, "HEAD"))
        at_head.exports("src/db/client.ts")
        proposed = precheck(workspace, config, {path: Change(None, BAD.encode())}).violations
        return pairs(judge(workspace.graph(config.graph_options), config)), pairs(proposed)

    def edit(workspace, numbers):
        for number in numbers:
            if number == 90:
                layered.git("switch", "-q", "other")
            if number == 130:
                layered.write({".gitignore": "edited1.ts\nproposed.ts\n"})
            layered.write({f"src/domain/edited{number % 3}.ts": f"{BAD if number % 7 else ''}// {number}"})
            workspace.refresh()
            found, proposed = workspace.ask(answers, "src/domain/proposed.ts")
            assert bool(proposed) == (number < 130)
            if number in (0, 89, 90, 129, 130, 199):
                assert found == layered.violations()
        return in_use()

    with Workspace(project) as workspace, ThreadPoolExecutor(1) as worker:
        worker.submit(edit, workspace, range(140)).result()
        tracemalloc.start()
        try:
            early = worker.submit(edit, workspace, range(140, 150)).result()
            late = worker.submit(edit, workspace, range(150, 200)).result()
        finally:
            tracemalloc.stop()
    assert late[0] < early[0] + 100_000
    assert late[1:] == early[1:]


def test_a_question_loads_the_files_that_it_is_about(layered):
    with Workspace(locate(layered.root)) as workspace:
        options = load_config(workspace.project).graph_options
        for graph in (workspace.graph(options), workspace.direct_graph(options, workspace.disk)):
            assert graph.imports(where.LOADED) == []
            assert graph.targets(["src/db/client.ts"]) == {"src/domain/order.ts"}
            assert len(graph.imports(where.LOADED)) == 1
            assert len(graph.imports()) == 2
        workspace.save()
        workspace.save()


def test_a_file_in_another_letter_case_is_found_without_listing_the_tree(layered):
    imports = "import '../DB/Client'; import './missing'; import './Ignored'; import './NEW';"
    layered.write({"src/ui/a.ts": imports, "src/ui/ignored.ts": "", ".gitignore": "ignored.ts"})
    with Workspace(locate(layered.root)) as workspace:
        options, proposed = load_config(workspace.project).graph_options, workspace.overlay({"src/ui/new.ts": b""})
        with mock.patch.object(worktree, "working_tree", side_effect=AssertionError):
            direct = workspace.direct_graph(options, proposed).imports(["src/ui/a.ts"])
        assert direct == workspace.graph(options, proposed).imports(["src/ui/a.ts"])
    in_other_case = [found.target for found in direct if found.reason == WRONG_CASE]
    assert in_other_case == ["src/db/client.ts", "src/ui/new.ts"]


def test_a_folder_without_files_is_none_on_disk_as_in_the_listing(repo):
    repo.write({".gitignore": "*.log", "logs/a.log": "", "logs/old/b.log": "", "mixed/a.log": "", "mixed/in/a.ts": ""})
    (repo.root / "empty/inner").mkdir(parents=True)
    with Workspace(locate(repo.root)) as workspace:
        for snapshot in (workspace.disk, workspace.tree):
            assert list(filter(snapshot.is_folder, ["logs", "empty", "mixed", "missing"])) == ["mixed"]
            assert not snapshot.with_changes({"mixed/in/a.ts": None}).is_folder("mixed")


def test_many_paths_are_asked_about_as_each_would_be(repo):
    repo.write({".gitignore": "*.js\n!kept*.js\nout/", "out/tracked.ts": "", "out/a/b.ts": "", "t.js": ""})
    repo.git("add", "-f", "out/tracked.ts", "t.js")
    many = [f"{'folder/' * 20}{name}{number}.js" for name in ("kept", "lost") for number in range(400)]
    with Workspace(locate(repo.root)) as workspace:
        workspace.ignores.ask_about([*many, "out", "out/a", "out/tracked.ts", "t.js", "../above.js"])
        assert [path for path, is_ignored in workspace.ignores.answers.items() if is_ignored] == [*many[400:], "out/a"]


def test_a_mistake_in_our_sql_is_raised_at_once_and_costs_no_index(layered):
    layered.run("index")
    runs = []

    def mistaken(workspace):
        runs.append(workspace)
        return workspace.graph(load_config(workspace.project).graph_options).rows("no_such_column")

    with Workspace(locate(layered.root)) as workspace, pytest.raises(sqlite3.OperationalError):
        workspace.ask(mistaken)
    assert len(runs) == 1
    assert layered.json("index")["parsed"] == 0


def test_what_was_resolved_is_kept_until_a_refresh(layered):
    options = load_config(project := locate(layered.root)).graph_options

    def resolver_of(workspace, changes):
        return workspace.graph(options, workspace.overlay(changes)).resolver

    with Workspace(project) as workspace:
        first = workspace.ask(resolver_of, {"src/ui/page.ts": b"1"})
        assert workspace.ask(resolver_of, {"src/ui/page.ts": b"2"}) is first
        assert workspace.ask(resolver_of, {"src/ui/new.ts": b""}) is not first
        workspace.refresh()
        assert workspace.ask(resolver_of, {"src/ui/page.ts": b"2"}) is not first


def test_it_tells_whether_a_refresh_would_find_anything(layered):
    page = {"src/ui/page.ts"}
    with Workspace(locate(layered.write({".gitignore": "dist"}).root)) as workspace:
        assert not workspace.has_changed()
        layered.write({"dist/a.js": "", "src/ui/page.ts": "// edited"})
        assert [workspace.has_changed(), workspace.has_changed(page)] == [True, False]
        layered.write({"src/ui/page.ts": None})
        assert workspace.has_changed(page)


def test_an_edited_graph_fits_the_last_ones_summary_to_what_differs_between_them(layered):
    options = load_config(project := locate(layered.root)).graph_options
    page, order = "src/ui/page.ts", "src/domain/order.ts"

    def summary(workspace, changes):
        graph = workspace.edited_graph(options, workspace.overlay(changes))
        return graph.summaries.get("fitted to", lambda: ["nothing"], lambda stored, changed: [*stored, sorted(changed)])

    with Workspace(project) as workspace:
        assert workspace.ask(summary, {page: b"1"}) == ["nothing"]
        assert workspace.ask(summary, {page: b"1", order: b"2"}) == ["nothing", [order]]
        assert workspace.ask(summary, {order: b"2"}) == ["nothing", [order], [page]]
        workspace.refresh()
        assert workspace.ask(summary, {order: b"2"}) == ["nothing"]


@pytest.mark.parametrize("name", [*FOR_A_CHANGED_FILE, *FOR_MOST_RULES])
def test_what_is_imported_while_git_runs_exists(name):
    """Only a large repository gets that far."""
    assert importlib.util.find_spec(name)
