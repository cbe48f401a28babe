"""Checking the whole tree's layers, with code-kit and with each peer.

Before each run, one file gains a new forbidden import. A tool that answered from a stale cache would miss it.
"""

import json
import shutil
from collections.abc import Callable

from benchmarks import peers
from benchmarks.layers import Pair
from benchmarks.measure import Scenario
from benchmarks.processes import Call, Outcome
from benchmarks.scenarios.common import printing
from benchmarks.workspace import BRANCH, Workspace

COLD, WARM = "code-kit, no index", "code-kit, one file changed"
FALLOW, CACHED_FALLOW, REV_DEP, CRUISER = "fallow, no cache", "fallow, cached", "rev-dep", "dependency-cruiser"
SWITCHED, WORKTREE = "after switching back to a branch", "in a new worktree"


def beside_peers(workspace: Workspace, programs: dict[str, str], *, with_cycles: bool = False) -> list[Scenario]:
    def ours(label: str, *, cached: bool) -> Scenario:
        return Scenario(label, lambda: _baseline(workspace, cached=cached), _judge(workspace))

    def peer(label: str, name: str) -> Scenario:
        def prepare() -> Call:
            workspace.edit(workspace.probe.forbidden)
            arguments = peers.arguments(name, workspace.layers, cached=label == CACHED_FALLOW, with_cycles=with_cycles)
            return Call([programs[name], *arguments], workspace.root)

        return Scenario(label, prepare, lambda outcome: _without_edit(workspace, peers.violations(name, outcome)))

    others = {REV_DEP: "rev-dep"}
    if not workspace.is_large:
        others |= {FALLOW: "fallow", CACHED_FALLOW: "fallow", CRUISER: "dependency-cruiser"}
    workspace.prepare_with("baseline")
    return [
        ours(COLD, cached=False),
        ours(WARM, cached=True),
        *(peer(label, name) for label, name in others.items() if name in programs),
    ]


def on_other_trees(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    def switch_away_and_back() -> Call:
        workspace.git("checkout", "-qf", "-B", "earlier", f"main~{workspace.depth}")
        workspace.prepare_with("baseline")
        workspace.git("checkout", "-qf", BRANCH)
        return _baseline(workspace)

    def add_worktree() -> Call:
        shutil.rmtree(workspace.scratch / "worktrees", ignore_errors=True)
        folder = workspace.scratch / "worktrees" / workspace.unique()
        workspace.git("worktree", "add", "-q", "--detach", folder, "main")
        workspace.edit(workspace.probe.forbidden, folder)
        return workspace.code_kit("baseline", "--json")._replace(cwd=folder)

    workspace.prepare_with("baseline")
    steps = {SWITCHED: switch_away_and_back} if workspace.depth else {}
    return [
        Scenario(label, prepare, _judge(workspace), warms_up=not workspace.is_large)
        for label, prepare in (steps | {WORKTREE: add_worktree}).items()
    ]


def _baseline(workspace: Workspace, *, cached: bool = True) -> Call:
    workspace.edit(workspace.probe.forbidden)
    return workspace.code_kit("baseline", "--json", cached=cached)


def _judge(workspace: Workspace) -> Callable[[Outcome], set[Pair]]:
    def judge(outcome: Outcome) -> set[Pair]:
        printing("violations")(outcome)
        listed = json.loads(outcome.stdout)["violations"]
        found = _without_edit(workspace, {(item["from"], item["to"]) for item in listed if item["rule"] == "layer"})
        if workspace.source.planted not in (None, found):
            raise ValueError("did not find exactly the planted violations")
        return found

    return judge


def _without_edit(workspace: Workspace, found: set[Pair]) -> set[Pair]:
    edit = (workspace.probe.path, workspace.probe.forbidden)
    if edit not in found:
        raise ValueError("missed the forbidden import that was just added")
    return found - {edit}
