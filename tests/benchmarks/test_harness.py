import sys

import pytest

from benchmarks.layers import disjoint_layers
from benchmarks.measure import Effort, Scenario, measure
from benchmarks.processes import Call
from benchmarks.report.targets import targets
from benchmarks.results import Results
from benchmarks.scenarios import checks
from benchmarks.scenarios.common import printing


def test_overlapping_layers_are_restated_as_disjoint_globs():
    layers = [
        {"name": "types", "paths": ["core/types/**"]},
        {"name": "core", "paths": ["core/**"], "exclude": ["**/*.test.ts"]},
        {"name": "apps", "paths": ["{web,cli}/**"]},
    ]
    paths = ["cli/a.ts", "core/db/a.ts", "core/io/a.test.ts", "core/io/a.ts", "core/types/a.ts", "web/a.ts"]
    assert {layer.name: layer.globs for layer in disjoint_layers({"layers": layers}, paths)} == {
        "types": ["core/types/**"],
        "core": ["core/db/**", "core/io/a.ts"],
        "apps": ["web/**", "cli/**"],
    }


@pytest.mark.parametrize("program", ["print('done'); 1 / 0", "pass", "print('other')"])
def test_a_wrong_run_gets_no_time_and_the_others_go_on(tmp_path, program):
    def scenario(name, code):
        return Scenario(name, lambda: Call([sys.executable, "-c", code], tmp_path), printing("done"))

    cells = measure([scenario("wrong", program), scenario("right", "print('done')")], Effort(2, 600), timeout=600)
    assert list(cells["wrong"]) == ["failed"]
    assert len(cells["right"]["times"]) == 2


def test_a_rerun_replaces_only_its_own_cells_and_the_worst_target_comes_first(tmp_path):
    facts = {"commit": "a", "files": 1, "planted": None}
    first = Results(tmp_path / "results.json", load=False)
    first.begin_run([], "")
    medians = {checks.COLD: 1, checks.WARM: 1, checks.FALLOW: 3, checks.REV_DEP: 0.5}
    first.add("medusa", facts, "checks", {label: {"median": median} for label, median in medians.items()})
    first.save()

    merged = Results(first.path, load=True)
    merged.begin_run([], "")
    merged.add("medusa", facts, "checks", {checks.WARM: {"median": 0.5}})
    assert [(target.measured, target.strain, target.mixes_runs) for target in targets(merged)] == [
        (1, 2, True),
        (3, 0.5, False),
    ]

    merged.add("medusa", facts | {"commit": "b"}, "checks", {checks.WARM: {"median": 0.5}})
    assert targets(merged) == []
