"""Where each story and requirement stands, from the plan and the branches."""

from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from code_kit.errors import UserError
from code_kit.index import git
from code_kit.notes import Note
from code_kit.rules.team.ownership import Team
from code_kit.rules.team.planning.markdown import DONE, IN_PROGRESS, REVIEW, TODO, Requirement, Story
from code_kit.rules.team.planning.plan import Plan

READY, BLOCKED = "ready", "blocked"
STATES = (DONE, REVIEW, IN_PROGRESS, READY, BLOCKED)
_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/origin/"


class StoryBranch(NamedTuple):
    ahead: int
    """How many of its commits the base lacks."""
    worktree: str | None
    is_merged: bool
    """Whether work was committed on it, and the base has all of that."""


class StoryProgress(NamedTuple):
    story: Story
    branch: StoryBranch | None
    state: str
    waiting_on: list[str]

    @property
    def stale_status(self) -> Note | None:
        """Set where git knows better than the plan."""
        if self.state in (READY, BLOCKED, self.story.status):
            return None
        return self.story.note("Status", f'says "{self.story.status}", but its branch says "{self.state}".')


class RequirementProgress(NamedTuple):
    requirement: Requirement
    state: str
    stories: list[str]


def story_progress(plan: Plan, base: str | None) -> list[StoryProgress]:
    branches = _branches(plan.team, {story.branch for story in plan.stories.values()}, base)
    statuses = {name: _status(story, branches.get(story.branch)) for name, story in plan.stories.items()}
    progress = []
    for name, story in plan.stories.items():
        status = statuses[name]
        waiting_on = [other for other in story.depends_on if DONE not in (status, statuses.get(other))]
        state = BLOCKED if waiting_on else READY if status == TODO else status
        progress.append(StoryProgress(story, branches.get(story.branch), state, waiting_on))
    return progress


def requirement_progress(plan: Plan, stories: list[StoryProgress]) -> list[RequirementProgress]:
    delivering = defaultdict(list)
    for item in stories:
        for name in item.story.requirements:
            delivering[name].append(item)
    return [
        RequirementProgress(
            requirement,
            "removed" if requirement.is_removed else _joint_state({item.state for item in delivering[name]}),
            [item.story.id for item in delivering[name]],
        )
        for name, requirement in plan.requirements.items()
    ]


def _joint_state(states: set[str]) -> str:
    if not states:
        return "no story"
    return DONE if states == {DONE} else TODO if states <= {READY, BLOCKED} else IN_PROGRESS


def _status(story: Story, branch: StoryBranch | None) -> str:
    """The plan's `done` holds, because a squashed branch stays ahead of its base for ever."""
    if not branch or story.status == DONE:
        return story.status
    if branch.ahead:
        return REVIEW
    return DONE if branch.is_merged or story.status == REVIEW else IN_PROGRESS


def _branches(team: Team, names: set[str], base: str | None) -> dict[str, StoryBranch]:
    project = team.project
    base_commit = git.find_commit(project.top, base) if base and project.git_dir else None
    if base is not None and not base_commit:
        raise UserError(f"There is no commit called {base!r}. Check its spelling, or run git fetch.")
    if not project.git_dir:
        return {}
    listed = git.run(project.top, "for-each-ref", "--format=%(refname) %(worktreepath)%00", _LOCAL, _REMOTE)
    worktrees = dict(entry.lstrip("\n").split(" ", 1) for entry in git.fields(listed))
    # Merged work may be on the local branch or on the remote one, whichever is further along.
    refs = [prefix + name for name in [*team.protected_branches, "HEAD"] for prefix in (_LOCAL, _REMOTE)]
    bases = [base_commit] if base_commit else [ref for ref in refs if ref in worktrees] or ["HEAD"]
    branches = {}
    for name in names:
        if own := [prefix + name for prefix in (_LOCAL, _REMOTE) if prefix + name in worktrees]:
            ahead = git.run(project.top, "rev-list", "--count", "--ignore-missing", *own, "--not", *bases, "--")
            is_merged = not int(ahead) and _was_committed_on(project.top, own[0])
            branches[name] = StoryBranch(int(ahead), worktrees[own[0]] or None, is_merged)
    return branches


def _was_committed_on(top: str, ref: str) -> bool:
    """A merged branch and a new one are both level with the base. Only the reflog tells them apart."""
    newest_first = git.fields(git.run(top, "log", "--walk-reflogs", "-z", "--format=%gs", ref, "--"))
    since_reset = takewhile(lambda entry: not entry.startswith(("reset:", "branch:")), newest_first)
    return any(entry.startswith("commit") for entry in since_reset)
