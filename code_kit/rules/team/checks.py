"""The project's own commands: those for each edited file, and the checks that must pass where files have changed."""

import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.shell.quoting import with_variable
from code_kit.globs import Globs
from code_kit.index.project import on_disk
from code_kit.paths import parent, upwards
from code_kit.rules.config.model import Config
from code_kit.rules.team.config import Check, FileCommands
from code_kit.rules.team.ownership import Team
from code_kit.rules.team.running import MISSING, Runner
lazy from code_kit.index.queries.affected import ChangedFiles, affected_files, packages_holding
lazy from code_kit.index.snapshots.commits import head_tree
lazy from code_kit.index.workspace import Workspace, ask_once

_POST_EDIT_SECONDS = 80
_FILE_VARIABLE = "CODE_KIT_FILE"
INSIDE_A_CHECK = "CODE_KIT_CHECK"
"""Set for a check's commands, so that one that calls `code-kit verify` does not start the checks again."""


class CheckRun(NamedTuple):
    """One check in one folder."""

    check: Check
    folder: str

    @property
    def title(self) -> str:
        return f"The check {self.check.name}" + (f" in {self.folder}" if self.folder else "")


class CheckResults(NamedTuple):
    failures: dict[str, str]
    """What went wrong, by the title of the run."""
    skipped: list[str]


def required_checks(team: Team, changed: list[str], since: str | None) -> list[CheckRun]:
    """`since` is the commit that the files have changed from."""
    dependents = cache(lambda paths: _files_of_dependents(team, paths, since))
    runs: list[CheckRun] = []
    for check in team.checks:
        files = list(filter(check.covers, changed))
        if check.includes_dependents:
            code = (path for path in changed if path.endswith((*SOURCES, ".json")) and not check.exclude(path))
            files += filter(check.covers, dependents(frozenset([*files, *code])))
        runs += (CheckRun(check, folder) for folder in _folders(team, check, files))
    return runs


def run_checks(team: Team, runs: list[CheckRun], runner: Runner) -> CheckResults:
    results = CheckResults({}, [])
    for item in runs:
        check, folder = item.check, team.project.absolute(item.folder)
        for command in check.commands:
            outcome = runner.run(command, folder, check.seconds, {INSIDE_A_CHECK: check.name})
            if outcome.code == MISSING and check.may_be_missing:
                results.skipped.append(f"{item.title} was skipped: {outcome.summary.splitlines()[0]}")
            elif outcome.code != 0:
                results.failures[item.title] = f"{item.title}: {outcome.summary}"
            if outcome.code != 0:
                break
    return results


def _folders(team: Team, check: Check, files: list[str]) -> list[str]:
    if check.each is None:
        return [""] if files else []
    matches = Globs([glob.rstrip("/") for glob in check.each], below=False)
    nearest = {next(filter(matches, upwards(folder)), "") for folder in set(map(parent, files))}
    return sorted(folder for folder in nearest if folder and os.path.isdir(team.project.absolute(folder)))


def _files_of_dependents(team: Team, changed: frozenset[str], since: str | None) -> list[str]:
    """Every file of the packages that import a changed file, however indirectly."""

    def find(workspace: Workspace) -> list[str]:
        graph, change = (
            workspace.graph(team.config.graph_options),
            ChangedFiles(changed, head_tree(team.project, since)),
        )
        importers = [path for path in affected_files(workspace, graph, change) if path not in changed]
        folders = tuple(package.folder + "/" for package in packages_holding(graph, importers))
        return importers + [path for path in workspace.tree.files() if path.startswith(folders)]

    return ask_once(team.project, find) if changed else []


def post_edit_failures(team: Team, path: str, runner: Runner) -> Iterator[str]:
    if not os.path.isfile(team.project.absolute(path)):
        return
    # The name travels in a variable, so that no shell ever reads it as code. A leading dash would make it an option.
    name = on_disk(".", path)
    env = {_FILE_VARIABLE: name if path.startswith(("-", "+", "@")) else name[2:]}
    for entry in team.post_edits:
        for command in entry.commands if entry.covers(path) else ():
            script = with_variable(command, "{file}", _FILE_VARIABLE)
            outcome = runner.run(script, team.project.root, _POST_EDIT_SECONDS, env, command.replace("{file}", path))
            if outcome.code not in (0, MISSING):
                yield outcome.summary


def longest_seconds(config: Config) -> tuple[float, float]:
    """How long all the commands after an edit may take, and how long all the checks."""
    post_edits, checks = (config.document.get(key, ()) for key in ("postEdit", "checks"))
    after_edit = sum(len(entry.commands) for entry in map(FileCommands, post_edits)) * _POST_EDIT_SECONDS
    return after_edit, sum(len(check.commands) * check.seconds for check in map(Check, checks))
