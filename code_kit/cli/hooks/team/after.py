"""A team's rules at the start of a session, after a tool and before an agent finishes."""

from code_kit.cli.hooks.after import demanded
from code_kit.cli.hooks.events import AFTER, START, STOP, Answer, combined
from code_kit.cli.hooks.memory import Memory
from code_kit.cli.hooks.team.before import Seat
from code_kit.cli.reporters.team import lane_lines
from code_kit.cli.reporters.terminal import printable_lines
from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.git.branches import merge_base
from code_kit.index.git.checkout import committed_since
from code_kit.rules.team.audit import Stamps, audit, stamps_of, uncommitted_work
from code_kit.rules.team.checks import checks_due, run_checks
from code_kit.rules.team.ownership import LOG_PATH, Team
from code_kit.rules.team.post_edit import post_edit_failures
from code_kit.rules.team.running import Runner
from code_kit.wording import listed, shortened

_MAX_PROBLEMS = 6
_NEEDS_GIT = "code-kit: outside git there is no audit of changes, and no check before finishing. Run: git init"


class _Work:
    """One agent's changes in a checkout. Those that were there at the start, or are another agent's, are not its."""

    def __init__(self, seat: Seat, checkout: Team) -> None:
        self.team = checkout
        self.project = checkout.project
        self.actor = seat.actor_in(checkout)
        self.memory = Memory(checkout.project, seat.event, topic="team")

    def changes(self) -> Stamps:
        others = self.memory.of_others("made")
        work = uncommitted_work(self.project)
        return {path: stamp for path, stamp in work.items() if all(made.get(path) != stamp for made in others)}

    def audit(self, changes: Stamps) -> dict[str, str]:
        """A change that has passed once stays accepted, also when its approval expires."""
        made = self.memory.own("made") or {}
        problems = audit(
            self.team, self.actor, {path: stamp for path, stamp in changes.items() if made.get(path) != stamp}
        )
        if passed := {path: stamp for path, stamp in changes.items() if path not in problems}:
            self.memory.keep("made", made | passed)
        return problems

    def unproven_since(self) -> str | None:
        """The commit after which the agent's commits have not been through the checks."""
        for commit in (self.memory.own("proven"), *self.memory.of_others("head")):
            if commit and git.attempt(self.project.top, "merge-base", commit, "HEAD"):
                return str(commit)
        try:
            return merge_base(self.project) if self.actor.lane else None
        except UserError:
            return None

    def head(self) -> str | None:
        return self.project.git_dir and git.find_commit(self.project.top, "HEAD")


def afterwards(seat: Seat) -> Answer:
    works = _works(seat)
    if seat.event.kind == START:
        answers = [_at_start(seat, works[0])]
    elif seat.event.kind == AFTER:
        answers = [_after_edits(seat), *map(_after_command, works if seat.event.script else ())]
    else:
        answers = [_at_stop(seat, work) for work in works if not work.actor.is_read_only]
    return Answer(*map(printable_lines, combined(answers)))


def _works(seat: Seat) -> list[_Work]:
    """A main session whose shell has wandered into an agent's worktree does not answer for the work there."""
    event = seat.event
    if not event.agent_id:
        return [_Work(seat, seat.team)]

    def works_in(folders: list[str]) -> list[_Work]:
        checkouts = {checkout.project: checkout for checkout in map(seat.checkout_at, dict.fromkeys(folders))}
        return [_Work(seat, checkout) for checkout in checkouts.values()]

    if event.kind != STOP:
        return works_in([event.cwd, *(command.cwd for command in event.commands)])
    visited = Memory(seat.team.project, event).projects_written_to()
    here, *elsewhere = works_in([event.cwd, *(project.root for project in visited)])
    return [here, *(work for work in elsewhere if work.memory.own("made"))]


def _at_start(seat: Seat, work: _Work) -> Answer:
    # A resumed or compacted session starts again under the same id, with its own work in the tree.
    if not work.memory.of_others("head") or not seat.event.session:
        work.memory.keep("made", uncommitted_work(work.project), of_start=True)
        work.memory.keep("head", work.head(), of_start=True)
    headline = f"code-kit holds each agent in this project to its own paths. This one is {work.actor.label}."
    context = "\n".join([headline, *(f"- {line}" for line in lane_lines(seat.team))])
    return Answer(context=context, notice="" if work.project.git_dir else _NEEDS_GIT)


def _after_edits(seat: Seat) -> Answer:
    failures: list[str] = []
    for checkout, path, _ in seat.edited():
        if not path.startswith("../"):
            failures += post_edit_failures(checkout, path, Runner(seat.allow_time))
            _Work(seat, checkout).audit(stamps_of(checkout.project, [path]))  # Notes the change as this agent's.
    headline = "code-kit ran the project's commands on this edit. Fix this next:"
    return Answer("\n".join([headline, *failures]) if failures else "")


def _after_command(work: _Work) -> Answer:
    problems = work.audit(work.changes())
    news = work.memory.not_yet_told(problems)
    return Answer(_audit_demand([problem for path, problem in problems.items() if path in news]))


def _at_stop(seat: Seat, work: _Work) -> Answer:
    changes = work.changes()
    if problems := work.audit(changes):
        return demanded(work.memory, list(problems), _audit_demand(list(problems.values())))
    failures, skipped = _prove(seat, work, list(changes))
    uncommitted = [path for path in changes if path != LOG_PATH]
    if work.actor.lane and uncommitted and not failures:
        failures = {
            "commit": f"A lane commits its work on its branch before it finishes. Not committed: {listed(uncommitted)}."
        }
    demand = "\n\n".join(["code-kit needs this mended before finishing:", *failures.values()]) if failures else ""
    notice = "\n".join(f"code-kit: {line}" for line in skipped)
    return combined([demanded(work.memory, list(failures), demand), Answer(notice=notice)])


def _prove(seat: Seat, work: _Work, uncommitted: list[str]) -> tuple[dict[str, str], list[str]]:
    """Committed work counts too, or committing would be a way round the checks."""
    if not work.team.document["checks"]:
        return {}, []
    since = work.unproven_since()
    changed = sorted({*uncommitted, *(committed_since(work.project, since) if since else ())})
    results = run_checks(work.team, checks_due(work.team, changed, since), Runner(seat.allow_time))
    if not results.failures:
        work.memory.keep("proven", work.head())
    return results


def _audit_demand(problems: list[str]) -> str:
    if not problems:
        return ""
    headline = (
        "code-kit found uncommitted changes that this agent may not make. Undo those that are yours. "
        "Leave any that someone else made, and say so."
    )
    return "\n".join([headline, *shortened(list(dict.fromkeys(problems)), _MAX_PROBLEMS, "among those of git status")])
