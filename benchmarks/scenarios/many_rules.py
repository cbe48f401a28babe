"""What fifty `forbid` rules add to the layers. They are in a second worktree, so that both sides take turns."""

from benchmarks.layers import relative_specifier
from benchmarks.measure import Scenario
from benchmarks.scenarios import all_rules, hooks
from benchmarks.scenarios.common import BASELINE, warm_baseline
from benchmarks.workspace import Workspace

FIFTY = ", fifty forbid rules"
LABELS = (BASELINE, hooks.NO_IMPORT, hooks.LEGAL, hooks.PACKAGE)


def scenarios(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    rules = [rule for mark in ("", "a", "b", "c", "d") for rule in all_rules.forbid_rules(workspace, mark)]
    sides = {"": workspace.worktree(), FIFTY: workspace.worktree()}
    sides[""].adopt({})
    sides[FIFTY].adopt({"forbid": rules})
    by_side = [[one._replace(name=one.name + suffix) for one in _of(side)] for suffix, side in sides.items()]
    return [scenario for pair in zip(*by_side, strict=True) for scenario in pair]


def _of(workspace: Workspace) -> list[Scenario]:
    probe = workspace.probe
    no_import, legal, package, _ = hooks.Agent(workspace).before_edits()
    legal = legal._replace(judge=all_rules.either_verdict(relative_specifier(probe.path, probe.legal)))
    return [warm_baseline(workspace), no_import, legal, package]
