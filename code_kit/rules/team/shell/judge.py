"""Judges a shell command before it runs."""

import os
from collections.abc import Iterator
from itertools import pairwise

from code_kit.analyzer.shell.commands import Command
from code_kit.analyzer.shell.git import GitCall
from code_kit.index.project import locate
from code_kit.patterns import searcher
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.ownership import APPROVALS_PATH, LOG_PATH, Team
from code_kit.rules.team.shell.dependencies import added_packages, approval_name
from code_kit.rules.team.shell.downloads import runs_download
from code_kit.rules.team.shell.files import destructive_delete, resolved, written_by
from code_kit.rules.team.shell.git_hooks import overrides_hooks_path, skips_hooks
from code_kit.rules.team.shell.history import History
from code_kit.rules.team.shell.prose import Script
from code_kit.rules.team.writes import reserved_problem, write_problem
lazy from code_kit.rules.team.approvals import Approvals
lazy from code_kit.rules.team.shell.rewrites import rewrite_problem

_LOG_NAME = os.path.basename(LOG_PATH)
_STARTS_CODE_KIT = ("code-kit", "npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "uv", "uvx", "pipx", "python")
_HOOKS_STAY = "Git's hooks may not be skipped, and only the person changes core.hooksPath. Mend what they report."


class ScriptJudge:
    def __init__(self, team: Team, actor: Actor, text: str, commands: list[Command]) -> None:
        self._team = team
        self._actor = actor
        self._script = Script(text, commands)
        self._history = History(team)
        self.commits: list[tuple[Team, str, list[Command]]] = []
        """For each `git commit` in this repository: its checkout, its branch, and the script up to and with it."""

    def problem(self) -> str | None:
        return next(filter(None, self._problems()), None)

    def _problems(self) -> Iterator[str | None]:
        script = self._script
        if script.does(_names_approvals) or any(map(_leads_to_approvals, script.commands)):
            yield (
                "Only a person gives approvals, and only code-kit writes their log, so no command may name either. "
                "To read them, use the tool for reading files."
            )
        if script.does(overrides_hooks_path):
            yield _HOOKS_STAY
        for position, command in enumerate(script.commands):
            if command.program == "git":
                yield self._git_problem(GitCall(command), position)
            if folder := destructive_delete(command, self._team.project.root):
                yield f"Deleting {folder} could destroy the project or more. Name the files or folders to delete."
            if runs_download(command):
                yield "A download may not be run unread. Save it to a file, and ask the person to look at it."
            yield from map(self._protected_problem, written_by(command))
            if words := _rewriting_words(command):
                yield rewrite_problem(self._team.seen_from(locate(command.cwd)), self._actor, command, words)
        yield self._dependency_problem()
        for rule in self._team.blocked_commands:
            if script.does(searcher(rule.pattern)):
                yield f"This project blocks commands that match {rule.pattern}\n{rule.why}".strip()
        for rule in self._team.restricted_commands:
            if not self._actor.is_among(rule.lanes) and script.does(searcher(rule.pattern)):
                allowed = ", ".join(["the lead", *rule.lanes])
                yield f"This command is only for {allowed}, not for {self._actor.label}.\n{rule.why}".strip()

    def _git_problem(self, call: GitCall, position: int) -> str | None:
        if call.action == "commit" and not call.has("--dry-run") and (project := self._history.checkout_of(call)):
            commands = self._script.commands[: position + 1]
            self.commits.append((self._team.seen_from(project), self._history.branch_of(project), commands))
        return _HOOKS_STAY if skips_hooks(call) else self._history.problem(call)

    def _protected_problem(self, written: str) -> str | None:
        """Other files are left to the audit, which knows whether git ignores them."""
        team = self._team.seen_from(locate(os.path.dirname(written)))
        path = team.project.relative(written)
        if path.startswith("../") or not team.protection_of(path) or self._actor.is_lead:
            return reserved_problem(self._actor, path)
        return write_problem(team, self._actor, path, deletes=True)

    def _dependency_problem(self) -> str | None:
        packages = dict.fromkeys(name for command in self._script.commands for name in added_packages(command))
        if not packages:
            return None
        if self._actor.is_read_only:
            return f"No dependency may be added by {self._actor.label}, which is read-only."
        approvals = Approvals(self._team, self._actor)
        if missing := [package for package in packages if not approvals.in_force(approval_name(package))]:
            how_to = approvals.how_to_get(list(map(approval_name, missing)))
            return f"A new dependency needs a person's approval: {', '.join(missing)}.\n{how_to}"
        return None


def _rewriting_words(command: Command) -> list[str]:
    """The words from `fix` or `move` on, if the command runs that of code-kit."""
    if command.program.partition("@")[0].rstrip("0123456789.") in _STARTS_CODE_KIT:
        for position, (word, action) in enumerate(pairwise(command.words), 1):
            if action in ("fix", "move") and os.path.basename(word).partition("@")[0] in ("code-kit", "code_kit"):
                return command.words[position:]
    return []


def _names_approvals(text: str) -> bool:
    return APPROVALS_PATH in text.lower() or _LOG_NAME in text.lower()


def _leads_to_approvals(command: Command) -> bool:
    """Also by way of `cd` or `..`."""
    names = [*command.words[1:], *(name for name, _ in command.outputs)]
    indirect = (name for name in names if "approvals" in name and not _names_approvals(name))
    return any(_names_approvals(resolved(command, name)) for name in indirect)
