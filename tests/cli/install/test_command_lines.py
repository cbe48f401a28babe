"""Runs the installed lines in real shells, in each way that a host hands over its payload."""

import json
import os
import shutil
import subprocess

import pytest
from hook_support import Agent, Reply
from install_support import only_on_path

from code_kit.cli.hooks.events import BUDGET_SECONDS
from code_kit.cli.hosts import NAMES, all_hosts, host_named
from code_kit.cli.install import command_lines
from code_kit.cli.install.command_lines import NOT_CHECKED, is_ours
from code_kit.cli.install.hook_file import hooks_for
from code_kit.cli.install.timeouts import timeouts_for
from code_kit.rules.config.model import NO_RULES

FAILURES = {"missing": None, "crash": "echo Traceback >&2; exit 1", "usage": "exit 2", "killed": "kill -9 $$"}
CURSOR = {"CURSOR_VERSION": "2"}
PWSH = shutil.which("pwsh")
needs_powershell = pytest.mark.skipif(not PWSH, reason="PowerShell is not installed")


def event_of(name, kind):
    return next(event for event, its_kind in host_named(name).events.items() if its_kind == kind)


def posix(name, kind):
    return command_lines.posix(host_named(name), event_of(name, kind))


def powershell(name, kind):
    return command_lines.powershell(host_named(name), event_of(name, kind))


def run(shell, line, env, stdin="{}"):
    program = [shutil.which(shell)]
    if shell == "pwsh":  # Its launcher needs the usual PATH.
        program, line, env = [PWSH, "-NoProfile"], f"$env:PATH = '{env['PATH']}'; {line}", {}
    return subprocess.run([*program, "-c", line], input=stdin, env=os.environ | env, capture_output=True, text=True)


def failing(tmp_path, failure):
    return only_on_path(tmp_path / "bin", code_kit=False, scripts=FAILURES[failure] and {"code-kit": FAILURES[failure]})


def violating_write(repo, host):
    tool = {"file_path": str(repo.root / "src/domain/new.ts"), "content": "import '../db/client';\n"}
    return json.dumps(Agent(repo, host).payload("before", "Write", tool))


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_without_a_working_code_kit_every_line_answers_and_blocks_nothing(tmp_path, shell, failure):
    env = failing(tmp_path, failure)
    for host in NAMES:
        for kind in BUDGET_SECONDS:
            done = run(shell, posix(host, kind), env)
            assert done.returncode == 0
            assert Reply(done).decision == ("allow" if (host, kind) == ("cursor", "before") else None)
            assert len(done.stdout.splitlines()) == 1
            assert (NOT_CHECKED in done.stdout) == (kind != "after" and (host, kind) != ("cursor", "stop"))


def test_cursor_gets_its_own_answer_from_claudes_settings(tmp_path):
    done = run("sh", posix("claude", "before"), failing(tmp_path, "missing") | CURSOR)
    assert json.loads(done.stdout) == {"permission": "allow", "user_message": NOT_CHECKED}


@pytest.mark.parametrize("settings_of", ["claude", "cursor"])
def test_a_payload_appended_as_a_here_document_reaches_the_hook(layered, tmp_path, settings_of):
    line = f"{posix(settings_of, 'before')} <<'CURSOR_HOOK_EOF'\n{violating_write(layered, 'cursor')}\nCURSOR_HOOK_EOF"
    done = run("sh", line, only_on_path(tmp_path / "bin") | CURSOR, stdin="")
    assert Reply(done).json["permission"] == "deny"


@needs_powershell
@pytest.mark.parametrize("host", ["codex", "copilot", "gemini"])
def test_powershell_passes_a_refusal_on(layered, tmp_path, host):
    line = (posix if host == "gemini" else powershell)(host, "before")
    done = run("pwsh", line, only_on_path(tmp_path / "bin"), violating_write(layered, host))
    assert (done.returncode, Reply(done).decision) == (0, "deny")


@needs_powershell
@pytest.mark.parametrize("failure", ["missing", "crash"])
def test_powershell_blocks_nothing_without_a_working_code_kit(tmp_path, failure):
    env = failing(tmp_path, failure)
    done = run("pwsh", powershell("copilot", "before"), env)
    assert (done.returncode, json.loads(done.stdout)["message"]) == (0, NOT_CHECKED)
    assert run("pwsh", posix("claude", "before"), env).returncode == 0  # As Copilot CLI runs it on Windows.


def test_each_host_waits_longer_than_the_hook_takes():
    for host in all_hosts():
        for hook in hooks_for(host, timeouts_for(NO_RULES)):
            unit = 1000 if host.name == "gemini" else 1
            assert (
                hook.handler["timeoutSec" if host.name == "copilot" else "timeout"] > BUDGET_SECONDS[hook.kind] * unit
            )


def test_a_line_is_ours_only_if_it_does_nothing_else():
    assert all(is_ours(posix(host, kind)) for host in NAMES for kind in BUDGET_SECONDS)
    assert is_ours("/home/me/.venv/bin/code-kit hook --host=claude || true")
    for line in ("code-kit hook; ./notify", "uv run code-kit hook", "code-kit hook || echo 'a'; echo 'b'"):
        assert not is_ours(line)
