"""A coding agent at work in a team's project: who it is in each checkout, and what it may write and run."""

import os
from collections.abc import Callable

from code_kit.index.project import CONFIG_PATH, Project, locate
from code_kit.index.snapshots.ignores import is_ignored
from code_kit.rules.config.model import Config
from code_kit.rules.team.actors import Actor, identify
from code_kit.rules.team.ownership import LANE_PATH, Team
from code_kit.rules.team.writes import outside_problem, reserved_problem, write_problem
lazy from code_kit.analyzer.shell.commands import Command
lazy from code_kit.rules.team.shell.commits import prepare_commits
lazy from code_kit.rules.team.shell.judge import ScriptJudge

AllowTime = Callable[[float], None]


class Agent:
    def __init__(
        self, project: Project, config: Config | None, name: str, *, session: str, subagent_id: str, home: str
    ) -> None:
        """`config` is None while it is broken; the rules that need none still hold. The session started in `home`."""
        self.team = Team(project, config or Config({"lead": {"paths": []}}))
        self.has_config = config is not None
        self._name, self._is_subagent, self._is_home = name, bool(subagent_id), project == locate(home)
        self._session, self.id = session, f"{session} {subagent_id}"

    def checkout_at(self, folder: str) -> Team:
        return self.team.seen_from(locate(folder))

    def actor_in(self, checkout: Team) -> Actor:
        roots = list(dict.fromkeys([self.team.project.root, checkout.project.root]))
        return identify(checkout, self._name, is_subagent=self._is_subagent, checkouts=roots)

    def write_problem(self, checkout: Team, path: str, deletes: bool, *, is_redirection: bool) -> str | None:
        """A shell may redirect to scratch files: those outside the project, and those that git ignores."""
        actor = self.actor_in(checkout)
        if path.startswith("../"):
            if is_redirection or not self._is_home:
                return reserved_problem(actor, path)
            return outside_problem(checkout, actor, os.path.normpath(checkout.project.absolute(path)))
        if not self.has_config and path != CONFIG_PATH:
            return None  # It is refused for the broken config, which says more.
        if path == LANE_PATH and checkout is self.team:
            return f"{path} says which lane this session is, so only the person changes it."
        problem = write_problem(checkout, actor, path, deletes=deletes)
        if problem and is_redirection and ("$" in path or is_ignored(checkout.project, path)):
            return reserved_problem(actor, path)
        return problem

    def shell_problem(self, script: str, commands: list[Command], cwd: str, allow: AllowTime) -> str | None:
        """A script that passes has the commits that it will make entered in the approval log."""
        checkout = self.checkout_at(cwd)
        judge = ScriptJudge(checkout, self.actor_in(checkout), script, commands)
        if problem := judge.problem():
            return problem
        if not judge.commits:
            return None
        if not self.has_config:
            return f"Nothing is committed until {CONFIG_PATH} is mended. To see what is wrong, run: code-kit check"
        return prepare_commits(judge.commits, self.actor_in, allow, session=self._session, agent=self.id)
