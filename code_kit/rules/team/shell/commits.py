"""Before a commit: who may commit its files, the scan for secrets, and the entries for the approval log."""

import shutil
from collections.abc import Callable

from code_kit.analyzer.shell.commands import Command
from code_kit.analyzer.shell.git import GitCall
from code_kit.index.project import Project
from code_kit.rules.team import log, pending
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.approvals import Approvals
from code_kit.rules.team.ownership import LOG_PATH, Team, is_local
from code_kit.rules.team.running import MISSING, Runner
from code_kit.rules.team.secret_files import secret_problem
from code_kit.rules.team.shell.staging import trial_index
from code_kit.rules.team.writes import ownership_problem

_SCAN = ("protect", "--staged", "--redact", "--no-banner", "--verbose")
_SCAN_SECONDS = 20


def prepare_commits(
    commits: list[tuple[Team, str, list[Command]]],
    actor_in: Callable[[Team], Actor],
    allow: Callable[[float], None],
    *,
    session: str,
    agent: str,
) -> str | None:
    """Gives the reason to refuse one of a script's commits, or else logs and stages what they must record."""
    entries: dict[Project, list[log.Record]] = {}
    for checkout, branch, commands in commits:
        pending.settle(checkout.project)  # This commit would carry what an earlier attempt has left.
        found = _entries_for(checkout, actor_in(checkout), commands, allow, branch, session)
        if isinstance(found, str):
            return found
        entries.setdefault(checkout.project, []).extend(found)
    for project, records in entries.items():
        if records:
            pending.enter(project, records, agent)
    return None


def _entries_for(
    team: Team, actor: Actor, commands: list[Command], allow: Callable[[float], None], branch: str, session: str
) -> list[log.Record] | str:
    """What the log must record of the commit that `commands` end in, or else the reason to refuse it."""
    project = team.project
    if actor.is_read_only:
        return f"Nothing may be committed by {actor.label}, which is read-only: {actor.why_read_only}."
    approvals = Approvals(team, actor)
    with trial_index(project, commands) as trial:
        files = trial.files()
        for path, is_deleted in files.items():
            if problem := _file_problem(team, actor, approvals, path, is_deleted=is_deleted):
                return f"{problem}\nTo commit without it, leave it out of `git add`, or run: git restore --staged FILE"
        if scanner := shutil.which("gitleaks"):
            shown = " ".join(["gitleaks", *_SCAN])
            scan = Runner(allow).run_program([scanner, *_SCAN], project.root, _SCAN_SECONDS, trial.env, shown)
            if scan.code not in (0, MISSING):
                return f"The scan for secrets did not pass: {scan.summary}"
    records = [
        record | {"file": path, "branch": branch, "actor": actor.label, "session": session or None}
        for path in files
        if (record := _record(team, actor, approvals, path))
    ]
    call = GitCall(commands[-1])
    if records and call.operands and not call.has("-i", "--include"):
        return (
            f"This commit changes {records[0]['file']}, so it must carry an entry of the approval log, which a commit "
            "of named paths would leave out. Stage the files with `git add`, and commit without naming them."
        )
    return records


def _file_problem(team: Team, actor: Actor, approvals: Approvals, path: str, *, is_deleted: bool) -> str | None:
    if path == LOG_PATH:
        return log.uncommitted_diff(team.project).rewrite_problem()
    if is_local(path):
        return None if is_deleted else f"{path} belongs to this checkout alone. Have it added to .gitignore."
    if not is_deleted and (problem := secret_problem(team.project, path)):
        return problem
    protection = team.protection_of(path)
    if actor.is_lead or protection:
        return approvals.missing_for(path, protection)
    return None if actor.owns(team, path) or approvals.covering_install(path) else ownership_problem(team, actor, path)


def _record(team: Team, actor: Actor, approvals: Approvals, path: str) -> log.Record | None:
    protection = team.protection_of(path)
    if protection and (approval := approvals.in_force(protection.approval)):
        return {"approval": approval.name, "reason": approval.reason, "grantedAt": log.timestamp(approval.granted)}
    if actor.lane and (protection or not actor.owns(team, path)) and (packages := approvals.covering_install(path)):
        return {
            "approval": log.BY_DEPENDENCY,
            "packages": [approval.name for approval in packages],
            "reason": "; ".join(approval.reason for approval in packages),
            "grantedAt": log.timestamp(packages[0].granted),
        }
    return {"approval": log.BY_LEAD, "reason": "Changed by the lead.", "grantedAt": None} if protection else None
