"""An agent's work in a checkout. A shell command can write anything, so the changes are judged afterwards too."""

import os
import stat
import zlib
from collections.abc import Iterable
from typing import Any, Protocol

from code_kit.errors import UserError
from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.git.branches import common_ancestor, merge_base
from code_kit.index.git.checkout import committed_since
from code_kit.index.git.status import uncommitted
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.checks import CheckResults, required_checks, run_checks
from code_kit.rules.team.log import uncommitted_diff
from code_kit.rules.team.ownership import LOG_PATH, STATE_PATH, Team, is_local
from code_kit.rules.team.running import Runner
from code_kit.rules.team.writes import write_problem
from code_kit.wording import listed

Stamps = dict[str, str]
"""For each file, something that changes when the file does."""
_DELETED = ""
_MAX_READ_BYTES = 1 << 18


class SessionMemory(Protocol):
    def keep(self, fact: str, value: object, *, of_start: bool = False) -> None: ...
    def own(self, fact: str) -> Any: ...
    def of_others(self, fact: str) -> list[Any]: ...


class Work:
    """One agent's changes. Those that were there at the start, or are another agent's, are not its."""

    def __init__(self, team: Team, actor: Actor, memory: SessionMemory) -> None:
        self.project, self.actor, self._team, self._memory = team.project, actor, team, memory

    def record_start(self) -> None:
        self._memory.keep("made", self._uncommitted(), of_start=True)
        self._memory.keep("head", self._head(), of_start=True)

    def stamps_of(self, paths: Iterable[str]) -> Stamps:
        return {path: _stamp(self.project.absolute(path)) for path in paths}

    def changes(self) -> Stamps:
        others, stamps = self._memory.of_others("made"), self._uncommitted()
        return {path: stamp for path, stamp in stamps.items() if all(made.get(path) != stamp for made in others)}

    def audit(self, changes: Stamps) -> dict[str, str]:
        """What is wrong with each change. One that has passed once stays accepted, also when its approval expires."""
        made = self._memory.own("made") or {}
        new = ((path, stamp) for path, stamp in changes.items() if made.get(path) != stamp)
        problems = {path: problem for path, stamp in new if (problem := self._problem(path, stamp))}
        if passed := {path: stamp for path, stamp in changes.items() if path not in problems}:
            self._memory.keep("made", made | passed)
        return problems

    def check_before_finishing(self, changes: Stamps, runner: Runner) -> CheckResults:
        """Committed work counts too, or committing would be a way round the checks."""
        results = CheckResults({}, [])
        if self._team.checks:
            since = self._unchecked_since()
            changed = sorted({*changes, *(committed_since(self.project, since) if since else ())})
            results = run_checks(self._team, required_checks(self._team, changed, since), runner)
            if not results.failures:
                self._memory.keep("proven", self._head())
        if self.actor.lane and not results.failures and changes:
            rule = "A lane commits its work on its branch before it finishes."
            results.failures["commit"] = f"{rule} Not committed: {listed(changes)}."
        return results

    def _problem(self, path: str, stamp: str) -> str | None:
        if path == LOG_PATH:  # The hook itself appends to it.
            return uncommitted_diff(self.project).rewrite_problem()
        return write_problem(self._team, self.actor, path, deletes=stamp == _DELETED)

    def _uncommitted(self) -> Stamps:
        paths = uncommitted(self.project)
        return self.stamps_of(path for path in paths if not is_local(path) and not path.startswith(STATE_PATH + "/"))

    def _unchecked_since(self) -> str | None:
        """The commit after which the agent's commits have not been through the checks."""
        for commit in (self._memory.own("proven"), *self._memory.of_others("head")):
            if commit and common_ancestor(self.project, commit, "HEAD"):
                return str(commit)
        try:
            return merge_base(self.project) if self.actor.lane else None
        except UserError:
            return None

    def _head(self) -> str | None:
        return self.project.git_dir and git.find_commit(self.project.top, "HEAD")


def _stamp(path: str) -> str:
    try:
        info = os.lstat(path)
    except OSError:
        return _DELETED
    # By content where that is cheap, since `git stash pop` writes other people's changes anew.
    content = read_existing(path) if info.st_size <= _MAX_READ_BYTES else None
    stamp = f"{info.st_size} {info.st_mtime_ns if content is None else zlib.crc32(content)}"
    return f"{stamp} executable" if info.st_mode & stat.S_IXUSR else stamp
