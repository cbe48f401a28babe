"""The violations that the working tree has gained since an agent started."""

from typing import NamedTuple

from code_kit.index import git
from code_kit.index.project import Project, short_name
from code_kit.index.session import Index, use_index
from code_kit.index.snapshots.commits import head_tree
from code_kit.index.snapshots.worktree import working_tree
from code_kit.rules.baseline import usable_entries
from code_kit.rules.config import Config
from code_kit.rules.judge import judge_tree
from code_kit.rules.matching import beyond, entries_of
from code_kit.rules.report import Note, problems_in
from code_kit.rules.violation import Entry, Violation


class Start(NamedTuple):
    """How things stood when an agent started."""

    commit: str | None
    rules: str
    """Tells whether the config has changed since."""
    entries: list[Entry]


def take_start(project: Project, config: Config) -> Start:
    tree = working_tree(project)
    found = use_index(project, lambda index: judge_tree(index.graph(tree, config.settings), config))
    return Start(project.git_dir and git.find_commit(project.top, "HEAD"), signature(config), entries_of(found))


def gained_since(start: Start | None, project: Project, config: Config) -> tuple[list[Violation], list[Note]]:
    """The violations that are neither baselined nor there at the start, or at HEAD if that was not recorded.

    Also the files that a rule covers and that could not be read.
    """
    tree = working_tree(project)

    def judge(index: Index) -> tuple[list[Violation], list[Note]]:
        graph = index.graph(tree, config.settings)
        gained = beyond(start.entries if start else [], judge_tree(graph, config), tree, config)
        if gained:
            gained = beyond(usable_entries(graph), gained, tree, config)
        # A rule that was tightened since the start also finds old imports, which are not the agent's.
        if gained and (not start or start.rules != signature(config)):
            earlier = index.graph(head_tree(project, start and start.commit), config.settings)
            gained = beyond(entries_of(judge_tree(earlier, config)), gained, tree, config)
        return gained, [note for note in problems_in(graph) if note.is_unread and config.covers(note.path)]

    return use_index(project, judge)


def signature(config: Config) -> str:
    return short_name(ascii(config.document))
