"""The rules of a team in a few lines, for `check` and for an agent's first prompt."""

from collections.abc import Iterator

from code_kit.documents import strings
from code_kit.rules.team.ownership import Team
from code_kit.wording import counted, listed


def lane_lines(team: Team) -> Iterator[str]:
    document = team.document
    yield f"The lead writes {listed(document['lead']['paths'])}."
    for lane in team.lanes.values():
        exception = f", except {listed(lane.exclude.patterns)}" if lane.exclude else ""
        yield f"Lane {lane.name} ({lane.agent}) writes {listed(lane.paths.patterns)}{exception}."
    yield f"Every writer may change {listed(document['anyActor'])}. Any other subagent is read-only."
    protected = (f"{entry.glob} ({entry.approval})" for entry in team.protections)
    yield f"Protected, with the approval for each: {listed(protected)}."
    if specs := document["docs"].get("specs"):
        yield f"A lane writes code only after a spec-check against {specs}."
    if gate := document.get("designGate"):
        yield f"The screens {listed(entry['glob'] for entry in gate['screens'])} wait for {gate['register']}."
    yield f"Protected branches: {listed(team.protected_branches) or 'none'}."


def team_lines(team: Team) -> Iterator[str]:
    document = team.document
    yield from lane_lines(team)
    yield f"Outside the project, the lead writes {listed(document['lead']['outside'])}."
    shell = document["shell"]
    yield f"Shell: {counted(len(shell['block']), 'blocked pattern')}, {len(shell['restricted'])} restricted to lanes."
    for entry in document["postEdit"]:
        yield f"After an edit of {listed(strings(entry['files']))}: {'; '.join(strings(entry['run']))}"
    for check in document["checks"]:
        where = f", in each of {listed(strings(check['each']))}" if "each" in check else ""
        where += ", also for dependents" * bool(check.get("affected"))
        yield f"Check {check['name']} ({listed(strings(check['files']))}{where}): {'; '.join(strings(check['run']))}"
    yield from (f"The adapter {adapter.name} is on." for adapter in team.adapters)
