from collections.abc import Iterator
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show, styled
from code_kit.errors import UserError
from code_kit.rules.team.planning.evidence import tests_naming
from code_kit.rules.team.planning.markdown import DONE
from code_kit.rules.team.planning.plan import plan_of
from code_kit.rules.team.planning.progress import (
    STATES,
    RequirementProgress,
    StoryProgress,
    requirement_progress,
    story_progress,
)
from code_kit.wording import counted, listed


@click.command("status")
@click.option("--base", metavar="REF", help="The branch that stories merge into. [default: the protected branches]")
@common_options()
def command(invocation: Invocation, base: str | None) -> None:
    """Show where each story and requirement stands, from the plan, the specs, the branches and the test titles.

    \b
    Example:
      code-kit status
    """
    config = invocation.required_config()
    plan = plan_of(invocation.snapshot, config)
    if not plan:
        raise UserError('The config names no plan. Add: "docs": {"plan": "docs/plan.md", "specs": "docs/specs"}')
    if not plan.files:
        raise UserError(f"There is no plan at {plan.docs['plan']}. Write it, or mend docs.plan in the config.")
    stories = story_progress(invocation.project, config, plan, base)
    requirements, tests = requirement_progress(plan, stories), tests_naming(invocation.snapshot)
    problems = [note.located() for note in plan.problems + plan.uncovered()]
    if invocation.as_json:
        drift = [{"story": one.story.id, "plan": one.story.status, "actual": one.state} for one in stories if one.drift]
        show_json(
            {
                "stories": list(map(_story_json, stories)),
                "requirements": [_requirement_json(one, tests[one.requirement.id]) for one in requirements],
                "problems": problems,
                "drift": drift,
            }
        )
        return
    problems += (note.located() for one in stories if (note := one.drift))
    lines = [*_story_lines(stories), *_requirement_lines(requirements, tests)]
    show([*lines, *[styled("To mend", "bold")] * bool(problems), *(f"  {line}" for line in problems)])


def _story_json(progress: StoryProgress) -> dict[str, Any]:
    story, branch = progress.story, progress.branch
    return {
        **{key: getattr(story, key) for key in ("id", "title", "file", "line", "lane", "requirements", "status")},
        "dependsOn": story.depends_on,
        "branch": story.branch,
        "branchExists": branch is not None,
        "ahead": branch.ahead if branch else 0,
        "worktree": branch and branch.worktree,
        "state": progress.state,
        "waitingOn": progress.waiting_on,
    }


def _requirement_json(progress: RequirementProgress, tests: list[str]) -> dict[str, Any]:
    requirement = progress.requirement
    facts = {"removed": requirement.is_removed, "state": progress.state, "stories": progress.stories, "tests": tests}
    return requirement._asdict() | facts


def _story_lines(stories: list[StoryProgress]) -> Iterator[str]:
    states = [one.state for one in stories]
    counts = ", ".join(f"{states.count(state):,} {state}" for state in STATES if state in states)
    yield styled(counted(len(stories), "story", "stories") + (counts and f": {counts}"), "bold")
    for story, branch, state, waiting_on in stories:
        facts = [f"{story.branch}, {branch.ahead:,} ahead" if branch and state != DONE else story.lane or "no lane"]
        facts += [f"waits for {listed(waiting_on)}"] * bool(waiting_on)
        yield f"  {story.id:<8} {state:<12} {story.title} ({'; '.join(facts)})"


def _requirement_lines(requirements: list[RequirementProgress], tests: dict[str, list[str]]) -> Iterator[str]:
    live = [one for one in requirements if not one.requirement.is_removed]
    done, untested = sum(one.state == DONE for one in live), sum(not tests[one.requirement.id] for one in live)
    yield styled(f"{counted(len(live), 'requirement')}: {done:,} done, {untested:,} that no test names", "bold")
    for requirement, state, stories in live:
        proof = counted(len(tests[requirement.id]), "test file") if tests[requirement.id] else "no test"
        facts = "; ".join(filter(None, (listed(stories), proof)))
        yield f"  {requirement.id:<8} {state:<12} {requirement.title} ({facts})"
