"""What fifty `forbid` rules add to the layers. They are in a second worktree, so that both sides take turns."""

import json

from benchmarks.layers import relative_specifier
from benchmarks.measure import Scenario
from benchmarks.processes import CODE_KIT, Call, output_of
from benchmarks.scenarios import all_rules, hooks
from benchmarks.scenarios.common import BASELINE, warm_baseline
from benchmarks.workspace import Workspace

FIFTY = ", fifty forbid rules"
BARREL, AFTER_BARREL = "Edit, import of the largest barrel", "baseline after that import"
LABELS = (BASELINE, hooks.NO_IMPORT, hooks.LEGAL, hooks.PACKAGE, BARREL, AFTER_BARREL)

_BARRELS = """
WITH RECURSIVE
    passes AS MATERIALIZED (SELECT source, target FROM imports WHERE kind = 'export' AND state = 'file'),
    behind(barrel, path) AS (
        SELECT source, target FROM passes UNION SELECT barrel, target FROM behind JOIN passes ON source = path
    )
SELECT barrel, layer, (SELECT min(specifier) FROM imports WHERE target = barrel AND package IS NOT NULL) AS by_package
FROM behind JOIN files ON files.path = barrel GROUP BY barrel ORDER BY count(*) DESC, barrel
"""


def scenarios(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    rules = [rule for mark in ("", "a", "b", "c", "d") for rule in all_rules.forbid_rules(workspace, mark)]
    sides = {"": workspace.worktree(), FIFTY: workspace.worktree()}
    sides[""].adopt({})
    sides[FIFTY].adopt({"forbid": rules})
    barrel = _largest_barrel(sides[""])
    by_side = [[one._replace(name=one.name + suffix) for one in _of(side, barrel)] for suffix, side in sides.items()]
    return [scenario for pair in zip(*by_side, strict=True) for scenario in pair]


def _largest_barrel(workspace: Workspace) -> str | None:
    """A specifier for the file that passes on names of the most files, of those that the layers allow the probe."""
    rows = json.loads(output_of(CODE_KIT, "sql", _BARRELS, "--json", cwd=workspace.root))["rows"]
    path, layer = workspace.probe.path, workspace.probe.layer
    allowed = (row for row in rows if row["layer"] in (layer.name, *layer.allowed))
    return next((row["by_package"] or relative_specifier(path, row["barrel"]) for row in allowed), None)


def _of(workspace: Workspace, barrel: str | None) -> list[Scenario]:
    probe, agent = workspace.probe, hooks.Agent(workspace)
    no_import, legal, package, _ = agent.before_edits()
    legal = legal._replace(judge=all_rules.either_verdict(relative_specifier(probe.path, probe.legal)))
    repeat_run = warm_baseline(workspace)
    if not barrel:
        return [repeat_run, no_import, legal, package]

    def after_import() -> Call:
        workspace.write(probe.path, workspace.new_import(barrel) + probe.text)
        return workspace.code_kit(BASELINE)

    of_barrel = [
        Scenario(BARREL, lambda: agent.importing(probe.path, probe.text, barrel), all_rules.either_verdict(barrel)),
        repeat_run._replace(name=AFTER_BARREL, prepare=after_import, is_yardstick=False),
    ]
    return [repeat_run, no_import, legal, package, *of_barrel]
