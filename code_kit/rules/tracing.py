"""What a file is for: its imports, its importers, its violations, and the requirements that it delivers."""

from collections import defaultdict
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.index.graph import Import, batches, marks
from code_kit.index.session import Index
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.baseline import Baseline
from code_kit.rules.config import Config
from code_kit.rules.planning.evidence import stories_behind, story_of_branch
from code_kit.rules.planning.markdown import Requirement
from code_kit.rules.planning.plan import Plan
from code_kit.rules.report import Note, problems_in, report_on
from code_kit.rules.violation import Violation


class Links(NamedTuple):
    imports: list[Import]
    importers: list[Import]
    violations: list[Violation]


class Delivery(NamedTuple):
    requirement: Requirement
    stories: list[str]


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


def deliveries_of(snapshot: Listing, plan: Plan, places: list[str], paths: list[str]) -> dict[str, list[Delivery]]:
    """`paths` are the files at or below the places."""
    if not plan.stories:
        return {}
    in_commits, on_branch = stories_behind(snapshot, places), story_of_branch(snapshot)
    deliveries = {}
    for path in paths:
        stories = defaultdict(list)
        for name in sorted(plan.stories.keys() & (in_commits[path] | on_branch), key=lambda name: (len(name), name)):
            for cited in plan.stories[name].requirements:
                stories[cited].append(name)
        found = ((plan.requirements.get(cited), names) for cited, names in stories.items())
        deliveries[path] = [Delivery(one, names) for one, names in found if one and not one.is_removed]
    return deliveries
