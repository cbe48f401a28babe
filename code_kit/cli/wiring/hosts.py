"""Where each host keeps its hooks, and how it spells them."""

import os
import shutil
from collections.abc import Mapping
from typing import Any, NamedTuple

from code_kit.cli.hooks.events import AFTER, BEFORE, START, STOP
from code_kit.cli.hooks.hosts import Copilot, Cursor
from code_kit.cli.wiring import command_lines
from code_kit.index.project import Project

Timeouts = Mapping[str, int]
"""The seconds for each kind of event."""


class Hook(NamedTuple):
    event: str
    kind: str
    matcher: str | None
    handler: dict[str, Any]


class HostFormat(NamedTuple):
    name: str
    title: str
    path: str
    events: dict[str, str]
    """The kind of each event."""
    tools: str
    markers: tuple[str, ...]
    """The files and folders that show that a project uses the host."""
    program: str
    is_flat: bool = False
    """Whether an event lists handlers, in a file with a version, and not groups of them."""
    reads_start_folder: bool = True
    """Whether it reads the settings where it is started, and not those at the top of the repository."""
    command_key: str = "command"
    windows_key: str | None = None
    timeout_key: str = "timeout"
    units_per_second: int = 1
    advice: str = ""

    def hooks(self, timeouts: Timeouts) -> list[Hook]:
        return [
            Hook(event, kind, self.tools if kind in (BEFORE, AFTER) else None, self._handler(kind, timeouts[kind]))
            for event, kind in self.events.items()
        ]

    def entry(self, hook: Hook) -> dict[str, Any]:
        """The item in an event's list."""
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return matcher | (hook.handler if self.is_flat else {"hooks": [hook.handler]})

    def files(self, project: Project) -> list[str]:
        """The hook finds the config from each file, so the settings at the top also serve a config in a subfolder."""
        folders = [project.top, project.root] if self.reads_start_folder else [project.top]
        return [os.path.join(folder, self.path) for folder in dict.fromkeys(folders)]

    def is_used_in(self, project: Project) -> bool:
        folders = (project.top, project.root)
        return any(os.path.exists(os.path.join(folder, marker)) for folder in folders for marker in self.markers)

    def is_on_the_path(self) -> bool:
        return shutil.which(self.program) is not None

    def _handler(self, kind: str, seconds: int) -> dict[str, Any]:
        handler: dict[str, Any] = {"type": "command", self.command_key: command_lines.posix(self.name, kind)}
        if self.windows_key:
            handler[self.windows_key] = command_lines.powershell(self.name, kind)
        return handler | {self.timeout_key: seconds * self.units_per_second}


_CLAUDE_EVENTS = {"SessionStart": START, "PreToolUse": BEFORE, "PostToolUse": AFTER, "Stop": STOP, "SubagentStop": STOP}
_CAMEL_CASE_EVENTS = {"sessionStart": START, "preToolUse": BEFORE, "postToolUse": AFTER}
_FORMATS = (
    HostFormat(
        "claude",
        "Claude Code",
        ".claude/settings.json",
        _CLAUDE_EVENTS | {"SubagentStart": START},
        "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell",
        # `.claude` itself tells nothing: the config is there.
        (".claude/settings.json", ".claude/settings.local.json", ".claude/agents", ".claude/skills", "CLAUDE.md"),
        "claude",
    ),
    HostFormat(
        "codex",
        "Codex",
        ".codex/hooks.json",
        _CLAUDE_EVENTS,
        "^(apply_patch|Bash)$",
        (".codex",),
        "codex",
        reads_start_folder=False,
        windows_key="commandWindows",
        advice="Codex skips a new or changed hook until each person trusts it in /hooks.",
    ),
    HostFormat(
        "gemini",
        "Gemini CLI",
        ".gemini/settings.json",
        {"SessionStart": START, "BeforeTool": BEFORE, "AfterTool": AFTER, "AfterAgent": STOP},
        "^(write_file|replace|run_shell_command)$",
        (".gemini", "GEMINI.md"),
        "gemini",
        units_per_second=1000,
        advice="Gemini CLI runs a project's hooks only in a trusted folder.",
    ),
    HostFormat(
        "cursor",
        "Cursor",
        Cursor.own_hooks,
        _CAMEL_CASE_EVENTS | {"stop": STOP, "subagentStop": STOP},
        "^(Write|StrReplace|Delete|Shell)$",
        (".cursor", ".cursorrules"),
        "cursor",
        is_flat=True,
    ),
    HostFormat(
        "copilot",
        "Copilot CLI",
        Copilot.own_hooks,
        _CAMEL_CASE_EVENTS | {"agentStop": STOP, "subagentStop": STOP},
        "create|edit|str_replace_editor|apply_patch|bash|powershell",
        (".github/hooks", ".github/copilot", ".github/copilot-instructions.md"),
        "copilot",
        is_flat=True,
        reads_start_folder=False,
        command_key="bash",
        windows_key="powershell",
        timeout_key="timeoutSec",
    ),
)
FORMATS = {host.name: host for host in _FORMATS}
