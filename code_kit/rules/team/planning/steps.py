"""The step to take now. The names of the steps are those that scripts know from code-kit 0.3.4."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.index.project import Project
from code_kit.index.snapshots.ignores import is_ignored
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.config.model import Config
from code_kit.rules.drafting.storage import DRAFT_PATH
from code_kit.rules.team.ownership import LEAD, UNTRACKED, Team
from code_kit.rules.team.planning.brief import Brief, read_brief
from code_kit.rules.team.planning.markdown import DONE, IN_PROGRESS, REVIEW, Story
from code_kit.rules.team.planning.plan import Plan, plan_of
from code_kit.rules.team.planning.progress import READY, StoryProgress, story_progress
from code_kit.wording import listed

_SPECIFY = "spec-design"
_FORMAT = "requirements as `### AREA-1 Title` headings in the specs, and stories as `### ST-1 Title` in the plan"


class Step(NamedTuple):
    step: str
    why: str
    advice: str
    """What to do, in plain words."""
    args: str = ""
    """The stories that it is about."""


class NextSteps(NamedTuple):
    steps: list[Step]
    """The first is the one to take now."""
    attention: list[str]


def next_steps(snapshot: Listing, config: Config | None, base: str | None, *, has_hooks: bool) -> NextSteps:
    project = snapshot.project
    attention = [] if project.git_dir else ["This folder is not a git repository. Branches and verify need: git init"]
    has_draft = os.path.exists(project.absolute(DRAFT_PATH))
    if not config:
        return NextSteps([_before_rules(snapshot, read_brief(snapshot, None), has_draft)], attention)
    if has_draft:
        attention.append(f"{DRAFT_PATH} is not in force. Compare it with: code-kit diff --config {DRAFT_PATH}")
    install = Step("install", "No coding agent's settings here call code-kit.", "Add the hooks: code-kit install")
    if not (plan := plan_of(snapshot, config)):
        step = _without_plan(config, read_brief(snapshot, Team(project, config).specs_path))
        return NextSteps([step] if has_hooks else [install, step], attention)
    if not has_hooks:
        attention.append(f"{install.why} {install.advice}")
    progress = story_progress(plan, base)
    if problems := plan.problems + plan.uncovered():
        more = f" See {len(problems) - 1:,} more with: code-kit status" if problems[1:] else ""
        attention.append(problems[0].located() + more)
    if stale := [item.story.id for item in progress if item.stale_status]:
        attention.append(f"Bring the plan's **Status:** lines up to date for {listed(stale)}.")
    if project.git_dir and plan.team.lanes and (lines := _missing_ignore_lines(project)):
        attention.append(f"Add to .gitignore, so that no agent commits them: {' '.join(lines)}")
    steps = [*_unfinished(plan.brief), *_building(plan.team, progress)]
    return NextSteps(steps or [_when_idle(plan, progress)], attention)


def _missing_ignore_lines(project: Project) -> list[str]:
    return [line for line in UNTRACKED if not is_ignored(project, f"{line}file" if line.endswith("/") else line)]


def _before_rules(snapshot: Listing, brief: Brief, has_draft: bool) -> Step:
    if has_draft:
        return Step("init", "Its rules are not in force yet.", f"Read {DRAFT_PATH}, then run: code-kit init --accept")
    if unfinished := next(_unfinished(brief), None):
        return unfinished
    if brief.is_ready:
        advice = f"Draft rules from the specs in {DRAFT_PATH}, then run: code-kit init --accept"
        return Step("init", f"{brief.file} is ready, but there is no config.", advice)
    if any(map(snapshot.is_source, snapshot.paths)):
        return Step("init", "There is code, but no config.", "Draft rules from the code: code-kit init")
    advice = f"Write the first code, then run code-kit init. To plan first, write {_FORMAT}."
    return Step(_SPECIFY, "There is no JS or TS code yet.", advice)


def _without_plan(config: Config, brief: Brief) -> Step:
    why = "The rules are in force, and the config names no plan."
    if config.has_lead and brief.is_ready:
        return Step("init", why, f"{brief.file} is ready. Add docs.specs and docs.plan to the config.")
    if config.has_lead:
        return Step(_SPECIFY, why, f"Write {_FORMAT}. Name them in the config as docs.specs and docs.plan.")
    return Step(DONE, why, "Carry on. Before a merge, run: code-kit verify")


def _unfinished(brief: Brief) -> Iterator[Step]:
    if brief.status and not brief.is_ready:
        why = f'{brief.file} has the status "{brief.status}".'
        yield Step(_SPECIFY, why, "Finish the specs, and set that status to ready.")


def _building(team: Team, progress: list[StoryProgress]) -> Iterator[Step]:
    def stories(state: str) -> list[Story]:
        return [item.story for item in progress if item.state == state]

    def handover(story: Story) -> str:
        lane = team.lanes.get(story.lane)
        return f"{story.id} on the branch {story.branch}" + (f" with the agent {lane.agent}" if lane else "")

    if finished := stories(REVIEW):
        advice = f"Review {listed(story.branch for story in finished)}: run code-kit verify there, compare the code "
        advice += "with the requirements, have a person merge, and mark the story done."
        yield _step("review", "Waiting for review", advice, finished)
    ready = [story for story in stories(READY) if not story.problems]
    if for_lanes := [story for story in ready if story.lane != LEAD]:
        yield _step("dispatch", "Ready to start", f"Start {listed(map(handover, for_lanes))}.", for_lanes)
    if for_lead := [story for story in ready if story.lane == LEAD]:
        yield _step("lead", "Ready for the lead", f"Build {listed(map(handover, for_lead))} yourself.", for_lead)
    if running := stories(IN_PROGRESS):
        advice = f"Wait for commits on {listed(story.branch for story in running)}, or restart work that has stopped."
        yield _step("wait", "Being built", advice, running)


def _when_idle(plan: Plan, progress: list[StoryProgress]) -> Step:
    if not progress:
        return Step(_SPECIFY, f"{plan.team.plan_path} has no stories.", f"Write {_FORMAT}.")
    if stuck := [item.story for item in progress if item.state != DONE]:
        return _step(_SPECIFY, "Held up by problems in the plan", "Mend what this lists: code-kit status", stuck)
    return Step(DONE, "Every story is done.", f"Add the next stories to {plan.team.plan_path}.")


def _step(name: str, why: str, advice: str, stories: list[Story]) -> Step:
    names = [story.id for story in stories]
    return Step(name, f"{why}: {listed(names)}.", advice, " ".join(names))
