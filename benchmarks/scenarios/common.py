"""The yardsticks that several groups use, and the plain way to time a command."""

import sys
from collections.abc import Callable

from benchmarks.measure import Scenario
from benchmarks.processes import Call, Outcome
from benchmarks.workspace import Workspace

PYTHON = "python -c pass"
BASELINE = "baseline"
GIT_STATUS = "git status"


def printing(text: str, codes: tuple[int, ...] = (0,)) -> Callable[[Outcome], None]:
    """A judge that wants one of these exit codes, and some output that holds this text."""

    def judge(outcome: Outcome) -> None:
        if outcome.code not in codes or "Traceback" in outcome.stderr:
            raise ValueError("crashed or refused")
        if not outcome.stdout.strip() or text not in outcome.stdout:
            raise ValueError(f"did not print {text or 'anything'}")

    return judge


def silent(outcome: Outcome) -> None:
    """A hook that could not check also exits with 0, but says so."""
    if outcome.code or outcome.stdout or outcome.stderr:
        raise ValueError("did not pass in silence")


def command(
    workspace: Workspace, label: str, prints: str = "", codes: tuple[int, ...] = (0,), **values: str
) -> Scenario:
    """Runs the words of `label` after a new edit. `values` replace its placeholders, and PATH is the edited file."""
    values = {"PATH": workspace.probe.path} | values

    def prepare() -> Call:
        workspace.edit(workspace.probe.legal)
        return workspace.code_kit(*(values.get(word, word) for word in label.split()))

    return Scenario(label, prepare, printing(prints, codes), warms_up=not workspace.is_large)


def warm_baseline(workspace: Workspace) -> Scenario:
    return command(workspace, BASELINE, "violation")._replace(is_yardstick=True, warms_up=True)


def bare_python(workspace: Workspace) -> Scenario:
    return Scenario(PYTHON, lambda: Call([sys.executable, "-c", "pass"], workspace.root), silent, is_yardstick=True)


def git_status(workspace: Workspace) -> Scenario:
    """What no check of a whole tree can do without."""
    call = Call(["git", "--no-optional-locks", "status", "--branch", "--porcelain"], workspace.root)
    return Scenario(GIT_STATUS, lambda: call, printing("##"), is_yardstick=True)
