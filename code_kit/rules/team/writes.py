"""Whether an actor may change a file. The hook asks before a write, and the audit after a shell command."""

import os

from code_kit.files import read_existing
from code_kit.globs import Globs, split_glob
from code_kit.index.project import CONFIG_PATH
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.ownership import APPROVALS_PATH, LANE_PATH, LOG_PATH, Team
from code_kit.rules.team.prerequisites import design_problem, spec_check_problem
from code_kit.rules.team.secret_files import secret_problem
lazy from code_kit.rules.team.approvals import Approvals, main_root


def write_problem(team: Team, actor: Actor, path: str, *, deletes: bool = False) -> str | None:
    """Its first line says what is wrong, and the others what to do."""
    if problem := reserved_problem(actor, path) or (None if deletes else secret_problem(team.project, path)):
        return problem
    if actor.is_read_only:
        return f"{path} may not be written by {actor.label}, which is read-only: {actor.why_read_only}."
    if path == LANE_PATH:
        return None
    is_own = actor.owns(team, path)
    protection = None if actor.is_lead else team.protection_of(path)
    if protection or not is_own:
        approvals = Approvals(team, actor)
        if approvals.covering_install(path):
            return None
        if problem := approvals.missing_for(path, protection) if is_own else ownership_problem(team, actor, path):
            return problem
    if problem := check_owners_problem(team, actor, path):
        return problem
    if team.is_shared(path):
        return None
    if actor.lane and (problem := spec_check_problem(team)):
        return problem
    if not deletes and (gate := team.design_gate) and gate.covers(path):
        return design_problem(gate, path, read_existing(team.project.absolute(gate.register)))
    return None


def reserved_problem(actor: Actor, path: str) -> str | None:
    """For the files that would let an agent grant itself something."""
    folded = f"/{path.lower()}/"  # The file system may ignore case.
    if f"/{APPROVALS_PATH}/" in folded:
        return f"{path} is among the approvals, which only a person writes."
    if folded.endswith(f"/{LOG_PATH}/"):
        return f"{path} is the approval log. code-kit appends to it at each commit, and no agent edits it."
    if folded == f"/{LANE_PATH}/" and not actor.is_lead:
        return f"{path} says which lane a worktree is for, so a lane may not change it."
    return None


def ownership_problem(team: Team, actor: Actor, path: str) -> str:
    if lane := team.lane_of(path):
        owner, way_out = f"the {lane.name} lane ({lane.agent})", f"Hand the change to {lane.agent}."
    elif team.is_leads(path):
        owner, way_out = "the lead", ""
    else:
        owner, way_out = "nobody", f'Add it to a lane or to "lead.paths" in {CONFIG_PATH} first.'
    way_out = way_out if actor.is_lead else "Leave it to the lead: say what must change there, and why."
    return f"{path} is owned by {owner}, so {actor.label} may not change it.\n{way_out}"


def check_owners_problem(team: Team, actor: Actor, path: str) -> str | None:
    for check in team.checks:
        if check.owners is not None and not actor.is_among(check.owners) and check.covers(path):
            owners = ", ".join(["the lead", *check.owners])
            return f"{path} falls under the check {check.name}, whose owners are {owners}, not {actor.label}."
    return None


def outside_problem(team: Team, actor: Actor, path: str) -> str | None:
    """For a real, absolute path that lies outside the project."""
    if problem := reserved_problem(actor, path):
        return problem
    globs = []
    for glob in team.leads_outside if actor.is_lead else ():
        folder, rest = split_glob(glob.removeprefix("/"))
        folder = os.path.expanduser("/" + folder if glob.startswith("/") else folder)
        for root in (team.project.root, main_root(team.project)):
            globs.append(os.path.join(os.path.realpath(os.path.join(root, folder)), rest))
    if Globs(globs)(path.replace(os.sep, "/").lstrip("/")):
        return None
    return f'{path} is outside the project. Only the lead writes there, and only where "lead.outside" allows it.'
