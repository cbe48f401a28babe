import os
import signal

import pytest
from hypothesis import HealthCheck, settings
from support import LAYERS, Repo

_INHERITED = ("GIT_", "GITHUB_", "CODE_KIT_", "CLAUDE_", "CODEX_", "GEMINI_", "COPILOT_")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, which the processes that we interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a lock, a timeout or a browser."""
    return (os.process_cpu_count() or 1) + 1


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """Keeps the developer's git settings, agent settings and cache folder out of the tests."""
    home = tmp_path_factory.mktemp("home")
    for_speed = "[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n"
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n" + for_speed)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_INHERITED)]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("HOME", str(home))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        yield


@pytest.fixture
def repo(tmp_path):
    """An empty repository on the branch main."""
    return Repo(tmp_path.resolve() / "repo")


@pytest.fixture
def layered(repo):
    """A committed project with the layers domain, db and ui, and no violation."""
    files = {
        "src/domain/order.ts": "export const order = 1;\n",
        "src/db/client.ts": "import { order } from '../domain/order';\nexport const client = order;\n",
        "src/ui/page.ts": "import { order } from '../domain/order';\nexport const page = order;\n",
    }
    return repo.configure(layers=LAYERS).write(files).commit("Start")
