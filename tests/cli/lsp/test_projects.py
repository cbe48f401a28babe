"""Following the disk and the config, several projects, and failures."""

import sqlite3

import pytest
from support import BASELINE, CONFIG, LAYERS, Repo

from code_kit.cli.lsp import judging

ORDER = "src/domain/order.ts"
BAD = "import '../db/client';\n"


def codes(window, path=ORDER):
    return [it.code for it in window.shown(path)]


def test_it_follows_a_branch_switch_and_a_saved_tsconfig(window):
    repo = window.repo
    repo.git("switch", "-qc", "other")
    repo.write({"src/shared.ts": "export * from './db/client';"}).commit().git("switch", "-q", "main")
    assert codes(window.type(ORDER, "import { client } from '../shared';")) == ["not-judged"]
    repo.git("switch", "-q", "other")
    assert codes(window.notice_disk()) == ["layer"]
    assert "layer" not in codes(window.type(ORDER, "import 'data';"))
    repo.write({"tsconfig.json": {"compilerOptions": {"paths": {"data": ["./src/db/client.ts"]}}}})
    assert codes(window.notice_disk()) == ["layer"]


def test_a_file_that_was_saved_while_open_counts_once_it_is_closed(window):
    window.repo.configure(cycles={})
    window.type("src/db/client.ts").type(ORDER, BAD).repo.write({ORDER: BAD})
    assert codes(window.notice_disk().close(ORDER), "src/db/client.ts") == ["cycle"]


def test_it_follows_the_config_as_it_goes_comes_and_changes(window):
    repo = window.repo.write({CONFIG: None})
    window.type(ORDER, BAD).notice_disk()
    assert (window.diagnostics, window.messages, window.fixes(ORDER)) == ({}, [], [])
    assert window.rename("src/db/client.ts", "src/db/other.ts") == {}
    assert not (repo.root / ".git/code-kit").exists()
    repo.configure(layers=LAYERS)
    assert codes(window.notice_disk()) == ["layer"]
    repo.configure(cycles={})
    assert codes(window.notice_disk()) == ["cycle"]
    repo.write({CONFIG: None})
    assert (codes(window.notice_disk()), window.messages) == ([], [])


@pytest.mark.parametrize(
    ("text", "underlined"),
    [
        ('{"version": 1, /* é */ "layers": [{"name": "a", "paths": ["a"], "mayImprt": []},]}', '"mayImprt"'),
        ('{"version": 1,\n"importAliases": {"a.b": "c", "a": 5}}', '"a"'),
        ('{"version": 1, "ignore": ["a", 5]} // End.', "5"),
        ('// First.\n{"layers": []}', "{"),
        ('{"version": 1,\n"layers" []\n}', '"layers" []'),
        ("", ""),
    ],
)
def test_an_error_in_the_unsaved_config_is_on_its_value(window, text, underlined):
    assert ("config", underlined) in window.type(CONFIG, text).underlined(CONFIG)
    assert (window.close(CONFIG).shown(CONFIG), window.messages) == ([], [])


@pytest.mark.parametrize(("path", "cause"), [(CONFIG, "not a valid config"), (BASELINE, "cannot be used")])
def test_a_broken_file_is_told_once_and_is_never_all_clear(window, path, cause):
    window.type(ORDER, BAD).repo.write({path: "{"})
    window.notice_disk().type(ORDER, "").notice_disk()
    assert codes(window) == ["not-judged"] and cause in window.shown(ORDER)[0].message
    assert len(window.messages) == 1 and bool(window.shown(CONFIG)) == (path == CONFIG)
    window.repo.write({path: None}).configure(layers=LAYERS)
    assert codes(window.notice_disk().type(ORDER, BAD)) == ["layer"] and window.shown(CONFIG) == []


def test_an_internal_failure_is_shown_and_passes(window, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(judging, "judge", lambda *_: 1 / 0)
        assert codes(window.type(ORDER, BAD)) == ["not-judged"]
    assert len(window.messages) == 1 and "ZeroDivisionError" in window.messages[0]
    assert codes(window.notice_disk()) == ["layer"]


def test_each_file_is_judged_by_the_project_around_it(window, tmp_path):
    files = {"src/db/client.ts": "", ORDER: BAD}
    Repo(tmp_path / "plain", git=False).configure(layers=LAYERS).write(files)
    Repo(window.repo.root / "inner", git=False).configure(forbid=[{"name": "db", "to": "src/db"}]).write(files)
    (tmp_path / "link").symlink_to(window.repo.root)
    expected = {f"../plain/{ORDER}": ["layer"], f"inner/{ORDER}": ["forbid:db"], f"../link/{ORDER}": ["layer"]}
    for path in expected:
        window.type(path, BAD)
    assert {path: codes(window, path) for path in expected} == expected


def test_while_idle_it_holds_nothing_of_the_index(window):
    window.repo.configure(cycles={})
    window.type(ORDER, BAD)
    (index,) = window.repo.root.glob(".git/code-kit/*.sqlite")
    assert sqlite3.connect(index, timeout=0).execute("PRAGMA journal_mode=DELETE").fetchone() == ("delete",)
    index.write_bytes(b"damaged")
    assert codes(window.type(ORDER, "").type(ORDER, BAD)) == ["cycle"]
