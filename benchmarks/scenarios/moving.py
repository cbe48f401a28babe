"""`move`, of the file or folder whose number of importers is nearest to 150. Only relative imports have to change."""

import json
from collections import defaultdict
from collections.abc import Callable

from benchmarks.measure import Scenario
from benchmarks.processes import CODE_KIT, Call, Outcome, output_of
from benchmarks.scenarios.common import printing, warm_baseline
from benchmarks.workspace import Workspace
from code_kit.paths import below, upwards

MOVE = "move, about 150 importers"
_IMPORTERS = 150


def scenarios(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    workspace.adopt({})
    path, importers = _nearest(workspace)
    folder, slash, name = path.rpartition("/")
    baseline = warm_baseline(workspace)

    def undo() -> None:
        workspace.git("reset", "-q", "--hard")
        workspace.settle_index()
        workspace.prepare_with("baseline")

    def move() -> Call:
        undo()
        return workspace.code_kit("move", path, f"{folder}{slash}moved-{name}", "--force", "--json")

    def repeat_run() -> Call | Callable[[], Outcome]:
        undo()
        return baseline.prepare()

    def rewrites_all(outcome: Outcome) -> None:
        printing("rewritten")(outcome)
        if not importers <= set(json.loads(outcome.stdout)["rewritten"]):
            raise ValueError("left an importer as it was")

    return [baseline._replace(prepare=repeat_run), Scenario(MOVE, move, rewrites_all)]


def _nearest(workspace: Workspace) -> tuple[str, set[str]]:
    importers = defaultdict(set)
    for found in json.loads(output_of(CODE_KIT, "imports", "--json", cwd=workspace.root))["imports"]:
        for path in upwards(found.get("to", "")) if found["specifier"].startswith(".") else ():
            if path and below(found["from"], path) is None and "/index." not in path:
                importers[path].add(found["from"])
    return min(sorted(importers.items()), key=lambda item: abs(len(item[1]) - _IMPORTERS))
