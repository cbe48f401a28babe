"""What a file is for: its imports, its importers, its violations, and the requirements that it delivers."""

from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.index.graph.graph import Import, batches, marks
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Index
from code_kit.notes import Note
from code_kit.rules.baseline.file import Baseline
from code_kit.rules.checks.tree import problems_in, report_on
from code_kit.rules.config.model import Config
from code_kit.rules.violation import Violation


class Links(NamedTuple):
    imports: list[Import]
    importers: list[Import]
    violations: list[Violation]


def links_of(
    index: Index, snapshot: Listing, config: Config, baseline: Baseline, paths: list[str]
) -> tuple[dict[str, Links], list[Note]]:
    """Also gives the problems of these files. One that does not exist has the importers that are waiting for it."""
    graph = index.graph(snapshot, config.settings)
    graph.load_where()
    links = {path: Links([], [], []) for path in paths}
    for violation in report_on(graph, config, baseline).violations:
        if violation.entry.source in links:
            links[violation.entry.source].violations.append(violation)
    problems = problems_in(graph, paths)
    missing = [path for path in paths if path.endswith(SOURCES) and not graph.has_file(path)]
    if missing:
        graph = index.graph(
            snapshot.with_changes(dict.fromkeys(map(graph.project.from_top, missing), b"")), graph.settings
        )
        graph.load_where()
    for batch in batches(paths):
        for found in graph.imports(f"source IN ({marks(batch)})", batch):
            links[found.source].imports.append(found)
        for found in graph.imports(f"target IN ({marks(batch)})", batch):
            links[found.target or ""].importers.append(found)
    return links, problems
