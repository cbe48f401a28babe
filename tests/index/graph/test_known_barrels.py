"""What a check before a write remembers of barrels never changes its verdict."""

import errno
import os
import random
import time
from unittest import mock

import pytest
from support import Repo

from code_kit.index.graph import barrel_memo, known_barrels
from code_kit.index.project import locate
from code_kit.index.snapshots import disk, observed
from code_kit.index.workspace import Workspace, ask_once
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change
from code_kit.rules.config.model import Config

CONFIG = Config({"forbid": [{"name": "no-db", "from": "app", "to": ["db", "package:pg"]}]})
FILES = {
    "package.json": {"workspaces": ["packages/**"]},
    "app/page.ts": "",
    "db/client.ts": "export const query = 1;",
    "lib/index.ts": "export * from './text'; export * from './parts'; export * from 'extras';",
    "lib/text.ts": "export const trim = 1;",
    "lib/parts/index.ts": "export * from './one'; export * from './later/two'; export * from './Three';",
    "lib/parts/one.js": "export const one = 1;",
    "packages/README.md": "",
}
LEAK = "export { query } from 'pg';"
IMPORT = "import { query } from '../lib';"
_SETTLES_IN_SECONDS = 0.02  # Longer than a tick of the kernel's clock.


@pytest.fixture(autouse=True)
def remembers_small_barrels(monkeypatch):
    monkeypatch.setattr(known_barrels, "_KEEP_FROM_WORK", 1)
    monkeypatch.setattr(observed, "SETTLES_IN_NS", int(_SETTLES_IN_SECONDS * 1e9))


def settle():
    time.sleep(_SETTLES_IN_SECONDS * 1.1)


def verdict(repo, proposed=None, *, remembers=True):
    changes = {}
    for path, text in (proposed or {"app/page.ts": IMPORT}).items():
        old = (repo.root / path).read_bytes() if (repo.root / path).exists() else None
        changes[path] = Change(old, text if text is None else text.encode())
    project = locate(str(repo.root))
    if remembers:
        result = ask_once(project, precheck, CONFIG, changes)
    else:
        with mock.patch.object(barrel_memo, "recall", lambda *_: None), Workspace(project) as workspace:
            result = precheck(workspace, CONFIG, changes)
    return [(it.entry, it.message, it.advice) for it in result.violations], result.notices


def files_read(repo, proposed=None):
    with mock.patch.object(disk, "read_file", wraps=disk.read_file) as read_file:
        verdict(repo, proposed)
    paths = {os.path.relpath(call.args[0], repo.root) for call in read_file.call_args_list}
    return {path for path in paths if path.startswith("lib/")}


def remembered(repo, files=None):
    repo.write(FILES | (files or {}))
    settle()
    assert verdict(repo) == ([], [])
    assert not files_read(repo)
    return repo


def test_only_the_files_that_changed_are_read_again(repo, monkeypatch):
    remembered(repo, {"lib/text.ts": "export const trim = 1; export { Pool } from 'pg';"})
    monkeypatch.setattr(known_barrels, "_KEEP_FROM_WORK", 1000)  # To write a memo, the barrels are read.
    repo.write({"lib/parts/one.tmp": "export const one = 2;", "app/other.ts": ""})
    (repo.root / "lib/parts/one.tmp").replace(repo.root / "lib/parts/one.js")
    settle()
    assert files_read(repo) == {"lib/parts/one.js"}
    assert files_read(repo, {"app/new/page.ts": "import { one } from '../../lib';"}) == {"lib/parts/one.js"}


def test_a_file_that_was_just_written_is_not_remembered(repo, monkeypatch):
    monkeypatch.setattr(observed, "SETTLES_IN_NS", 600 * 10**9)
    verdict(repo.write(FILES))
    assert files_read(repo) >= {"lib/index.ts", "lib/text.ts"}


@pytest.mark.parametrize(
    "change",
    [
        {"lib/text.ts": LEAK},
        {"lib/parts/index.ts": LEAK},
        {"lib/parts/one.ts": LEAK},
        {"lib/parts.ts": LEAK},
        {"lib/parts/later/two.ts": LEAK},
        {"tsconfig.json": '{"compilerOptions": {"paths": {"extras": ["./db/client.ts"]}}}'},
        {"packages/a/b/package.json": '{"name": "extras", "main": "index.js"}', "packages/a/b/index.js": LEAK},
    ],
    ids=str,
)
@pytest.mark.parametrize("git", [True, False])
def test_a_change_behind_a_barrel_is_seen_when_proposed_and_when_made(tmp_path, change, git):
    repo = remembered(Repo(tmp_path, git=git))
    assert verdict(repo, change | {"app/page.ts": IMPORT})[0]
    assert not verdict(repo)[0]
    assert verdict(repo.write(change))[0]


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude"])
def test_a_file_counts_once_it_is_no_longer_ignored(repo, rules):
    remembered(repo, {rules: "one.ts", "lib/parts/one.ts": LEAK})
    assert verdict(repo.write({rules: ""}))[0]


