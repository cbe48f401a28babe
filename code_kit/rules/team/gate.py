"""A team's part of `verify`: the rules for a branch as a whole, whoever made its commits."""

import os
from collections.abc import Iterator

from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.git.checkout import DETACHED, committed_since, current_branch, ever_added, with_new_mode
from code_kit.index.git.status import uncommitted
from code_kit.index.project import Project
from code_kit.index.queries.affected import change_between
from code_kit.index.snapshots.commits import head_tree
from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.rules.checks.gate import Verdict
from code_kit.rules.config.model import Config
from code_kit.rules.team import log
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.adapters import ADAPTERS
from code_kit.rules.team.approvals import described, is_changed_by_install
from code_kit.rules.team.checks import INSIDE_A_CHECK, CheckResults, CheckRun, required_checks, run_checks
from code_kit.rules.team.ownership import LOG_PATH, Team, is_local
from code_kit.rules.team.prerequisites import design_problem
from code_kit.rules.team.running import Runner
from code_kit.rules.team.secret_files import secret_problem
from code_kit.rules.team.writes import check_owners_problem, ownership_problem

_BRANCH_IN_CI = ("GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH")


def with_team_rules(
    verdict: Verdict,
    configs: list[tuple[Listing, Config]],
    base: Listing | None,
    tree: Listing,
    *,
    named: str | None,
    at: str | None,
    staged: bool,
    checks: bool,
) -> Verdict:
    """`configs` are those with a `lead`, each with the snapshot that it is from."""
    project = tree.project
    teams = [Team(one.project, config, [it for it in ADAPTERS if it.is_detected_in(one)]) for one, config in configs]
    name = _branch_name(project, named, at)
    tip = tree.commit if at else None
    branch = _BranchChanges(name, base or head_tree(project, tip), tree, at=tip, staged=staged)
    failures, notices = branch.failures(teams), []
    if not base:
        notices.append("With no base, the team's rules judged only what is not committed. Name one with --base.")
    if not name:
        notices.append("HEAD is detached, so the changes were held to no lane. Name the branch with --branch.")
    elif named and not any(team.lane_of_branch(name) for team in teams):
        notices.append(f"{name} is no lane's branch, so the changes were held to no lane.")
    if checks:
        results = branch.check(teams)
        failures += (Note("", 0, "check", failure) for failure in results.failures.values())
        notices += results.skipped
    return verdict._replace(failures=verdict.failures + failures, notices=verdict.notices + notices)


