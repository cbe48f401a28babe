"""Words a team's verdicts at the start of a session, after a tool and before an agent finishes."""

import re
from collections.abc import Iterable

from code_kit.cli.hooks.after import block_stop
from code_kit.cli.hooks.events import AFTER, START, STOP, Answer, Event, combined
from code_kit.cli.hooks.session_state import SessionState
from code_kit.cli.reporters.team import lane_lines
from code_kit.rules.team.agent import Agent, AllowTime
from code_kit.rules.team.checks import post_edit_failures
from code_kit.rules.team.ownership import Team
from code_kit.rules.team.pending import settle_those_of
from code_kit.rules.team.running import Runner
from code_kit.rules.team.work import Work
from code_kit.wording import shortened

_MAX_PROBLEMS = 6
_NEEDS_GIT = "code-kit: outside git there is no audit of changes, and no check before finishing. Run: git init"


def afterwards(event: Event, agent: Agent, edited: Iterable[tuple[Team, str, bool]], allow_time: AllowTime) -> Answer:
    if agent.team.project.git_dir and (event.kind == STOP or _has_tried_commit(event)):
        settle_those_of(agent.id, agent.team.project)
    works, runner = _works(event, agent), Runner(allow_time)
    if event.kind == START:
        return _at_start(event, agent.team, *works[0])
    if event.kind == AFTER:
        after_edits = _after_edits(event, agent, edited, runner)
        return combined([after_edits, *(_after_command(*each) for each in works if event.script)])
    return combined([_at_stop(work, state, runner) for work, state in works if not work.actor.is_read_only])


def _has_tried_commit(event: Event) -> bool:
    """Whether a script with a commit is over. The host also reports one that it has only sent to the background."""
    options = event.arguments if isinstance(event.arguments, dict) else {}
    is_running = options.get("run_in_background") or options.get("is_background") or options.get("mode") == "async"
    if is_running or re.search(r"(?m)(?<!&)&[ \t]*$", event.script):
        return False
    return any(command.program == "git" and "commit" in command.words for command in event.commands)


def _work_in(event: Event, agent: Agent, checkout: Team) -> tuple[Work, SessionState]:
    state = SessionState(checkout.project, event, topic="team")
    return Work(checkout, agent.actor_in(checkout), state), state


def _works(event: Event, agent: Agent) -> list[tuple[Work, SessionState]]:
    """A main session whose shell has wandered into an agent's worktree does not answer for the work there."""
    if not event.agent_id:
        return [_work_in(event, agent, agent.team)]
    if event.kind == STOP:
        folders = [project.root for project in SessionState(agent.team.project, event).projects_written_to()]
    else:
        folders = [command.cwd for command in event.commands]
    checkouts = {team.project: team for team in map(agent.checkout_at, dict.fromkeys([event.cwd, *folders]))}
    here, *elsewhere = (_work_in(event, agent, checkout) for checkout in checkouts.values())
    return [here, *((work, state) for work, state in elsewhere if event.kind != STOP or state.own("made"))]


def _at_start(event: Event, team: Team, work: Work, state: SessionState) -> Answer:
    # A resumed or compacted session starts again under the same id, with its own work in the tree.
    if not state.of_others("head") or not event.session:
        work.record_start()
    headline = f"code-kit holds each agent in this project to its own paths. This one is {work.actor.label}."
    context = "\n".join([headline, *(f"- {line}" for line in lane_lines(team))])
    return Answer(context=context, notice="" if work.project.git_dir else _NEEDS_GIT)


def _after_edits(event: Event, agent: Agent, edited: Iterable[tuple[Team, str, bool]], runner: Runner) -> Answer:
    failures: list[str] = []
    for checkout, path, _ in edited:
        if not path.startswith("../"):
            failures += post_edit_failures(checkout, path, runner)
            work, _memory = _work_in(event, agent, checkout)
            work.audit(work.stamps_of([path]))  # Notes the change as this agent's.
    headline = "code-kit ran the project's commands on this edit. Fix this next:"
    return Answer("\n".join([headline, *failures]) if failures else "")


def _after_command(work: Work, state: SessionState) -> Answer:
    problems = work.audit(work.changes())
    news = state.not_yet_told(problems)
    return Answer(_audit_demand([problem for path, problem in problems.items() if path in news]))


def _at_stop(work: Work, state: SessionState, runner: Runner) -> Answer:
    changes = work.changes()
    if problems := work.audit(changes):
        return block_stop(state, list(problems), _audit_demand(list(problems.values())))
    failures, skipped = work.check_before_finishing(changes, runner)
    demand = "\n\n".join(["code-kit needs this mended before finishing:", *failures.values()]) if failures else ""
    notice = "\n".join(f"code-kit: {line}" for line in skipped)
    return combined([block_stop(state, list(failures), demand), Answer(notice=notice)])


def _audit_demand(problems: list[str]) -> str:
    if not problems:
        return ""
    headline = (
        "code-kit found uncommitted changes that this agent may not make. Undo those that are yours. "
        "Leave any that someone else made, and say so."
    )
    return "\n".join([headline, *shortened(list(dict.fromkeys(problems)), _MAX_PROBLEMS, "among those of git status")])
