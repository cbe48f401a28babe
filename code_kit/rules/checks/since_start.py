"""The violations that the working tree has gained since an agent started."""

from typing import NamedTuple

from code_kit.index import git
from code_kit.index.project import Project, short_name
from code_kit.index.snapshots.commits import head_tree
from code_kit.index.workspace import Workspace
from code_kit.notes import Note
from code_kit.rules.baseline.file import usable_entries
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.tree import problems_in
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge, scope_of, violations_in
from code_kit.rules.violation import Entry, Violation


class Start(NamedTuple):
    """How things stood when an agent started."""

    commit: str | None
    rules: str
    """Tells whether the config has changed since."""
    entries: list[Entry] | None
    """None stands for those of the commit."""


class Drift(NamedTuple):
    gained: list[Violation]
    """Neither baselined nor there at the start."""
    excused: list[Violation]
    """Baselined, but known not to have been there at the start."""
    unread: list[Note]


def take_start(workspace: Workspace, config: Config) -> Start:
    found = judge(workspace.graph(config.graph_options), config)
    return start_at_head(workspace.project, config)._replace(entries=entries_of(found))


def start_at_head(project: Project, config: Config) -> Start:
    """Stands in for a start that was not recorded."""
    return Start(project.git_dir and git.find_commit(project.top, "HEAD"), signature(config), None)


def drift_since(workspace: Workspace, start: Start, config: Config) -> Drift:
    # A rule that was tightened since the start also finds old imports, which are not the agent's.
    knows_start = start.entries is not None and start.rules == signature(config)
    tree, scope = workspace.tree, scope_of(workspace.graph(config.graph_options), config)
    new = new_violations(start.entries or [], violations_in(scope, config.kinds), tree, config)
    gained = new and new_violations(usable_entries(scope.graph), new, tree, config)
    if gained and not knows_start:
        earlier = workspace.graph(config.graph_options, head_tree(workspace.project, start.commit))
        gained = new_violations(entries_of(judge(earlier, config)), gained, tree, config)
    outside_baseline = set(entries_of(gained))
    excused = [violation for violation in new if knows_start and violation.entry not in outside_baseline]
    return Drift(gained, excused, [note for note in problems_in(scope, config) if note.is_unread])


def signature(config: Config) -> str:
    return short_name(ascii(config.document))
