"""The rules of a team in a few lines, for `check` and for an agent's first prompt."""

from collections.abc import Iterator

from code_kit.rules.team.ownership import Team
from code_kit.wording import counted, listed


def lane_lines(team: Team) -> Iterator[str]:
    yield f"The lead writes {listed(team.is_leads.patterns)}."
    for lane in team.lanes.values():
        exception = f", except {listed(lane.exclude.patterns)}" if lane.exclude else ""
        yield f"Lane {lane.name} ({lane.agent}) writes {listed(lane.paths.patterns)}{exception}."
    yield f"Every writer may change {listed(team.is_shared.patterns)}. Any other subagent is read-only."
    protected = (f"{entry.glob} ({entry.approval})" for entry in team.protections)
    yield f"Protected, with the approval for each: {listed(protected)}."
    if team.specs_path:
        yield f"A lane writes code only after a spec-check against {team.specs_path}."
    if gate := team.design_gate:
        yield f"The screens {listed(glob for glob, _ in gate.screens)} wait for {gate.register}."
    yield f"Protected branches: {listed(team.protected_branches) or 'none'}."


def team_lines(team: Team) -> Iterator[str]:
    yield from lane_lines(team)
    yield f"Outside the project, the lead writes {listed(team.leads_outside)}."
    blocked, restricted = len(team.blocked_commands), len(team.restricted_commands)
    yield f"Shell: {counted(blocked, 'blocked pattern')}, {restricted} restricted to lanes."
    for entry in team.post_edits:
        yield f"After an edit of {listed(entry.files.patterns)}: {'; '.join(entry.commands)}"
    for check in team.checks:
        where = f", in each of {listed(check.each)}" if check.each is not None else ""
        if check.includes_dependents:
            where += ", also for dependents"
        yield f"Check {check.name} ({listed(check.files.patterns)}{where}): {'; '.join(check.commands)}"
    yield from (f"The adapter {adapter.name} is on." for adapter in team.adapters)
