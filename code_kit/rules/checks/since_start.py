"""The violations that the working tree has gained since an agent started."""

from typing import NamedTuple

from code_kit.index import git
from code_kit.index.project import Project, short_name
from code_kit.index.snapshots.commits import head_tree
from code_kit.index.snapshots.worktree import working_tree
from code_kit.index.workspace import Index, use_index
from code_kit.notes import Note
from code_kit.rules.baseline.file import usable_entries
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.tree import in_scope, problems_in
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge_tree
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


def take_start(project: Project, config: Config) -> Start:
    tree = working_tree(project)
    found = use_index(project, lambda index: judge_tree(index.graph(tree, config.settings), config))
    return start_at_head(project, config)._replace(entries=entries_of(found))


def start_at_head(project: Project, config: Config) -> Start:
    """Stands in for a start that was not recorded."""
    return Start(project.git_dir and git.find_commit(project.top, "HEAD"), signature(config), None)


def drift_since(start: Start, project: Project, config: Config) -> Drift:
    tree = working_tree(project)
    # A rule that was tightened since the start also finds old imports, which are not the agent's.
    knows_start = start.entries is not None and start.rules == signature(config)

    def judge(index: Index) -> Drift:
        graph = index.graph(tree, config.settings)
        new = new_violations(start.entries or [], judge_tree(graph, config), tree, config)
        gained = new and new_violations(usable_entries(graph), new, tree, config)
        if gained and not knows_start:
            earlier = index.graph(head_tree(project, start.commit), config.settings)
            gained = new_violations(entries_of(judge_tree(earlier, config)), gained, tree, config)
        outside_baseline = set(entries_of(gained))
        excused = [violation for violation in new if knows_start and violation.entry not in outside_baseline]
        return Drift(gained, excused, [note for note in in_scope(graph, config, problems_in(graph)) if note.is_unread])

    return use_index(project, judge)


def signature(config: Config) -> str:
    return short_name(ascii(config.document))
