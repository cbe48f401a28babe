"""The hook, fed with Claude Code's payloads."""

import json
from collections.abc import Callable
from typing import Any

from benchmarks.layers import relative_specifier
from benchmarks.measure import Scenario
from benchmarks.probe import first_statement, plain_line
from benchmarks.processes import Call, Outcome, run
from benchmarks.scenarios.common import bare_python, printing, silent
from benchmarks.workspace import Workspace

NO_IMPORT, LEGAL, PACKAGE = "Edit, no import", "Edit, legal import", "Edit, package import"
REFUSED, BASH = "Edit, refused", "Bash"
NO_CACHE = ", no cache"

_SHELL = {"command": "git status --short && npm test -- --run 2>&1 | tail -n 20", "description": "Run the tests"}
_SUBAGENT: dict[str, Any] = {
    "agent_id": "a1",
    "agent_type": "general-purpose",
    "agent_transcript_path": "subagent.jsonl",
}


class Agent:
    """Sends the events of one session. `identity` holds the fields that mark a subagent."""

    def __init__(self, workspace: Workspace, identity: dict[str, str] | None = None) -> None:
        self.workspace = workspace
        self.identity = identity or {}
        self.session = workspace.unique()
        run(self.event("SessionStart", source="startup"), timeout=600)

    def event(self, name: str, *, cached: bool = True, **fields: Any) -> Call:
        root = str(self.workspace.root)
        payload = {"hook_event_name": name, "session_id": self.session, "transcript_path": "session.jsonl", "cwd": root}
        call = self.workspace.code_kit("hook", stdin=json.dumps(payload | self.identity | fields), cached=cached)
        return call._replace(env={"CLAUDE_PROJECT_DIR": root, **(call.env or {})})

    def tool(self, event: str, name: str, given: dict[str, str], **fields: Any) -> Call:
        return self.event(event, tool_name=name, tool_input=given, tool_use_id=self.workspace.unique(), **fields)

    def edit(self, path: str, old: str | None, added: str, event: str = "PreToolUse", **fields: Any) -> Call:
        given = {"file_path": str(self.workspace.root / path), "old_string": old or "", "new_string": f"{added}{old}"}
        return self.tool(event, "Edit", given, **fields)

    def importing(self, path: str, text: str, specifier: str, *, cached: bool = True) -> Call:
        self.workspace.undo_edit()
        return self.edit(path, first_statement(text), self.workspace.new_import(specifier), cached=cached)

    def before_edits(self, *, cached: bool = True) -> list[Scenario]:
        probe = self.workspace.probe
        legal, forbidden = (relative_specifier(probe.path, target) for target in (probe.legal, probe.forbidden))

        def without_import() -> Call:
            self.workspace.undo_edit()
            added = f"  const {self.workspace.unique()} = 1;\n"
            return self.edit(probe.path, plain_line(probe.text), added, cached=cached)

        def adding(specifier: str) -> Callable[[], Call]:
            return lambda: self.importing(probe.path, probe.text, specifier, cached=cached)

        suffix = "" if cached else NO_CACHE
        return [
            Scenario(NO_IMPORT + suffix, without_import, silent),
            Scenario(LEGAL + suffix, adding(legal), silent),
            # Unlike a relative specifier, this one is first looked up in the tsconfigs and the workspace.
            Scenario(PACKAGE + suffix, adding("left-pad"), silent),
            Scenario(REFUSED + suffix, adding(forbidden), refusing(forbidden)),
        ]

    def before_shell(self) -> Scenario:
        return Scenario(BASH, lambda: self.tool("PreToolUse", "Bash", _SHELL), silent)

    def after_shell(self) -> Call:
        response = {"stdout": "", "stderr": "", "interrupted": False}
        return self.tool("PostToolUse", "Bash", _SHELL, tool_response=response)

    def afterwards(self) -> list[Scenario]:
        """The events that follow a legal edit, which is new each time."""
        workspace, probe = self.workspace, self.workspace.probe

        def after(label: str, call: Callable[[str], Call]) -> Scenario:
            return Scenario(label, lambda: call(workspace.edit(probe.legal)), silent, warms_up=not workspace.is_large)

        def edited(added: str) -> Call:
            response = {"filePath": str(workspace.root / probe.path), "originalFile": probe.text, "userModified": False}
            return self.edit(probe.path, probe.text, added, "PostToolUse", tool_response=response)

        return [
            after("PostToolUse Edit", edited),
            after("PostToolUse Bash", lambda _: self.after_shell()),
            after("Stop", lambda _: self.event("Stop", stop_hook_active=False)),
            after("SubagentStop", lambda _: self.event("SubagentStop", stop_hook_active=False, **_SUBAGENT)),
        ]


def events(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    workspace.adopt({})
    agent = Agent(workspace)

    def start() -> Call:
        workspace.edit(workspace.probe.legal)
        return agent.event("SessionStart", source="startup", session_id=workspace.unique())

    return [
        bare_python(workspace),
        *agent.before_edits(),
        agent.before_shell(),
        *agent.before_edits(cached=False),
        *agent.afterwards(),
        Scenario("SessionStart", start, printing(workspace.probe.layer.name)),
    ]


def refusing(specifier: str) -> Callable[[Outcome], None]:
    def judge(outcome: Outcome) -> None:
        printing(specifier)(outcome)
        if json.loads(outcome.stdout)["hookSpecificOutput"]["permissionDecision"] != "deny":
            raise ValueError("did not refuse")

    return judge
