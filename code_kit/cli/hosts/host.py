"""What code-kit must know of a host. The defaults are Claude Code's protocol, which the others took as their model."""

import os
from collections.abc import Mapping
from typing import Any

from code_kit.cli.hooks.events import AFTER, BEFORE, OTHER, START, STOP, Answer, Event, joined

Payload = dict[str, Any]
EVENTS = {"SessionStart": START, "PreToolUse": BEFORE, "PostToolUse": AFTER, "Stop": STOP, "SubagentStop": STOP}
EVENTS |= {"SubagentStart": START}


class Host:
    name: str
    """Also the name of its program."""
    title: str
    markers: tuple[str, ...]
    """The files and folders that show that a project uses the host."""
    trust_step: str
    """What each person must do before the host runs a project's hooks."""
    trusts_each_hook = False
    """Whether that step is also needed for a person's own hooks."""
    takes_context_before_a_tool = False
    runs_hooks_of = ""
    """Another host, whose hook file this one reads too."""
    variable = ""
    """Set in its hooks' environment, so that the other host's command line can tell which of the two runs it."""

    hook_file: str
    events: Mapping[str, str] = EVENTS
    """The kind of each event that is installed."""
    tools: str
    is_flat = False
    """Whether an event lists handlers, in a file with a version, and not groups of them."""
    reads_start_folder = True
    """Whether it reads the hook file where it is started, and not the one at the top of the repository."""
    folder_variable = "CLAUDE_PROJECT_DIR"
    """Then it holds that folder, wherever the agent has gone since."""
    has_one_line = False
    """Whether sh and PowerShell must both be able to run the same command line."""
    command_key, windows_key, timeout_key = "command", "", "timeout"
    label_key = ""
    """For a name that it shows in place of the command line, whose fallback text would read as a verdict."""
    units_per_second = 1
    windows_shell = "powershell"
    skills_folder = ".agents/skills"
    """The one that most hosts share."""

    def personal_hook_file(self) -> str:
        """It is read wherever the host is started."""
        raise NotImplementedError

    def personal_skills_folder(self) -> str:
        return os.path.expanduser(f"~/{self.skills_folder}")

    def sent(self, payload: Payload, named: str) -> bool:
        """Whether the payload shows that it is from this host. `named` is the value of `--host`, or empty."""
        raise NotImplementedError

    def can_ask(self, payload: Payload) -> bool:
        """Whether a question is sure to keep the tool from running until a person agrees."""
        return False

    def shows_notices(self) -> bool:
        """If the person may not see a notice, the agent is asked to pass it on."""
        return False

    def event(self, payload: Payload) -> Event:
        name = str(payload.get("hook_event_name") or "")
        if not name:
            raise ValueError("the payload names no event")
        kinds = {known.lower(): kind for known, kind in {**EVENTS, **self.events}.items()}
        event = Event(kinds.get(name.lower(), OTHER), name, payload.get("cwd", ""), payload.get("session_id") or "")
        event.tool, event.arguments = payload.get("tool_name"), payload.get("tool_input")
        event.can_ask = self.can_ask(payload)
        event.was_blocked = bool(payload.get("stop_hook_active"))
        event.main_agent_type = str(payload.get("agent_type") or "")
        # `agent_type` alone may be the main thread, started with --agent.
        if payload.get("agent_id") or name.lower().startswith("subagent"):
            event.agent_type = event.main_agent_type
            event.agent_id = str(payload.get("agent_id") or event.agent_type or "subagent")
        return event

    def reply(self, event: Event, answer: Answer) -> Payload:
        """Never `allow`: that would skip the person's own permission prompt."""
        reply: Payload = {}
        specific = {}
        if event.kind == BEFORE and (reason := answer.refusal or answer.question):
            specific = {"permissionDecision": "deny" if answer.refusal else "ask", "permissionDecisionReason": reason}
        elif answer.refusal:
            reply = {"decision": "block", "reason": answer.refusal}
        if answer.context and event.kind != STOP:  # At a stop, context would keep the agent going.
            specific["additionalContext"] = answer.context
        return reply | filled(
            hookSpecificOutput=specific and {"hookEventName": event.name, **specific}, systemMessage=answer.notice
        )

    def fallback(self, event: Event, notice: str) -> Payload:
        """What the command line prints if code-kit does not run."""
        return self.reply(event, Answer(context=notice, notice=notice))

    def are_hooks_off(self, document: Payload) -> bool:
        return document.get("disableAllHooks") is True

    def sample(self, event: str, root: str, session: str, path: str, content: str) -> Payload:
        """The payload with which `doctor` tries an event. A tool's event is for a write of that file."""
        call = {"tool_name": "Write", "tool_input": {"file_path": f"{root}/{path}", "content": content}}
        return {"hook_event_name": event, "session_id": session, "cwd": root} | call


def as_context(answer: Answer) -> Answer:
    """For where a refusal after a tool would replace the tool's output, or be dropped."""
    return answer._replace(refusal="", context=joined(answer.refusal, answer.context))


def in_home(variable: str, default: str, name: str) -> str:
    """A file in the folder that an environment variable names, or else in the default folder."""
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), name)


def filled(**fields: object) -> Payload:
    return {key: value for key, value in fields.items() if value}
