"""What a host tells the hook and what the hook answers, in terms that are the same for every host."""

import os
from functools import cached_property
from typing import NamedTuple

from code_kit.cli.hooks.edits import Edit
lazy from code_kit.analyzer.shell.commands import Command, commands_in
lazy from code_kit.cli.hooks.edits.shell import edits_of

BEFORE, AFTER, START, STOP, OTHER = "before", "after", "start", "stop", "other"
BUDGET_SECONDS = {BEFORE: 30, AFTER: 50, START: 50, STOP: 50}
"""The installed hooks have longer timeouts, so that it is code-kit that gives up, and says so."""


class Event:
    def __init__(self, kind: str, name: str, cwd: str, session: str) -> None:
        self.kind = kind
        self.name = name
        """The host's name for it."""
        self.cwd = native_path(cwd or os.getcwd())
        self.home = native_path(os.environ.get("CLAUDE_PROJECT_DIR", "")) or self.cwd
        """Where the session started. `cwd` follows the agent's shell."""
        self.roots: list[str] = []
        """The folders of the workspace, for a host that can have several."""
        self.session = str(session)
        self.can_ask = False
        self.agent_id = ""
        """Set only for a subagent, by the hosts that tell."""
        self.agent_type = ""
        self.main_agent_type = ""
        """The agent that a main session was started as."""
        self.was_blocked = False
        """Whether this stop follows one that a hook blocked."""
        self.tool: object = None
        self.arguments: object = None
        self.tool_edits: list[Edit] = []
        self.script = ""
        """The command line, if the tool is a shell."""

    @cached_property
    def commands(self) -> list[Command]:
        if not self.script:
            return []
        return commands_in(self.script, self.cwd)

    @cached_property
    def edits(self) -> list[Edit]:
        """The tool's edits, or those that its shell command spells out, with real and absolute paths."""
        edits = self.tool_edits
        if any(mark in self.script for mark in (">", "tee", "patch")):
            edits = list(edits_of(self.commands))
        real = self.real_path
        return [one._replace(path=real(one.path), moved_from=one.moved_from and real(one.moved_from)) for one in edits]

    def real_path(self, path: str) -> str:
        return os.path.realpath(os.path.join(self.cwd, native_path(path)))


class Answer(NamedTuple):
    """With nothing in it, the hook has no objection."""

    refusal: str = ""
    """Why the tool must not run or the agent must not finish; after a tool, what must be undone."""
    question: str = ""
    """Why the person should decide."""
    context: str = ""
    """For the agent to know."""
    notice: str = ""
    """For the person to know, such as that something was not checked."""


def combined(answers: list[Answer]) -> Answer:
    return Answer(*(joined(*dict.fromkeys(parts)) for parts in zip(*answers, strict=True)))


def native_path(path: str) -> str:
    """Hosts on Windows send backslashes, also to a hook that runs in a POSIX shell there, and a drive as `/c:/`."""
    path = path.replace("\\", "/")
    return path[1:] if path[:1] == "/" and path[1:2].isalpha() and path[2:4] == ":/" else path


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
