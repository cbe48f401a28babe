"""A team's rules before a tool runs, and who is acting in which checkout."""

import os
from collections.abc import Callable, Iterator

from code_kit.cli.hooks.edits import Edit, Unreproducible
from code_kit.cli.hooks.events import BEFORE, Answer, Event, combined
from code_kit.cli.hooks.team.leads import Led
from code_kit.index.git.checkout import is_ignored
from code_kit.index.project import CONFIG_PATH, Project, locate
from code_kit.rules.config.model import Config
from code_kit.rules.team.actors import Actor, identify
from code_kit.rules.team.ownership import LANE_PATH, Team
from code_kit.rules.team.writes import outside_problem, reserved_problem, write_problem

AllowTime = Callable[[float], None]


class Seat:
    """An agent's place in one team's project."""

    def __init__(self, event: Event, project: Project, config: Config | None, allow_time: AllowTime) -> None:
        self.event = event
        self.allow_time = allow_time
        self.is_valid = config is not None
        # While the config is broken, the rules that need none still hold.
        self.team = Team(project, config or Config({"lead": {"paths": []}}))
        self.is_home = project == locate(event.home)

    def checkout_at(self, folder: str) -> Team:
        return self.team.seen_from(locate(folder))

    def actor_in(self, checkout: Team) -> Actor:
        event = self.event
        roots = list(dict.fromkeys([self.team.project.root, checkout.project.root]))
        return identify(checkout, event.agent_type or event.persona, is_subagent=bool(event.agent_id), checkouts=roots)

    def edited(self) -> Iterator[tuple[Team, str, bool]]:
        """For each file of the tool call: its checkout, its path from that root, and whether it is deleted."""
        for edit in self.event.edits:
            for path, deletes in ((edit.moved_from, True), (edit.path, _deletes(edit))):
                if path:
                    checkout = self.checkout_at(os.path.dirname(path))
                    yield checkout, checkout.project.relative(path), deletes


def team_answer(event: Event, led: Led, allow_time: AllowTime) -> Answer:
    seats = [Seat(event, project, config, allow_time) for project, config in led.items()]
    if event.kind == BEFORE:
        return combined([_before_tool(seat) for seat in seats])
    from code_kit.cli.hooks.team.after import afterwards

    return combined([afterwards(seat) for seat in seats if seat.is_valid])


def _before_tool(seat: Seat) -> Answer:
    problems = list(dict.fromkeys(filter(None, (_write_problem(seat, *edited) for edited in seat.edited()))))
    if not problems and seat.event.script:
        problems = list(filter(None, [_shell_problem(seat)]))
    if not problems:
        return Answer()
    from code_kit.cli.reporters.terminal import printable_lines

    headline = f"code-kit refused this {'command' if seat.event.script else 'write'}."
    return Answer(printable_lines("\n".join([headline, *problems])))


def _write_problem(seat: Seat, checkout: Team, path: str, deletes: bool) -> str | None:
    actor, event = seat.actor_in(checkout), seat.event
    # A shell keeps its scratch files outside the project, or where git ignores them.
    is_redirection = event.script and not any(command.program.startswith("apply") for command in event.commands)
    if path.startswith("../"):
        if is_redirection or not seat.is_home:
            return reserved_problem(actor, path)
        return outside_problem(checkout, actor, os.path.normpath(checkout.project.absolute(path)))
    if not seat.is_valid and path != CONFIG_PATH:
        return None  # It is refused for the broken config, which says more.
    if path == LANE_PATH and checkout is seat.team:
        return f"{path} says which lane this session is, so only the person changes it."
    problem = write_problem(checkout, actor, path, deletes=deletes)
    if problem and is_redirection and ("$" in path or is_ignored(checkout.project, path)):
        return reserved_problem(actor, path)
    return problem


def _shell_problem(seat: Seat) -> str | None:
    from code_kit.rules.team.shell.guard import Guard

    event = seat.event
    checkout = seat.checkout_at(event.cwd)
    guard = Guard(checkout, seat.actor_in(checkout), event.script, event.commands)
    if problem := guard.problem():
        return problem
    for checkout, branch, commands in guard.commits:
        if not seat.is_valid:
            return f"Nothing is committed until {CONFIG_PATH} is mended. To see what is wrong, run: code-kit check"
        from code_kit.rules.team.running import Runner
        from code_kit.rules.team.shell.commits import prepare_commit

        actor, runner = seat.actor_in(checkout), Runner(seat.allow_time)
        if problem := prepare_commit(checkout, actor, commands, runner, branch=branch, session=event.session):
            return problem
    return None


def _deletes(edit: Edit) -> bool:
    try:
        return edit.apply("") is None
    except Unreproducible:
        return False
