"""The options that every command takes, and what they select."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

lazy import click

from code_kit.cli.reporters.terminal import notice
from code_kit.cli.reporters.text import tell_problems
from code_kit.errors import UserError
from code_kit.index.graph.graph import Graph
from code_kit.index.project import CONFIG_PATH, locate
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.rules.config.loading import load_config, required
from code_kit.rules.config.model import NO_RULES, Config
lazy from code_kit.index.queries.arguments import nearest_path, select_files
lazy from code_kit.index.snapshots.commits import commit_tree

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
        return required(self.config)

    @functools.cached_property
    def workspace(self) -> Workspace:
        """What it is asked must print nothing, as that runs again if the index turns out to be damaged."""
        return Workspace(self.project, progress=_progress_bar)

    @functools.cached_property
    def snapshot(self) -> Listing:
        if self.at is None:
            return self.workspace.tree
        return commit_tree(self.project, self.at)

    def ask[T](self, question: Callable[[Graph], T]) -> T:
        """Asks the graph of the chosen snapshot."""
        return self.workspace.ask(lambda workspace: question(workspace.graph(self.config.graph_options, self.snapshot)))

    def ask_all_files[T](self, question: Callable[[Graph], T]) -> T:
        """Also tells of the files that could not be read."""
        problems, answer = self.ask(lambda graph: (graph.all_problems(), question(graph)))
        tell_problems(problems)
        return answer

    def files(self, arguments: Iterable[str], *, may_be_new: bool = False) -> list[str]:
        """The files that some selectors name. If they `may_be_new`, a path that does not exist stands for itself."""
        graph = self.workspace.direct_graph(self.config.graph_options, self.snapshot)
        return select_files(graph, arguments, self._new_file if may_be_new else None)

    def _new_file(self, argument: str) -> list[str]:
        path = self.project.relative(argument)
        if path.partition("/")[0] == "..":
            raise UserError(f"{argument} is outside the project in {self.project.root}. Name a path inside it.")
        notice(f"{argument} is not a file of this project yet.{nearest_path(path, self.snapshot.files())}")
        return [path]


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


def _progress_bar[T](results: Iterator[T], total: int) -> Iterator[T]:
    is_shown = total >= _PROGRESS_FROM_FILES and sys.stderr.isatty()
    if not is_shown:
        yield from results
        return
    with click.progressbar(
        results, total, label="Parsing", file=sys.stderr, show_pos=True, update_min_steps=100
    ) as bar:
        yield from bar
