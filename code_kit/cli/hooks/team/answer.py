"""Puts an event to a team's rules, and words their verdict before a tool runs."""

import os
from collections.abc import Iterator

from code_kit.cli.hooks.edits import Edit, Unreproducible
from code_kit.cli.hooks.events import BEFORE, Answer, Event, combined
from code_kit.cli.hooks.team.leads import TeamConfigs
from code_kit.cli.reporters.terminal import printable_lines
from code_kit.rules.team.agent import Agent, AllowTime
from code_kit.rules.team.ownership import Team
lazy from code_kit.cli.hooks.team.after import afterwards


def team_answer(event: Event, configs: TeamConfigs, allow_time: AllowTime) -> Answer:
    name = event.agent_type or event.main_agent_type
    agents = [
        Agent(*configured, name, session=event.session, subagent_id=event.agent_id, home=event.home)
        for configured in configs.items()
    ]
    if event.kind == BEFORE:
        answers = [_before_tool(event, agent, allow_time) for agent in agents]
    else:
        answers = [afterwards(event, it, _edited(event, it), allow_time) for it in agents if it.has_config]
    return Answer(*map(printable_lines, combined(answers)))


def _before_tool(event: Event, agent: Agent, allow_time: AllowTime) -> Answer:
    is_redirection = bool(event.script) and not any(command.program.startswith("apply") for command in event.commands)
    problems = [agent.write_problem(*edited, is_redirection=is_redirection) for edited in _edited(event, agent)]
    if event.script and not any(problems):
        problems = [agent.shell_problem(event.script, event.commands, event.cwd, allow_time)]
    headline = f"code-kit refused this {'command' if event.script else 'write'}."
    return Answer("\n".join([headline, *dict.fromkeys(filter(None, problems))]) if any(problems) else "")


def _edited(event: Event, agent: Agent) -> Iterator[tuple[Team, str, bool]]:
    """For each file of the tool call: its checkout, its path from that root, and whether it is deleted."""
    for edit in event.edits:
        for path, deletes in ((edit.moved_from, True), (edit.path, _deletes(edit))):
            if path:
                checkout = agent.checkout_at(os.path.dirname(path))
                yield checkout, checkout.project.relative(path), deletes


def _deletes(edit: Edit) -> bool:
    try:
        return edit.apply("") is None
    except Unreproducible:
        return False
