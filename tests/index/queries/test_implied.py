"""What a change affects though no plain import says so."""

import pytest
from question_support import importing
from support import Repo

from code_kit.index.project import locate
from code_kit.index.queries.affected import ChangedFiles, affected_files
from code_kit.index.workspace import ask_once
from code_kit.rules.config.model import NO_RULES

FILES = {
    "package.json": {"workspaces": ["*"]},
    "web/package.json": {"name": "web", "scripts": {"test": "node --import ./boot/node.js --test"}},
    "web/vite.config.ts": """import './boot/plugin';
        export default {build: {lib: {entry: './src/api.ts'}}, test: {setupFiles: [join(__dirname, 'boot', 'dom')]}}""",
    "web/jest.config.js": r"x = {moduleNameMapper: {'\\.svg$': '<rootDir>/boot/stub.js', a: '<rootDir>/src/api.ts'}}",
    "web/.mocharc.yml": "require: boot/mocha.js",
    "web/drizzle.config.ts": importing("./src/api"),
    "web/boot/dom.ts": importing("./polyfill") + "import type { T } from '../src/types';",
    "web/src/card.ts": "@Component({ templateUrl: './card.html' }) class Card {}; import './card.scss';",
    "web/src/card.scss": "@use 'colors';",
    "web/src/menu.ts": "import.meta.glob('./items/*.js');",
    "web/src/a.test.ts": importing("./api"),
    "web/src/b.test.ts": importing("./card", "./menu"),
    "web/src/api.ts": importing("id"),
    "web/src/__mocks__/api.ts": importing("../canned"),
    "id/package.json": {"name": "id", "exports": {"browser": "./web.js", "default": "./node.js"}},
    "site/package.json": {"name": "site"},
    "site/c.test.ts": importing("../web/src/card"),
    "other/package.json": {"name": "other"},
}
EMPTY = "web/src/canned.ts id/web.js id/node.js other/d.test.ts"
BOOT = "polyfill.ts plugin.ts node.js stub.js mocha.js"
CASES = {
    "a": "web/src/api.ts web/src/__snapshots__/a.test.ts.snap web/src/a.test.ts-snapshots/x.png "
    "web/src/__mocks__/api.ts web/src/canned.ts id/web.js",
    "b": "web/src/menu.ios.ts web/src/items/csv.js",
    "bc": "web/src/card.html web/src/_colors.scss",
    "ab": "web/jest.config.js web/boot/dom.ts web/boot/polyfill.ts web/boot/node.js web/boot/stub.js web/boot/mocha.js "
    "web/__mocks__/fs.js web/src/setupTests.js web/src/__fixtures__/input.js",
    "abc": "web/vite.config.ts web/boot/plugin.ts web/drizzle.config.ts web/.env web/src/rates.csv "
    "web/test/expected.md web/fixtures/app/data.json",
    "abcd": ".swcrc",
    "": "README.md web/LICENSE web/docs/picture.png web/src/unused.ts web/src/types.ts "
    ".claude/code-kit.json .claude/code-kit.baseline.json",
}


@pytest.fixture(scope="module")
def tests_of(tmp_path_factory):
    changed = " ".join(CASES.values()).split()
    empty = [*changed, *EMPTY.split(), *("web/boot/" + name for name in BOOT.split())]
    repo = Repo(tmp_path_factory.mktemp("implied")).write(dict.fromkeys(empty, "") | FILES)

    def work(workspace):
        graph = workspace.graph(NO_RULES.graph_options)
        return {path: affected_files(workspace, graph, ChangedFiles([path])) for path in changed}

    found = ask_once(locate(repo.root), work)
    return lambda path: "".join(sorted(it[-9] for it in found[path] if it.endswith(".test.ts")))


@pytest.mark.parametrize(("changed", "tests"), [(path, key) for key, paths in CASES.items() for path in paths.split()])
def test_the_tests_that_a_change_selects(tests_of, changed, tests):
    assert tests_of(changed) == tests
