"""The hook in the real agent hosts. `tests/hosts/run` installs them and runs this folder, which pytest else omits."""

import shutil
from pathlib import Path

import pytest
from hosts.drivers import DRIVERS, HOSTS
from hosts.sandbox import INSTALLED, Sandbox, leave_the_network

collect_ignore_glob = [] if INSTALLED else ["test_*.py"]


@pytest.fixture(scope="session")
def only_loopback():
    try:
        leave_the_network()
    except OSError as error:
        pytest.skip(f"the hosts need a network namespace of their own: {error}")


@pytest.fixture
def sandbox(only_loopback):
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def plugin(sandbox):
    for name in (".claude-plugin", "hooks", "skills"):
        shutil.copytree(Path(__file__).parents[2] / name, sandbox.folder / "plugin" / name)
    return sandbox.folder / "plugin"


@pytest.fixture(params=HOSTS)
def host(request, sandbox):
    """A host with the hooks installed and committed in the sandbox's project."""
    return DRIVERS[request.param](sandbox).install()
