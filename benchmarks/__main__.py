"""`python -m benchmarks run` measures and reports. `python -m benchmarks report` reports again from the results."""

import argparse
import compileall
import math
import os
import re
import sys
import time
from pathlib import Path

import code_kit
from benchmarks import SetupError, peers, sources
from benchmarks.generator.monorepo import MIN_SIZE
from benchmarks.measure import Effort, measure
from benchmarks.processes import CODE_KIT
from benchmarks.report.chart import chart
from benchmarks.report.tables import markdown
from benchmarks.results import Results
from benchmarks.scenarios import GROUPS
from benchmarks.workspace import LARGE, Workspace

_SIZES = [1_000, 10_000, 30_000, 100_000]


def main() -> int:
    options = _parser().parse_args()
    options.work = options.work.expanduser().resolve()
    path = options.results or options.work / "results.json"
    try:
        results = _run(options, path) if options.step == "run" else Results(path, load=True)
    except SetupError as error:
        print(f"benchmarks: {error}", file=sys.stderr)
        return 2
    print(markdown(results))
    picture = options.chart or path.with_suffix(".svg")
    picture.parent.mkdir(parents=True, exist_ok=True)
    picture.write_text(chart(results), "utf-8")
    _tell(f"The results are in {path}, and the chart in {picture}.")
    return 0


def _run(options: argparse.Namespace, path: Path) -> Results:
    checkouts = list(map(sources.checkout, options.checkouts))
    sizes = [int(size) for size in options.sizes if size != "none"]
    _check_setup(options, checkouts, sizes)
    names = [name for name in options.peers if name != "none" and {"rules", "checks"} & set(options.groups)]
    programs = peers.install(options.work / "peers", names)
    compileall.compile_dir(Path(code_kit.__file__).parent, quiet=2)
    if path.exists() and not options.merge:
        path.replace(path.with_suffix(".previous.json"))
    results = Results(path, load=path.exists())
    results.begin_run(names, _method(options))
    start = time.monotonic()
    for source in [*checkouts, *(sources.generated(size, options.seed, options.work) for size in sizes)]:
        _measure_repository(Workspace(source, options.work), programs, options, results)
        results.runs[-1]["seconds"] = round(time.monotonic() - start)
        results.save()
    return results


def _measure_repository(
    workspace: Workspace, programs: dict[str, str], options: argparse.Namespace, results: Results
) -> None:
    source = workspace.source
    facts = {
        "commit": source.commit,
        "files": workspace.files,
        "config": workspace.config,
        "edited": workspace.probe.path,
        "planted": None if source.planted is None else sorted(map(list, source.planted)),
    }
    for position, name in enumerate(options.groups):
        start = time.monotonic()
        group = GROUPS[name]
        if position:
            workspace.reset()
        try:
            scenarios = group.scenarios(workspace, programs)
        except SetupError as error:
            cells = {"set-up": {"failed": str(error)[:300]}}
            results.forget(source.name, name)
        else:
            chosen = [each for each in scenarios if each.is_yardstick or options.only.search(each.name)]
            cells = measure(chosen, Effort(options.runs, math.inf) if options.runs else group.effort, options.timeout)
            results.forget(source.name, name, "set-up")
        results.add(source.name, facts, name, cells)
        results.save()
        failed = sum("failed" in cell for cell in cells.values())
        _tell(f"{source.name} {name}: {len(cells)} scenarios, {failed} failed, {time.monotonic() - start:.0f} s")


def _check_setup(options: argparse.Namespace, checkouts: list[sources.Source], sizes: list[int]) -> None:
    if not os.path.exists(CODE_KIT):
        raise SetupError("code-kit is not installed beside this Python. Start with: uv run python -m benchmarks")
    if not checkouts and not sizes:
        raise SetupError("There is nothing to measure. Give a checkout, or --sizes.")
    if any(size < MIN_SIZE for size in sizes):
        raise SetupError(f"--sizes start at {MIN_SIZE} files.")
    if len({source.name for source in checkouts}) < len(checkouts):
        raise SetupError("Results go by folder name, and two checkouts share one. Rename one of them.")
    for folder in [Path(__file__).resolve().parent.parent, *(source.folder for source in checkouts)]:
        if options.work.is_relative_to(folder) or folder.is_relative_to(options.work):
            raise SetupError(f"The work folder overlaps {folder}. Choose another with --work.")


def _method(options: argparse.Namespace) -> str:
    efforts = ", ".join(
        f"{name} {GROUPS[name].effort.runs} or {GROUPS[name].effort.seconds:g} s" for name in options.groups
    )
    runs = f"{options.runs}" if options.runs else f"fewer for slow ones, by whichever comes first ({efforts})"
    return (
        f"Timed runs per scenario: {runs}. A run is stopped after {options.timeout:g} s. Above {LARGE:,} files, "
        "fallow and dependency-cruiser are left out, and most commands have no warm-up or memory run."
    )


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    work = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "code-kit-benchmarks"
    shared.add_argument("--work", type=Path, default=work, help="holds peers and clones between runs (%(default)s)")
    shared.add_argument("--results", type=Path, help="the JSON file (results.json in the work folder)")
    shared.add_argument("--chart", type=Path, help="the SVG file (beside the results)")
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    steps.add_parser("report", parents=[shared], help="print the tables and draw the chart")
    run = steps.add_parser("run", parents=[shared], help="measure, then report")
    run.add_argument("checkouts", nargs="*", metavar="PATH[=CONFIG]", help="git checkouts, which are only read")
    run.add_argument("--sizes", nargs="+", type=_size, default=_SIZES, metavar="N", help="to generate, or none")
    run.add_argument("--seed", type=int, default=1, help="for the generated repositories")
    run.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    run.add_argument("--only", type=re.compile, default="", metavar="REGEX", help="only scenarios whose name matches")
    run.add_argument("--peers", nargs="+", choices=[*peers.VERSIONS, "none"], default=list(peers.VERSIONS))
    run.add_argument("--runs", type=_positive, help="exactly this many timed runs of each scenario, however slow")
    run.add_argument("--timeout", type=_positive, default=90, metavar="SECONDS", help="for one run (%(default)s)")
    run.add_argument("--merge", action="store_true", help="keep the earlier results that this run does not measure")
    return parser


def _positive(text: str) -> int:
    if not text.isdigit() or not int(text):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def _size(text: str) -> int | str:
    return text if text == "none" else _positive(text)


def _tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
