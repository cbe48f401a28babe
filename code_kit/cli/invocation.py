"""The options that every command takes, and what they select."""

import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import click

from code_kit.cli.reporters.text import tell_problems
from code_kit.errors import UserError
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.index.project import CONFIG_PATH, locate
from code_kit.index.snapshots.listing import Listing
from code_kit.index.snapshots.worktree import working_tree
from code_kit.index.workspace import Index, use_index
from code_kit.notes import Note
from code_kit.rules.checks.tree import problems_in
from code_kit.rules.config.loading import load_config
from code_kit.rules.config.model import NO_RULES, Config

T = TypeVar("T")
Callback = Callable[..., int | None]
_PROGRESS_FROM_FILES = 2000


class Invocation:
    def __init__(self, config_path: str | None, as_json: bool, at: str | None) -> None:
        self.project = locate()
        self.config_path = config_path
        self.as_json = as_json
        self.at = at

    @functools.cached_property
    def config(self) -> Config:
        """The config, or NO_RULES for the commands that work without one."""
        return load_config(self.project, self.config_path) or NO_RULES

    def required_config(self) -> Config:
        if self.config is NO_RULES:
            raise UserError(f"There is no {CONFIG_PATH} here or in a folder above. Draft one with: code-kit init")
        return self.config

    @functools.cached_property
    def snapshot(self) -> Listing:
        if self.at is None:
            return working_tree(self.project)
        from code_kit.index.snapshots.commits import commit_tree

        return commit_tree(self.project, self.at)

    def with_index(self, work: Callable[[Index], T], *, rebuild: bool = False) -> T:
        """`work` must print nothing: it runs again if the index turns out to be damaged."""
        return use_index(self.project, work, progress=_progress_bar, rebuild=rebuild)

    def with_graph(
        self, work: Callable[[IndexedGraph], T], *, only: list[str] | None = None, rebuild: bool = False
    ) -> T:
        """Runs `work` on the graph of every file, or of `only` some, and tells of those that could not be read."""
        settings = self.config.settings

        def on_index(index: Index) -> tuple[T, list[Note]]:
            graph = index.graph(self.snapshot, settings)
            if only is None:
                graph.load_where()
            else:
                graph.load(only)
            return work(graph), problems_in(graph, only)

        result, problems = self.with_index(on_index, rebuild=rebuild)
        tell_problems(problems)
        return result

    def files_at(self, argument: str) -> list[str]:
        """The file that a path argument names, or the files below the folder, relative to the root."""
        project = self.project
        path = project.relative(argument)
        listed = project.from_top(path)
        if self.snapshot.is_file(listed):
            return [path]
        if below := [project.from_root(file) for file in self.snapshot.below(listed and listed + "/")]:
            return below
        raise UserError(f"{argument} is no file or folder of this project.{self.nearest_path(path)}")

    def nearest_path(self, path: str) -> str:
        from code_kit.index.queries.nearest import nearest_path

        return nearest_path(path, [self.project.from_root(file) for file in self.snapshot.below(self.project.prefix)])


def common_options(*, at: bool = True) -> Callable[[Callback], Callback]:
    """Adds `--config`, `--json` and `--at`, and passes the command an Invocation. What it returns is the exit code."""

    def decorate(callback: Callback) -> Callback:
        @functools.wraps(callback)
        def invoke(config_path: str | None, as_json: bool, at: str | None = None, **options: Any) -> int | None:
            return callback(Invocation(config_path, as_json, at), **options)

        decorated: Callback = invoke
        decorated = click.option("--json", "as_json", is_flag=True, help="Print JSON.")(decorated)
        if at:
            decorated = click.option("--at", metavar="REF", help="Read this commit instead of the working tree.")(
                decorated
            )
        return click.option(
            "--config",
            "config_path",
            type=click.Path(),
            metavar="FILE",
            help=f"Use this config instead of {CONFIG_PATH}.",
        )(decorated)

    return decorate


def _progress_bar(results: Iterator[T], total: int) -> Iterator[T]:
    is_shown = total >= _PROGRESS_FROM_FILES and sys.stderr.isatty()
    if not is_shown:
        yield from results
        return
    with click.progressbar(
        results, total, label="Parsing", file=sys.stderr, show_pos=True, update_min_steps=100
    ) as bar:
        yield from bar
