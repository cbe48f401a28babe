"""The speed targets, each as a figure from the results and the limit that it has to keep."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from benchmarks.results import Cell, Results
from benchmarks.scenarios import all_rules, checks, commands, editor, hooks, many_rules, moving
from benchmarks.scenarios.common import BASELINE, GIT_STATUS, PYTHON

CORPUS = ("medusa", "theia", "outline")
"""The repositories that code-kit is tuned on. Any other checkout is held to the same targets unless one names them."""
_SMALL, _MEDIUM, _LARGE = (f"generated-{size}" for size in (1_000, 10_000, 100_000))
_OVER_REV_DEP = {"medusa": 2, "theia": 2, "outline": 1, _MEDIUM: 3, _LARGE: 3}
_TIMES_PYTHON = {hooks.NO_IMPORT: 3, hooks.LEGAL: 6, hooks.PACKAGE: 6, hooks.REFUSED: 6, hooks.BASH: 6}


class Target(NamedTuple):
    what: str
    where: str
    measured: float | None
    """None if a scenario that it rests on failed."""
    limit: float
    is_floor: bool = False
    unit: str = "x"
    mixes_runs: bool = False

    @property
    def strain(self) -> float:
        """1 at the limit, and above 1 for a miss."""
        if self.measured is None:
            return float("inf")
        return self.limit / self.measured if self.is_floor else self.measured / self.limit


def targets(results: Results) -> list[Target]:
    """Those whose scenarios were run, worst first."""
    found = [target for name in results.names() for target in _within_repository(results, name)]
    return sorted([*found, *_over_corpus(results), *_with_size(results)], key=lambda target: -target.strain)


def _within_repository(results: Results, name: str) -> Iterator[Target]:
    def faster(ours: str, other: str, limit: float, group: str = "checks") -> Iterator[Target]:
        cells = results.cell(name, "checks", other), results.cell(name, group, ours)
        return _ratio(f"{ours}: faster than {other}", name, *cells, limit, is_floor=True)

    def within(group: str, label: str, yardstick: str, limit: float) -> Iterator[Target]:
        cells = results.cell(name, group, label), results.cell(name, group, yardstick)
        return _ratio(f"{group}: {label} / {yardstick}", name, *cells, limit)

    if not results.is_generated(name):
        yield from faster(checks.COLD, checks.FALLOW, 1.5)
        yield from faster(checks.COLD, checks.CRUISER, 5)
        yield from faster(checks.WARM, checks.CACHED_FALLOW, 4)
    if name in _OVER_REV_DEP:
        yield from faster(checks.WARM, checks.REV_DEP, _OVER_REV_DEP[name])
    for label in (checks.SWITCHED, checks.WORKTREE):
        yield from faster(label, checks.COLD, 2, "branches")
    for label in commands.ABOUT_ONE_FILE:
        yield from within("commands", label, BASELINE, 2)
    for label in {"medusa": commands.ABOUT_THE_GRAPH, "theia": (commands.VERIFY,)}.get(name, ()):
        yield from within("commands", label, BASELINE, 4)
    for label, limit in _TIMES_PYTHON.items():
        yield from within("hooks", label, PYTHON, limit)
        yield from within("hooks", label + hooks.NO_CACHE, PYTHON, 15)
        yield from within("lanes", label, PYTHON, limit)
    yield from _with_all_rules(results, name)
    for label in many_rules.LABELS:
        yield from within("many-rules", label + many_rules.FIFTY, label, 1.25)
    if name == "medusa":
        yield from within("move", moving.MOVE, BASELINE, 3)
    for label in editor.EDITS if name == "medusa" else ():
        yield from within("editor", label, PYTHON, 3)
    early, late = (results.cell(name, "editor", label) for label in (editor.EARLY, editor.LATE))
    if early and late and (early.get("peakMegabytes") or "failed" in early):
        growth = late["peakMegabytes"] / early["peakMegabytes"] if "median" in early and "median" in late else None
        yield Target("editor: growth of peak memory over 1,000 edits", name, growth, 1.05)


def _with_all_rules(results: Results, name: str) -> Iterator[Target]:
    cell, files = partial(results.cell, name), results.repositories[name]["files"]
    over_rev_dep = {"medusa": 2.5, "theia": 2.5, "outline": 1.5}.get(name, 2 if files >= 3_000 else None)
    repeat_runs = ((ours, checks.REV_DEP, over_rev_dep) for ours in (checks.WARM, all_rules.ALLOWED))
    for ours, peer, limit in (*repeat_runs, (checks.COLD, checks.FALLOW, 2)):
        if limit and (ours != checks.COLD or not results.is_generated(name)):
            what = f"all rules, {ours}: faster than {peer}"
            yield from _ratio(what, name, cell("rules", peer), cell("rules", ours), limit, is_floor=True)
    bare, status = cell("rule-hooks", PYTHON), cell("rule-hooks", GIT_STATUS)
    yield from _ratio(f"all rules: {hooks.NO_IMPORT} / {PYTHON}", name, cell("rule-hooks", hooks.NO_IMPORT), bare, 6)
    limits = {all_rules.NEW_EDGE: (7, 15), all_rules.IDLE_BASH: (4, 10), all_rules.IDLE_STOP: (4, 10)}
    for label, (usual, at_30_000) in limits.items() if files <= 30_000 else ():
        if (timed := cell("rule-hooks", label)) and status and "median" in timed and "median" in status:
            timed = timed | {"median": timed["median"] - status["median"]}
        what = f"all rules: {label}, beyond {GIT_STATUS} / {PYTHON}"
        yield from _ratio(what, name, timed, bare, at_30_000 if files > 10_000 else usual)
    if name == _LARGE:
        for label, alone in ((all_rules.NEW_EDGE, cell("hooks", hooks.LEGAL)), (BASELINE, cell("commands", BASELINE))):
            yield from _ratio(
                f"all rules: {label} / the same with layers alone", name, cell("rule-hooks", label), alone, 2
            )
        if gate := cell("rule-hooks", all_rules.VERIFY):
            yield Target("all rules: peak memory of verify", name, gate.get("peakMegabytes"), 1000, unit=" MB")


def _over_corpus(results: Results) -> Iterator[Target]:
    cell = results.cell
    each = [
        target
        for name in CORPUS
        for target in _ratio("", name, cell(name, "checks", checks.FALLOW), cell(name, "checks", checks.COLD), 2)
    ]
    if len(each) == len(CORPUS):
        ratios = [target.measured for target in each if target.measured]
        mean = statistics.geometric_mean(ratios) if len(ratios) == len(each) else None
        what = f"{checks.COLD}: faster than {checks.FALLOW}"
        yield Target(what, "geometric mean of the corpus", mean, 2, True, mixes_runs=any(t.mixes_runs for t in each))


def _with_size(results: Results) -> Iterator[Target]:
    def growth(group: str, label: str, smaller: str, limit: float) -> Iterator[Target]:
        cells = results.cell(_LARGE, group, label), results.cell(smaller, group, label)
        return _ratio(f"{group}: growth of {label}", f"{smaller} to {_LARGE}", *cells, limit)

    yield from growth("checks", checks.COLD, _MEDIUM, 12)
    for label in (*commands.ABOUT_ONE_FILE, *commands.ABOUT_THE_GRAPH):
        yield from growth("commands", label, _MEDIUM, 10)
    for label in _TIMES_PYTHON:
        cells = _in_start_ups(results, _LARGE, label), _in_start_ups(results, _SMALL, label)
        yield from _ratio(f"hooks: growth of {label} / {PYTHON}", f"{_SMALL} to {_LARGE}", *cells, 1.2)
    for name in (_MEDIUM, _LARGE):
        for label in (checks.COLD, checks.WARM):
            cell = results.cell(name, "checks", label)
            if cell and ("failed" in cell or cell.get("peakMegabytes")):
                yield Target(f"{label}: peak memory", name, cell.get("peakMegabytes"), 600, unit=" MB")


def _in_start_ups(results: Results, name: str, label: str) -> Cell | None:
    """Two repositories are measured minutes apart, and in that time a machine's speed can drift by the whole margin."""
    cell, bare = results.cell(name, "hooks", label), results.cell(name, "hooks", PYTHON)
    if not cell or not bare:
        return None
    return cell | {"median": cell["median"] / bare["median"]} if "median" in cell and "median" in bare else cell


def _ratio(
    what: str, where: str, above: Cell | None, below: Cell | None, limit: float, *, is_floor: bool = False
) -> Iterator[Target]:
    if above and below:
        measured = above["median"] / below["median"] if "median" in above and "median" in below else None
        yield Target(what, where, measured, limit, is_floor, mixes_runs=above["run"] != below["run"])
