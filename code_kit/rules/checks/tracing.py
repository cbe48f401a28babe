"""What a file is for: its imports, its importers and its violations."""

from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.rules.baseline.file import Baseline
from code_kit.rules.baseline.matching import marked
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge, scope_of
from code_kit.rules.rule import Rule
from code_kit.rules.violation import Violation


class Links(NamedTuple):
    imports: list[Import]
    importers: list[Import]
    violations: list[Violation]
    tags: list[str]
    rules: list[tuple[Rule, str]]
    """Those that hold for it, besides its layer's, each in words."""


def links_of(
    workspace: Workspace, snapshot: Listing, config: Config, baseline: Baseline, paths: list[str]
) -> tuple[dict[str, Links], list[Note]]:
    """Also gives the problems of these files. One that does not exist has the importers that are waiting for it."""
    graph = workspace.graph(config.graph_options, snapshot)
    graph.load(where.ALL)
    scope = scope_of(graph, config)
    tagged = sorted(scope.places(paths).tags().items())
    links = {
        path: Links(
            [],
            [],
            [],
            [tag for tag, files in tagged if path in files],
            [rule for kind in config.kinds if not config.ignore(path) for rule in kind.rules_for(scope, path)],
        )
        for path in paths
    }
    for violation in marked(judge(graph, config, paths), baseline.known(graph), graph, config):
        links[violation.entry.source].violations.append(violation)
    problems = graph.settings_problems() + graph.problems(paths)
    missing = [path for path in paths if path.endswith(SOURCES) and not graph.has_file(path)]
    if missing:
        created = dict.fromkeys(map(graph.project.from_top, missing), b"")
        graph = workspace.graph(graph.options, snapshot.with_changes(created))
    for found in graph.prepare_loads(graph.imports(where.ALL, where.one_of("target", paths))):
        links[found.target or ""].importers.append(found)
    for found in graph.prepare_loads(graph.imports(paths, where.AS_WRITTEN)):
        links[found.source].imports.append(found)
    return links, problems
