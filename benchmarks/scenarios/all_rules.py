"""With every rule on: layers, `cycles`, a `mustNotReach` and ten `forbid` rules, and a committed baseline."""

from collections.abc import Callable
from typing import Any

from benchmarks import peers
from benchmarks.layers import relative_specifier
from benchmarks.measure import Scenario
from benchmarks.processes import Call, Outcome
from benchmarks.scenarios import checks, commands, hooks
from benchmarks.scenarios.common import bare_python, command, git_status, printing, silent, warm_baseline
from benchmarks.workspace import Workspace

NEW_EDGE, CLOSING_EDGE = "Edit, new edge", "Edit, closes a cycle"
IDLE_BASH, IDLE_STOP = "PostToolUse Bash, no change", "Stop, no change"
ALLOWED = "code-kit, as text after an allowed import"
AFTER_EDIT, STOP_AFTER_EDIT = "PostToolUse Bash, one file changed", "Stop, one file changed"
VERIFY = "verify --base HEAD"
_TESTS = ["**/*.{test,spec}.*", "**/{test,tests,__tests__,integration-tests}"]


def adopt_all_rules(workspace: Workspace) -> None:
    own = workspace.probe.layer
    reach = {"mustNotReach": {"layers": [layer.name for layer in own.forbidden(workspace.layers)]}}
    fields = {
        "layers": [layer | reach if layer["name"] == own.name else layer for layer in workspace.config["layers"]],
        "cycles": {},
        "forbid": forbid_rules(workspace),
    }
    has_tsconfig = (workspace.root / "tsconfig.json").exists()
    workspace.adopt(fields, peers.config_files(workspace.layers, has_tsconfig=has_tsconfig, with_cycles=True))


def forbid_rules(workspace: Workspace, mark: str = "") -> list[dict[str, Any]]:
    """Ten of the kinds that teams write, the same for every repository. With a `mark`, most have other targets."""
    own = workspace.probe.layer
    code = ["layer:*", *(f"!{glob}" for glob in _TESTS)]
    forbid: dict[str, dict[str, Any]] = {
        "no-moment": {"to": [f"package:moment{mark}", f"package:request{mark}"]},
        "no-child-processes": {"from": f"layer:{own.name}", "to": f"package:node:child_process{mark}"},
        "no-tests-in-code": {"from": code, "to": [glob + mark for glob in _TESTS]},
        "no-dev-packages": {"from": code, "to": "package:*", "declaredIn": ["devDependencies"], "typeOnly": False},
        "no-deep-relatives": {"from": "layer:*", "specifier": f"../../../../../../../{mark}**"},
        "own-link": {"to": "package:react-router", "names": [f"Link{mark}"]},
        "charts-load-late": {"to": f"package:mermaid{mark}", "loads": ["eager"]},
        "own-internals": {"from": "packages/<name>", "to": f"packages/*/**/internal{mark}", "allow": "packages/<name>"},
        "no-scripts": {"from": "layer:*", "to": f"regex:^scripts{mark}/"},
        "no-stories": {"from": ["layer:*", "!**/*.stories.*"], "to": f"**/*.stories{mark}.*"},
    }
    return [{"name": name + mark} | rule for name, rule in forbid.items()]


def either_verdict(specifier: str) -> Callable[[Outcome], None]:
    """In a real repository, any new import may happen to break one of these rules."""
    return lambda outcome: (hooks.refusing(specifier) if outcome.stdout else silent)(outcome)


def beside_peers(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    adopt_all_rules(workspace)
    allowed = warm_baseline(workspace)._replace(name=ALLOWED, is_yardstick=False)
    return [*checks.beside_peers(workspace, programs, with_cycles=True), allowed]


def each_command(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    adopt_all_rules(workspace)
    return commands.each_command(workspace)


def hook_and_commands(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    adopt_all_rules(workspace)
    agent, probe = hooks.Agent(workspace), workspace.probe
    onward, back = relative_specifier(probe.path, probe.legal), relative_specifier(probe.imported, probe.path)

    def after_the_same_tree(event: Call) -> Call:
        workspace.undo_edit()
        workspace.run_untimed(agent.after_shell())
        return event

    def after_an_edit(event: Call) -> Call:
        workspace.edit(probe.legal)
        return event

    def told_or_silent(outcome: Outcome) -> None:
        (printing(probe.path) if outcome.stdout else silent)(outcome)

    def stop() -> Call:
        return agent.event("Stop", stop_hook_active=False)

    def start() -> Call:
        return after_an_edit(agent.event("SessionStart", source="startup", session_id=workspace.unique()))

    return [
        bare_python(workspace),
        git_status(workspace),
        agent.before_edits()[0],
        Scenario(NEW_EDGE, lambda: agent.importing(probe.path, probe.text, onward), either_verdict(onward)),
        Scenario(
            CLOSING_EDGE, lambda: agent.importing(probe.imported, probe.imported_text, back), hooks.refusing(back)
        ),
        Scenario(IDLE_BASH, lambda: after_the_same_tree(agent.after_shell()), silent),
        Scenario(IDLE_STOP, lambda: after_the_same_tree(stop()), silent),
        Scenario(AFTER_EDIT, lambda: after_an_edit(agent.after_shell()), told_or_silent),
        Scenario(STOP_AFTER_EDIT, lambda: after_an_edit(stop()), told_or_silent),
        Scenario("SessionStart", start, printing(probe.layer.name)),
        warm_baseline(workspace)._replace(is_yardstick=False),
        command(workspace, VERIFY, "violation", (0, 1))._replace(warms_up=True),
    ]
