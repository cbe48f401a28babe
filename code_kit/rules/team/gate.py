"""Adds a team's rules to the verdict of `verify`."""

from code_kit.index.snapshots.commits import head_tree
from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.rules.checks.gate import Verdict
from code_kit.rules.config.model import Config
from code_kit.rules.team.branch import Branch, branch_name, team_in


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
    teams = [team_in(snapshot, config) for snapshot, config in configs]
    name = branch_name(project, named, at)
    tip = tree.commit if at else None
    branch = Branch(name, base or head_tree(project, tip), tree, at=tip, staged=staged)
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
