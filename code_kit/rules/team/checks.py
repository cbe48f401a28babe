"""The project's checks: commands that must pass where the files that they cover have changed."""

import os
from functools import cache
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.documents import strings
from code_kit.globs import Globs
from code_kit.paths import parent, upwards
from code_kit.rules.rule import Document, globs_of
from code_kit.rules.team.ownership import Team
from code_kit.rules.team.running import MISSING, Runner
from code_kit.rules.team.writes import applies_to

DEFAULT_SECONDS = 240
INSIDE_A_CHECK = "CODE_KIT_CHECK"
"""Set for a check's commands, so that one that calls `code-kit verify` does not start the checks again."""


class Due(NamedTuple):
    """One check in one folder."""

    check: Document
    folder: str

    @property
    def title(self) -> str:
        return f"The check {self.check['name']}" + (f" in {self.folder}" if self.folder else "")


class Results(NamedTuple):
    failures: dict[str, str]
    """What went wrong, by the title of what was due."""
    skipped: list[str]


def checks_due(team: Team, changed: list[str], since: str | None) -> list[Due]:
    """`since` is the commit that the files have changed from."""
    dependents = cache(lambda paths: _files_of_dependents(team, paths, since))
    due: list[Due] = []
    for check in team.document["checks"]:
        files = applies_to(check, changed)
        if check.get("affected"):
            exclude = globs_of(check, "exclude")
            code = (path for path in changed if path.endswith((*SOURCES, ".json")) and not exclude(path))
            files += applies_to(check, dependents(frozenset([*files, *code])))
        due += (Due(check, folder) for folder in _folders(team, check, files))
    return due


def run_checks(team: Team, due: list[Due], runner: Runner) -> Results:
    results = Results({}, [])
    for item in due:
        check = item.check
        for command in strings(check["run"]):
            seconds = check.get("timeoutSeconds", DEFAULT_SECONDS)
            outcome = runner.run(command, team.project.absolute(item.folder), seconds, {INSIDE_A_CHECK: check["name"]})
            if outcome.code == MISSING and check.get("ifMissing") != "fail":
                results.skipped.append(f"{item.title} was skipped: {outcome.summary.splitlines()[0]}")
            elif outcome.code != 0:
                results.failures[item.title] = f"{item.title}: {outcome.summary}"
            if outcome.code != 0:
                break
    return results


def _folders(team: Team, check: Document, files: list[str]) -> list[str]:
    if "each" not in check:
        return [""] if files else []
    matches = Globs([glob.rstrip("/") for glob in strings(check["each"])], below=False)
    nearest = {next(filter(matches, upwards(folder)), "") for folder in set(map(parent, files))}
    return sorted(folder for folder in nearest if folder and os.path.isdir(team.project.absolute(folder)))


def _files_of_dependents(team: Team, changed: frozenset[str], since: str | None) -> list[str]:
    """Every file of the packages that import a changed file, however indirectly."""
    from code_kit.index.queries.affected import Change, affected_files, packages_holding
    from code_kit.index.snapshots.commits import head_tree
    from code_kit.index.snapshots.worktree import working_tree
    from code_kit.index.workspace import Index, use_index

    if not changed:
        return []
    project = team.project
    tree, change = working_tree(project), Change(changed, head_tree(project, since))

    def find(index: Index) -> list[str]:
        graph = index.graph(tree, team.config.settings)
        importers = [path for path in affected_files(index, graph, change) if path not in changed]
        folders = [package.folder for package in packages_holding(graph, importers) if package.folder != "."]
        return importers + [
            project.from_root(path) for name in folders for path in tree.below(f"{project.prefix}{name}/")
        ]

    return use_index(project, find)