def test_an_ignored_file_counts_once_it_is_tracked(repo):
    remembered(repo, {".gitignore": "one.ts", "lib/parts/one.ts": LEAK}).git("add", "-f", "lib/parts/one.ts")
    assert verdict(repo)[0]


def test_a_symbolic_link_is_followed_anew(repo):
    link = repo.write({"a/two.ts": "export {};", "b/two.ts": LEAK, "lib/parts/one.js": ""}).root / "lib/parts/later"
    link.symlink_to("../../a")
    remembered(repo)
    link.unlink()
    link.symlink_to("../../b")
    assert verdict(repo)[0]


@pytest.mark.parametrize(
    ("module", "function", "failing_path"),
    [(disk, "read_file", "text.ts"), (disk, "read_file", "tsconfig.json"), (os, "scandir", "lib/parts")],
)
def test_what_could_not_be_read_is_tried_again(repo, module, function, failing_path):
    paths = {"compilerOptions": {"paths": {"extras": ["./db/client.ts"]}}}
    leaks = {"text.ts": {"lib/text.ts": LEAK}, "tsconfig.json": {"tsconfig.json": paths}}
    repo.write(FILES | leaks.get(failing_path, {"lib/parts/one.js": LEAK}))
    settle()

    def failing(path, real=getattr(module, function)):  # noqa: B008
        if str(path).endswith(failing_path):
            raise OSError(errno.EMFILE, "Too many open files")
        return real(path)

    with mock.patch.object(module, function, failing):
        assert not verdict(repo)[0]
    assert verdict(repo)[0]


def test_a_specifier_that_can_be_no_path_costs_no_verdict(repo):
    repo.write(FILES | {"lib/text.ts": f"export * from './a\\0'; {LEAK}"})
    settle()
    assert verdict(repo)[0] and verdict(repo)[0]


def test_a_damaged_memo_is_not_trusted(repo):
    repo.write(FILES | {"lib/text.ts": "export { query } from '../db/client';"})
    settle()
    expected = verdict(repo)
    for memo in (repo.root / ".git/code-kit/barrels").iterdir():
        memo.write_bytes(memo.read_bytes().replace(b"db/client.ts", b"xb/client.ts"))
    assert expected[0] and verdict(repo) == expected


def test_a_proposed_file_is_seen_in_a_new_folder_of_another_letter_case(repo):
    config = Config({"forbid": [{"name": "no-store", "from": "app", "to": "store"}]})
    repo.write(FILES | {"lib/text.ts": "export * from '../Store/client';"})
    settle()
    importer, target = {"app/new.ts": Change(None, IMPORT.encode())}, {"store/client.ts": Change(None, b"")}
    assert not ask_once(locate(str(repo.root)), precheck, config, importer).violations
    assert ask_once(locate(str(repo.root)), precheck, config, importer | target).violations


PATHS = ["lib/index.ts", "lib/a.ts", "lib/a.js", "lib/a/index.ts", "lib/a/b.ts", "lib/B.ts", "lib/b.ts", "db/client.ts"]
FORMS = [
    *["export * from '{}';"] * 3,
    "export {{ query }} from '{}';",
    "import {{ query as q }} from '{}'; export {{ q as query }};",
    "module.exports = require('{}');",
    "import '{}';",
]


def script(generator, path):
    up = "../" * path.count("/")
    specifiers = ["pg", *(up + target for target in ("lib", "lib/a", "lib/a", "lib/b", "lib/a/b", "db/client"))]
    lines = [generator.choice(FORMS).format(generator.choice(specifiers)) for _ in range(generator.randrange(4))]
    return "\n".join(lines or ["export const query = 1;"])


@pytest.mark.parametrize("seed", range(2))
def test_memos_follow_random_changes(repo, seed):
    generator = random.Random(seed)
    repo.write({path: script(generator, path) for path in PATHS} | {"app/page.ts": ""})
    were_refused = set()
    for _ in range(30):
        path, other = generator.sample(PATHS, 2)
        is_deleted = (repo.root / path).exists() and generator.random() < 0.25
        repo.write({path: None if is_deleted else script(generator, path)})
        if generator.random() < 0.2:
            repo.write({".gitignore": generator.choice(PATHS)})
        if generator.random() < 0.7:
            settle()
        importer = generator.choice(["app/page.ts", "app/new.ts"])
        for proposed in ({importer: IMPORT}, {importer: IMPORT, other: script(generator, other)}):
            expected = verdict(repo, proposed, remembers=False)
            assert verdict(repo, proposed) == expected
            were_refused.add(bool(expected[0]))
    assert were_refused == {True, False}
