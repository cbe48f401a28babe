"""The results as Markdown."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from benchmarks.report.targets import Target, targets
from benchmarks.results import Cell, Results
from benchmarks.scenarios import GROUPS
from benchmarks.scenarios.checks import COLD


def markdown(results: Results) -> str:
    return "\n\n".join([*_targets(results), *_groups(results), *_failures(results), *_setting(results)])


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def _targets(results: Results) -> Iterator[str]:
    found = targets(results)
    yield "## Targets"
    yield f"{sum(target.strain <= 1 for target in found)} of {len(found)} are met. The worst come first."
    yield _table(["Target", "Repository", "Measured", "Limit", "Result"], map(_target_row, found))


def _target_row(target: Target) -> list[str]:
    limit = f"{'at least' if target.is_floor else 'at most'} {target.limit:g}{target.unit}"
    if target.measured is None:
        return [target.what, target.where, "", limit, "**failed**"]
    verdict = ("met" if target.strain <= 1 else "**missed**") + " (across runs)" * target.mixes_runs
    return [target.what, target.where, f"{target.measured:.2f}{target.unit}", limit, verdict]


def _groups(results: Results) -> Iterator[str]:
    for group, (title, *_) in GROUPS.items():
        if any(group in facts["groups"] for facts in results.repositories.values()):
            yield f"## {title}"
            yield "The median, ± half the range of the runs, their number, and the peak memory of all processes."
            yield _grid(results, group, _timing)
            if group in ("rules", "checks"):
                yield "Layer violations. In brackets: the overlap with those planted or, in a checkout, code-kit's."
                yield _grid(results, group, partial(_found, results))


def _grid(results: Results, group: str, describe: Callable[[str, Cell], str]) -> str:
    columns = {name: cells for name in results.names() if (cells := results.repositories[name]["groups"].get(group))}

    def entry(name: str, cell: Cell | None) -> str:
        return "not run" if not cell else "**failed**" if "failed" in cell else describe(name, cell)

    labels = dict.fromkeys(label for cells in columns.values() for label in cells)
    rows = ([label, *(entry(name, cells.get(label)) for name, cells in columns.items())] for label in labels)
    return _table(["", *columns], rows)


def _timing(name: str, cell: Cell) -> str:
    spread = f" ±{(cell['max'] - cell['min']) / 2 / cell['median']:.0%}" if len(cell["times"]) > 1 else ""
    memory = f", {cell['peakMegabytes']:.0f} MB" if cell.get("peakMegabytes") else ""
    return f"{duration(cell['median'])}{spread} (n={len(cell['times'])}{memory})"


def _found(results: Results, name: str, cell: Cell) -> str:
    if "violations" not in cell:
        return "not counted"
    reference = results.repositories[name]["planted"] or (
        results.cell(name, "rules", COLD) or results.cell(name, "checks", COLD) or {}
    ).get("violations")
    if reference is None:
        return str(len(cell["violations"]))
    shared = set(map(tuple, reference)) & set(map(tuple, cell["violations"]))
    return f"{len(cell['violations'])} ({len(shared)} of {len(reference)})"


def _failures(results: Results) -> Iterator[str]:
    rows = [
        [name, f"{group}: {label}", cell["failed"]]
        for name in results.names()
        for group, cells in results.repositories[name]["groups"].items()
        for label, cell in cells.items()
        if "failed" in cell
    ]
    if rows:
        yield "## Failures"
        yield _table(["Repository", "Scenario", "Reason"], rows)


def _setting(results: Results) -> Iterator[str]:
    yield "## Setting"
    repositories = ((name, results.repositories[name]) for name in results.names())
    yield _table(
        ["Repository", "Commit", "JS/TS files", "Edited file"],
        ([name, facts["commit"][:10], f"{facts['files']:,}", facts["edited"]] for name, facts in repositories),
    )
    for number, run in enumerate(results.runs, 1):
        versions = ", ".join(f"{name} {version}" for name, version in run["versions"].items())
        yield f"Run {number}, {run['started']}: {run['hardware']}; load {run['load']}. {versions}. {run['method']}"


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(text.replace("|", "\\|").split()) for text in line) + " |" for line in lines
    )
