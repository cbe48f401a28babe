from collections.abc import Iterator
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show, styled
from code_kit.rules.team.ownership import Team
from code_kit.rules.team.planning import progress
from code_kit.rules.team.planning.evidence import spec_check_of, tests_naming
from code_kit.rules.team.planning.markdown import DONE
from code_kit.rules.team.planning.plan import required_plan
from code_kit.wording import counted, listed


@click.command("status")
@click.option("--base", metavar="REF", help="The branch that stories merge into. [default: the protected branches]")
@common_options()
def command(invocation: Invocation, base: str | None) -> None:
    """Show where each story and requirement stands, from the plan, the specs, the branches and the test titles.

    A requirement is `done` when all its stories are, `todo` while none has started, and else `in progress`, `no
    story` or `removed`. It has a test if its ID is in the title of a describe, it, test, suite, context or specify in
    a test file, such as *.test.*, *.spec.* or one below test/, tests/, __tests__/ or e2e/. In a test file of another
    language, any mention counts. In the plan and the specs, code blocks and HTML comments are skipped.

    --json gives `stories`, `requirements`, `problems`, and in `drift` the Status lines that git contradicts.

    \b
    Example:
      code-kit status
    """
    plan = required_plan(invocation.snapshot, invocation.required_config())
    stories = progress.story_progress(plan, base)
    requirements, tests = progress.requirement_progress(plan, stories), tests_naming(invocation.snapshot)
    problems = [note.located() for note in plan.problems + plan.uncovered()]
    if invocation.as_json:
        stale = (one for one in stories if one.stale_status)
        show_json(
            {
                "stories": [_story_json(plan.team, one) for one in stories],
                "requirements": [_requirement_json(one, tests[one.requirement.id]) for one in requirements],
                "problems": problems,
                "drift": [{"story": one.story.id, "plan": one.story.status, "actual": one.state} for one in stale],
            }
        )
        return
    problems += (note.located() for one in stories if (note := one.stale_status))
    show([*_story_lines(stories), *_requirement_lines(requirements, tests)])
    if problems:
        show([styled("To mend", "bold"), *(f"  {line}" for line in problems)])


def _story_json(team: Team, one: progress.StoryProgress) -> dict[str, Any]:
    story, branch = one.story, one.branch
    lane, worktree = team.lanes.get(story.lane), branch.worktree if branch else None
    spec_check = spec_check_of(team.project, story, worktree) if lane and worktree and team.specs_path else None
    return {
        **{key: getattr(story, key) for key in ("id", "title", "file", "line", "lane", "requirements", "status")},
        "dependsOn": story.depends_on,
        "branch": story.branch,
        "branchExists": branch is not None,
        "ahead": branch.ahead if branch else 0,
        "worktree": worktree,
        "agent": lane and lane.agent,
        "specCheck": spec_check and spec_check._asdict(),
        "state": one.state,
        "waitingOn": one.waiting_on,
        "problems": [note.located() for note in story.problems],
    }


def _requirement_json(one: progress.RequirementProgress, tests: list[str]) -> dict[str, Any]:
    requirement = one.requirement
    facts = {"removed": requirement.is_removed, "state": one.state, "stories": one.stories, "tests": tests}
    return requirement._asdict() | facts


def _story_lines(stories: list[progress.StoryProgress]) -> Iterator[str]:
    states = [one.state for one in stories]
    counts = ", ".join(f"{states.count(state):,} {state}" for state in progress.STATES if state in states)
    yield styled(counted(len(stories), "story", "stories") + (counts and f": {counts}"), "bold")
    for story, branch, state, waiting_on in stories:
        facts = [f"{story.branch}, {branch.ahead:,} ahead" if branch and state != DONE else story.lane or "no lane"]
        if waiting_on:
            facts.append(f"waits for {listed(waiting_on)}")
        yield f"  {story.id:<8} {state:<12} {story.title} ({'; '.join(facts)})"


def _requirement_lines(requirements: list[progress.RequirementProgress], tests: dict[str, list[str]]) -> Iterator[str]:
    live = [one for one in requirements if not one.requirement.is_removed]
    done, untested = sum(one.state == DONE for one in live), sum(not tests[one.requirement.id] for one in live)
    yield styled(f"{counted(len(live), 'requirement')}: {done:,} done, {untested:,} that no test names", "bold")
    for requirement, state, stories in live:
        proof = counted(len(tests[requirement.id]), "test file") if tests[requirement.id] else "no test"
        facts = "; ".join(filter(None, (listed(stories), proof)))
        yield f"  {requirement.id:<8} {state:<12} {requirement.title} ({facts})"
