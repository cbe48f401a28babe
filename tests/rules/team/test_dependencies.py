import pytest
from support import Repo

from code_kit.analyzer.shell.commands import commands_in
from code_kit.rules.team.shell.dependencies import added_packages

FILES = {
    "package.json": {"name": "root", "workspaces": ["apps/*", "libs/*"], "devDependencies": {"typescript": "5"}},
    "apps/web/package.json": {"name": "@shop/web", "dependencies": {"react": "18", "zod": "3", "pg": "8"}},
    "apps/web/src/a.ts": "",
    "apps/api/package.json": {"name": "@shop/api", "devDependencies": {"zod": "3", "pg": "8"}},
    "libs/core/package.json": {"name": "core", "peerDependencies": {"zod": "3"}},
}
ALL = ["typescript", "react", "pg", "zod"]
IN_WEB, IN_APPS, IN_MEMBERS = ["react", "pg", "zod"], ["pg", "zod"], ["zod"]
LISTED = {
    "pnpm -C apps/web add": IN_WEB,
    "pnpm add --dir=./apps/web/": IN_WEB,
    "npm --prefix apps/web i": IN_WEB,
    "yarn --cwd apps/web add": IN_WEB,
    "cd apps/web/src && bun add": IN_WEB,
    "pnpm --filter @shop/web add": IN_WEB,
    "pnpm -F web add": IN_WEB,
    "pnpm --filter ./apps/web add": IN_WEB,
    "pnpm --filter '{apps/web}' add": IN_WEB,
    "cd libs/core; pnpm --filter ../../apps/web add": IN_WEB,
    "pnpm -F '@shop/*' -F '!api' add": IN_WEB,
    "npm i -w apps/web": IN_WEB,
    "npm i --workspace=@shop/web": IN_WEB,
    "yarn workspace @shop/web add": IN_WEB,
    "APP=web; pnpm -F $APP add": IN_WEB,
    "pnpm -F web -F api add": IN_APPS,
    "pnpm -F './apps/*' add": IN_APPS,
    "pnpm -F '!core' add": IN_APPS,
    "npm i -w apps": IN_APPS,
    "pnpm -r add": IN_MEMBERS,
    "npm i -ws": IN_MEMBERS,
    "npm i --workspaces": IN_MEMBERS,
    "pnpm -F web... add": IN_MEMBERS,
    "pnpm -F $UNKNOWN add": IN_MEMBERS,
    "cd apps/web && pnpm add -w": ["typescript"],
    "pnpm -F root add": ["typescript"],
    "pnpm -F nothing add": [],
    "npm --prefix nowhere i": [],
    "npm i --global": [],
    "npm i --location global": [],
    "yarn global add": [],
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return str(Repo(tmp_path_factory.mktemp("workspace").resolve()).write(FILES).root)


@pytest.mark.parametrize("start", LISTED)
def test_a_package_is_new_unless_each_changed_manifest_lists_it(root, start):
    command = commands_in(" ".join([start, *ALL]), root)[-1]
    assert added_packages(command) == [name for name in ALL if name not in LISTED[start]]
