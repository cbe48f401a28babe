"""With every rule on: layers, `cycles`, a `mustNotReach` and ten `forbid` rules, and a committed baseline."""

from typing import Any

from benchmarks import peers
from benchmarks.layers import relative_specifier
from benchmarks.measure import Scenario
from benchmarks.processes import Call, Outcome
from benchmarks.scenarios import checks, hooks
from benchmarks.scenarios.common import bare_python, command, git_status, silent, warm_baseline
from benchmarks.workspace import Workspace

NEW_EDGE, CLOSING_EDGE = "Edit, new edge", "Edit, closes a cycle"
IDLE_BASH, IDLE_STOP = "PostToolUse Bash, no change", "Stop, no change"
VERIFY = "verify --base HEAD"
_TESTS = ["**/*.{test,spec}.*", "**/{test,tests,__tests__,integration-tests}"]


def adopt_all_rules(workspace: Workspace) -> None:
    """The forbid rules are the same for every repository, and of the kinds that teams write."""
    own = workspace.probe.layer
    reach = {"mustNotReach": {"layers": [layer.name for layer in own.forbidden(workspace.layers)]}}
    code = ["layer:*", *(f"!{glob}" for glob in _TESTS)]
    forbid: dict[str, dict[str, Any]] = {
        "no-moment": {"to": ["package:moment", "package:request"]},
        "no-child-processes": {"from": f"layer:{own.name}", "to": "package:node:child_process"},
        "no-tests-in-code": {"from": code, "to": _TESTS},
        "no-dev-packages": {"from": code, "to": "package:*", "declaredIn": ["devDependencies"], "typeOnly": False},
        "no-deep-relatives": {"from": "layer:*", "specifier": "../../../../../../../**"},
        "own-link": {"to": "package:react-router", "names": ["Link"]},
        "charts-load-late": {"to": "package:mermaid", "loads": ["eager"]},
        "own-internals": {"from": "packages/<name>", "to": "packages/*/**/internal", "allow": "packages/<name>"},
        "no-scripts": {"from": "layer:*", "to": "regex:^scripts/"},
        "no-stories": {"from": ["layer:*", "!**/*.stories.*"], "to": "**/*.stories.*"},
    }
    fields = {
        "layers": [layer | reach if layer["name"] == own.name else layer for layer in workspace.config["layers"]],
        "cycles": {},
        "forbid": [{"name": name} | rule for name, rule in forbid.items()],
    }
    has_tsconfig = (workspace.root / "tsconfig.json").exists()
    workspace.adopt(fields, peers.config_files(workspace.layers, has_tsconfig=has_tsconfig, with_cycles=True))


def beside_peers(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    adopt_all_rules(workspace)
    return checks.beside_peers(workspace, programs, with_cycles=True)


def hook_and_commands(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    adopt_all_rules(workspace)
    agent, probe = hooks.Agent(workspace), workspace.probe
    onward, back = relative_specifier(probe.path, probe.legal), relative_specifier(probe.imported, probe.path)

    def either_verdict(outcome: Outcome) -> None:
        """In a real repository, any new edge may happen to close a cycle or a chain."""
        (hooks.refusing(onward) if outcome.stdout else silent)(outcome)

    def after_the_same_tree(event: Call) -> Call:
        workspace.undo_edit()
        workspace.run_untimed(agent.after_shell())
        return event

    return [
        bare_python(workspace),
        git_status(workspace),
        agent.before_edits()[0],
        Scenario(NEW_EDGE, lambda: agent.importing(probe.path, probe.text, onward), either_verdict),
        Scenario(
            CLOSING_EDGE, lambda: agent.importing(probe.imported, probe.imported_text, back), hooks.refusing(back)
        ),
        Scenario(IDLE_BASH, lambda: after_the_same_tree(agent.after_shell()), silent),
        Scenario(IDLE_STOP, lambda: after_the_same_tree(agent.event("Stop", stop_hook_active=False)), silent),
        warm_baseline(workspace)._replace(is_yardstick=False),
        command(workspace, VERIFY, "violation", (0, 1))._replace(warms_up=True),
    ]