def _branch_name(project: Project, named: str | None, at: str | None) -> str | None:
    """The branch that was `named`, that `at` is, or that is checked out. CI checks out none, but says which it is."""
    if not named and at and at != "HEAD":
        ref = git.attempt(project.top, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", at) or ""
        named = ref.split("/", 3)[3] if ref.startswith("refs/remotes/") else ref
    elif not named:
        named = current_branch(project)
    if not named or named == DETACHED:
        named = next(filter(None, map(os.environ.get, _BRANCH_IN_CI)), None)
    return named and named.removeprefix("refs/heads/").removeprefix("refs/remotes/").removeprefix("origin/")


class _BranchChanges:
    def __init__(self, name: str | None, base: Listing, tree: Listing, *, at: str | None, staged: bool) -> None:
        """`tree` is the commit `at`, what is `staged`, or else the working tree."""
        self._name = name or ""
        self._base = base
        self._tree = tree
        self._at = at
        self._project = project = tree.project
        self._tip = at or "HEAD"
        differing = [path for path in change_between(base, tree).paths if not path.startswith("../")]
        if base.commit:
            differing = sorted({*differing, *with_new_mode(project, base.commit, at, staged=staged)})
        self._committed = set(differing)
        """With what is staged. The log has no entry yet for the rest."""
        if at or staged:
            content = log.log_at(project, at or "")
        else:
            self._committed &= set(committed_since(project, base.commit) if base.commit else ())
            content = log.log_on_disk(project)
        self.changed = [path for path in differing if path in self._committed or not is_local(path)]
        self._log = log.LogDiff(log.log_at(project, base.commit) if base.commit else None, content)
        self._approvals: dict[str, list[object]] = {}
        for record in self._log.records:
            self._approvals.setdefault(record["file"], []).append(record.get("approval"))

    def failures(self, teams: list[Team]) -> list[Note]:
        """Each team's rules must hold: first the base's, so that a branch cannot free itself, and last its own."""
        notes = [*self._log_failures(), *self._secrets()]
        for team in teams:
            lane = team.lane_of_branch(self._name)
            actor = Actor(f"a branch of the {lane.name} lane", lane) if lane else None
            for path in self.changed:
                problems = self._problems(team, actor, path, is_latest=team is teams[-1])
                notes += (_note(path, kind, problem) for kind, problem in problems if problem)
        first = {(note.path, note.line, note.kind): note for note in reversed(notes)}
        return sorted(first.values())

    def check(self, teams: list[Team]) -> CheckResults:
        runs: list[CheckRun] = []
        for team in () if os.environ.get(INSIDE_A_CHECK) else teams:
            runs += [item for item in required_checks(team, self.changed, self._base.commit) if item not in runs]
        if runs and self._at and (self._at != git.find_commit(self._project.top, "HEAD") or uncommitted(self._project)):
            raise UserError(
                "Checks run in the working tree, which is not that commit. Check it out, or add --no-checks."
            )
        return run_checks(teams[-1], runs, Runner())

    def _problems(
        self, team: Team, actor: Actor | None, path: str, *, is_latest: bool
    ) -> Iterator[tuple[str, str | None]]:
        if path == LOG_PATH:
            return
        logged = self._approvals.get(path, [])
        protection = team.protection_of(path)
        if protection and not logged and path in self._committed:
            line = log.as_line({"approval": protection.approval, "reason": "the reason", "file": path})
            way_out = f"An agent's commit is logged by the hook. For your own, append to {LOG_PATH}: {line}"
            yield "protected", f"{described(path, protection)}, but the log has no entry for this change.\n{way_out}"
        if actor:
            is_approved = protection and protection.approval in logged
            is_install = log.BY_DEPENDENCY in logged and is_changed_by_install(team, actor, path)
            if not is_approved and not is_install:
                is_own = actor.owns(team, path)
                yield "lane", (check_owners_problem if is_own else ownership_problem)(team, actor, path)
        elif is_latest and team.is_unowned(path) and self._exists(path):
            yield "lane", f'{path} is owned by nobody. Add it to a lane, to "lead.paths" or to "anyActor".'
        if self._exists(path) and (gate := team.design_gate) and gate.covers(path):
            yield "design", design_problem(gate, path, self._tree.content(gate.register))

    def _log_failures(self) -> Iterator[Note]:
        if problem := self._log.rewrite_problem():
            yield _note(LOG_PATH, "log", problem)._replace(line=self._log.first_lost)
        for line in self._log.malformed:
            yield Note(LOG_PATH, line, "log", 'is no entry. Each line must be a JSON object with a "file".')

    def _secrets(self) -> Iterator[Note]:
        """A secret that a later commit deletes is still in the history."""
        base = self._base.commit
        added = ever_added(self._project, base, self._tip) if base else []
        for path in {*filter(self._exists, self.changed), *added}:
            if problem := secret_problem(self._project, path, base):
                way_out = "Remove it" if self._exists(path) else "It is gone now, but remove it"
                yield _note(path, "secret", f"{problem} {way_out} from every commit of the branch.")
            elif is_local(path) and self._exists(path):
                yield Note(path, 0, "local", "belongs to one checkout alone. Remove it, and add it to .gitignore.")

    def _exists(self, path: str) -> bool:
        return self._tree.is_file(self._project.from_top(path))


def _note(path: str, kind: str, problem: str) -> Note:
    return Note(path, 0, kind, problem.removeprefix(path + " ").replace("\n", "\n  "))
