"""Git commands that rewrite history or change a protected branch."""

import os
import re

from code_kit.analyzer.shell.git import GitCall
from code_kit.globs import Globs
from code_kit.index import git
from code_kit.index.git.checkout import DETACHED, current_branch
from code_kit.index.project import Project, locate
from code_kit.rules.team.ownership import Team

COMMITTING = ("commit", "merge", "cherry-pick", "revert", "rebase", "am")
_ELSEWHERE = "Work on a branch of your own (git switch -c NAME); a person merges it after review."


class History:
    """Follows a script's git commands, since a `git switch` changes what the next `git commit` does."""

    def __init__(self, team: Team) -> None:
        self._team = team
        self._is_protected = Globs(team.protected_branches, below=False)
        self._switched: dict[str, str] = {}
        self._left: dict[str, list[str]] = {}
        """For each checkout, the branches that the script has switched away from, the latest first."""
        self._makes_checkout = False

    def checkout_of(self, call: GitCall) -> Project | None:
        """None in another repository, which has its own rules, and in a checkout that the script has yet to make."""
        if self._makes_checkout and not os.path.isdir(call.cwd):
            return None
        project = locate(call.cwd)
        return project if project.git_dir and project.common_dir == self._team.project.common_dir else None

    def branch_of(self, project: Project) -> str:
        return self._switched.get(project.top) or current_branch(project)

    def problem(self, call: GitCall) -> str | None:
        project = self.checkout_of(call)
        branch = self.branch_of(project) if project else DETACHED
        self._makes_checkout |= call.action in ("init", "clone", "worktree")
        if project:
            call.operands = [self._spelled_out(operand, call, project) for operand in call.operands]
        if call.action == "push":
            return self._push_problem(call, branch)
        if not project:
            return None
        if target := _switched_to(call, project):
            if call.action != "rebase":
                self._left.setdefault(project.top, []).insert(0, branch)
            branch = self._switched[project.top] = target
        if moved := next(filter(self._is_protected, _moved_by(call, branch)), None):
            return f"{moved} is a protected branch, and may not be moved or deleted. {_ELSEWHERE}"
        if self._is_protected(branch) and _commits(call, branch) and _resolved(project, "HEAD"):
            return f"{branch} is a protected branch, and takes no commit from an agent. {_ELSEWHERE}"
        return None

    def _spelled_out(self, operand: str, call: GitCall, project: Project) -> str:
        """Puts in the branch that `-` or `@{-2}` stands for at this point of the script."""
        is_last = operand == "-" and call.action in ("checkout", "switch")
        if not (earlier := re.fullmatch(r"@\{-([1-9]\d{0,5})\}", "@{-1}" if is_last else operand)):
            return operand
        steps, left = int(earlier[1]), self._left.get(project.top, [])
        if steps <= len(left):
            return left[steps - 1]
        name = _resolved(project, f"@{{-{steps - len(left)}}}")
        return self.branch_of(project) if name is None else name or DETACHED

    def _push_problem(self, call: GitCall, branch: str) -> str | None:
        refspecs = call.operands[1:]
        has_lease = any(name.startswith("--force-w") for name, _ in call.options)
        if call.has("-f", "--force", "--mirror") or has_lease or any(refspec.startswith("+") for refspec in refspecs):
            return "A force-push can destroy other people's commits. Add a new commit instead, or ask the person."
        has_wildcard = any(refspec.rpartition(":")[2] in ("", "*", "refs/*", "refs/heads/*") for refspec in refspecs)
        if (has_wildcard or call.has("--all", "--branches")) and self._team.protected_branches:
            return "This would push the protected branches too. Name the one branch to push."
        for refspec in refspecs if refspecs or call.has("--tags") else ["HEAD"]:
            target = refspec.rpartition(":")[2].removeprefix("refs/").removeprefix("heads/")
            target = branch if target in ("HEAD", "@") or target.startswith(("$(git ", "`git ")) else target
            if self._is_protected(target):
                return f"{target} is a protected branch, and takes no push from an agent. {_ELSEWHERE}"
        return None


def _commits(call: GitCall, branch: str) -> bool:
    upstreams = {f"origin/{branch}", f"upstream/{branch}", "@{u}", "@{upstream}"}
    is_catching_up = call.has("--ff-only") and upstreams.issuperset(call.operands)
    is_harmless = is_catching_up or call.has("--abort", "--quit", "--dry-run", "--help")
    return call.action in COMMITTING and not is_harmless


def _switched_to(call: GitCall, project: Project) -> str | None:
    if call.action == "rebase":
        return call.operands[1] if len(call.operands) == 2 else None
    if call.action not in ("checkout", "switch"):
        return None
    if created := call.values("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"):
        return created[0]
    if call.has("--detach", "-d"):
        return DETACHED
    if len(call.operands) != 1 or "--" in call.words[:-1]:
        return None
    name = call.operands[0]
    is_file = call.action == "checkout" and os.path.lexists(os.path.join(call.cwd, name))
    if is_file and not _resolved(project, f"refs/heads/{name}"):
        return None
    return name.partition("/")[2] if call.has("-t", "--track") else name


def _moved_by(call: GitCall, current: str) -> list[str]:
    if call.action == "update-ref":
        return [ref.removeprefix("refs/heads/") for ref in call.operands[:1]]
    if call.action != "branch":
        return call.values("-B", "-C", "--force-create") if call.action in ("checkout", "switch") else []
    if call.has("-d", "-D", "--delete"):
        return [] if call.has("-r", "--remotes") else call.operands
    if call.has("-m", "-M", "--move"):
        return [*call.operands, current] if len(call.operands) == 1 else call.operands
    if not call.has("-C", "-f", "--force") or call.has("-u", "--set-upstream-to", "--unset-upstream", "-l", "--list"):
        return []
    return call.operands[-1:] if call.has("-C", "-c", "--copy") else call.operands[:1]


def _resolved(project: Project, ref: str) -> str | None:
    """The branch that a ref stands for. Empty if it is only a commit, and None if it is none."""
    name = git.attempt(project.top, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", ref)
    return name and name.removeprefix("refs/heads/")
