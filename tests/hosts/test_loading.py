"""Whether the hooks load at all, and only once."""

import json
from collections import Counter

import pytest
from hosts.drivers import DRIVERS, HOSTS

NEW = "src/domain/new.ts"
BAD = "import '../db/client';\n"


def doctor(host):
    checks = json.loads(host.sandbox.sh("code-kit doctor --json"))["checks"]
    return "\n".join(f"{check['status']}: {check['message']}" for check in checks if check["subject"] == host.name)


def assert_each_check_runs_once(host):
    run = host.run(host.write(NEW, BAD), host.shell(f"cp bad.txt {NEW}"), None, host.shell(f"rm {NEW}"))
    assert len(run.heard) == 5
    calls = [(json.dumps(payload), output) for payload, output in host.sandbox.calls()]
    assert max(Counter(payload for payload, _ in calls).values()) == 2
    assert list(Counter(payload for payload, output in calls if output).values()) == [1] * 4


def test_doctor_tells_whether_the_host_has_really_called(host):
    host.is_trusted = False
    host.run(host.shell("ls"), cwd="src")
    assert not host.sandbox.calls()
    assert all(words in doctor(host) for words in ("warning: ", "has never called the hook", "trust"))
    host.is_trusted = True
    host.run(host.shell("ls"))
    assert "last called the hook here on" in doctor(host)
    assert "warning" not in doctor(host)


@pytest.mark.parametrize("name", HOSTS)
def test_personal_hooks_hold_from_a_subfolder(sandbox, name):
    host = DRIVERS[name](sandbox)
    host.is_trusted = name == "codex"  # Its trust is in each hook, wherever that is.
    sandbox.sh(f"code-kit install --user --host {name}")
    run = host.run(host.write(host.absolute(NEW), BAD), cwd="src")
    assert "may import no other layer" in run.heard[0]
    assert "code-kit refused this write" in run.heard[1]
    assert sandbox.sh("git status --porcelain") == ""
    assert "warning" not in doctor(host)


def test_the_projects_own_copy_runs_without_one_on_the_path(host):
    sandbox, launcher = host.sandbox, "node_modules/code-kit/bin/code-kit"
    sandbox.repo.write({launcher: sandbox.program.read_text(), ".gitignore": "node_modules"})
    sandbox.sh(f"chmod +x {launcher} && code-kit install --host {host.name} && git add -A && git commit -qm Pin")
    sandbox.program.unlink()
    run = host.run(host.shell("cd src"), host.write(host.absolute(NEW), BAD))
    assert "code-kit refused this write" in run.heard[2]


def test_personal_hooks_beside_the_projects_run_no_check_twice(host):
    host.repo.write({"bad.txt": BAD})
    host.sandbox.sh(f"code-kit install --user --host {host.name}")
    assert_each_check_runs_once(host)


@pytest.mark.parametrize("with_its_own", [False, True])
def test_copilot_runs_the_hooks_of_claude_code(sandbox, with_its_own):
    DRIVERS["claude"](sandbox).install()
    host = DRIVERS["copilot"](sandbox)
    host.repo.write({"bad.txt": BAD})
    if with_its_own:
        host.install()
    _, write, after, stop, _ = host.run(
        host.write(NEW, BAD), host.shell(f"cp bad.txt {NEW}"), None, host.shell(f"rm {NEW}")
    ).heard
    assert [heard.count(f"{NEW}:1") for heard in (write, after, stop)] == [1, 1, 1]


@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_the_plugin_is_valid(sandbox, plugin, manifest):
    command = ["claude", "plugin", "validate", "--strict", plugin / ".claude-plugin" / manifest]
    assert "Validation passed" in sandbox.run(command, env=DRIVERS["claude"].offline)


def test_the_plugin_holds_from_a_subfolder(sandbox, plugin):
    host = DRIVERS["claude"](sandbox)
    host.options = ["--plugin-dir", plugin]
    assert "code-kit refused this write" in host.run(host.write(NEW, BAD), cwd="src").heard[1]
    assert not host.exists(NEW)


def test_the_plugin_beside_the_projects_hooks_runs_no_check_twice(sandbox, plugin):
    host = DRIVERS["claude"](sandbox).install()
    host.repo.write({"bad.txt": BAD})
    host.options = ["--plugin-dir", plugin]
    assert_each_check_runs_once(host)
