import pytest
from support import BASELINE
from team_support import subagent, team_project


def tangle(folder):
    return {
        f"{folder}/index.ts": "export * from './a';\nexport * from './b';",
        f"{folder}/a.ts": "import { b } from '.';\nexport const a = b;",
        f"{folder}/b.ts": "export const b = 1;",
    }


@pytest.fixture
def web(repo):
    files = tangle("apps/web") | tangle("apps/api") | {"apps/api/route.ts": "import '../web/page';"}
    return subagent(team_project(repo, files=files, cycles={}))


@pytest.mark.parametrize(
    ("script", "refused"),
    [
        ("code-kit fix", "code-kit fix would change apps/api/a.ts."),
        ("cd apps/web && code-kit fix . && code-kit fix --dry-run && code-kit move b.ts c.ts", ""),
        ("npx code-kit move apps/web/page.ts apps/web/home.ts", "code-kit move would change apps/api/route.ts."),
        ("code-kit move apps/web/b.ts docs", "code-kit move would change docs/b.ts."),
    ],
)
def test_fix_and_move_are_held_to_a_lanes_paths(web, script, refused):
    reply = web.shell(script)
    assert refused in reply.refusal if refused else reply.is_silent


def test_a_lane_leaves_the_baseline_as_it_is(web):
    entry = {"rule": "cycle", "from": "apps/web/a.ts", "to": "apps/web/index.ts", "typeOnly": False}
    web.repo.write({BASELINE: {"version": 1, "violations": [entry]}}).commit()
    assert "Add --keep-baseline" in web.shell("code-kit fix apps/web").refusal
    assert web.shell("code-kit fix apps/web --keep-baseline").is_silent
    web.repo.run("fix", "apps/web", "--keep-baseline")
    assert web.repo.git("status", "--short") == "M apps/web/a.ts"
