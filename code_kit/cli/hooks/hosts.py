"""One adapter for each coding agent: its payload to an Event, and an Answer to what it expects on stdout."""

from typing import Any

from code_kit.cli.hooks.events import AFTER, BEFORE, OTHER, START, STOP, Answer, Event
from code_kit.cli.hooks.tools import read_tool_call

Payload = dict[str, Any]
_KINDS = {
    **dict.fromkeys(("pretooluse", "beforetool"), BEFORE),
    **dict.fromkeys(("posttooluse", "aftertool"), AFTER),
    **dict.fromkeys(("sessionstart", "subagentstart"), START),
    **dict.fromkeys(("stop", "subagentstop", "afteragent", "agentstop"), STOP),
}


class Host:
    """Claude Code. The other hosts are told by how they differ from it."""

    can_ask = True
    takes_context_before_a_tool = True
    own_hooks = ""
    """For a host that also runs the hooks in Claude Code's settings, the file that `install` writes for it."""

    def event(self, payload: Payload) -> Event:
        name = self._event_name(payload)
        if not name:
            raise ValueError("the payload names no event")
        session = payload.get("session_id") or payload.get("sessionId") or payload.get("conversation_id")
        roots = payload.get("workspace_roots") or [""]
        event = Event(_KINDS.get(name.lower(), OTHER), name, payload.get("cwd") or roots[0], str(session or ""))
        event.was_blocked = bool(payload.get("stop_hook_active") or payload.get("loop_count"))
        # `agent_type` alone may be the main thread, started with --agent.
        if payload.get("agent_id") or name.lower().startswith("subagent"):
            event.agent_type = str(
                payload.get("agent_type") or payload.get("subagent_type") or payload.get("agentName") or ""
            )
            event.agent_id = str(payload.get("agent_id") or event.agent_type or "subagent")
        return event

    def read_tool(self, event: Event, payload: Payload) -> None:
        name = payload.get("tool_name") or payload.get("toolName")
        if not isinstance(name, str):
            raise ValueError("the payload names no tool")
        read_tool_call(event, name, payload.get("tool_input", payload.get("toolArgs")))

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
        return reply | _filled(
            hookSpecificOutput=specific and {"hookEventName": event.name, **specific}, systemMessage=answer.notice
        )

    def _event_name(self, payload: Payload) -> str:
        return str(payload.get("hook_event_name") or "")


class Codex(Host):
    can_ask = False  # It takes `ask` for a failed hook, and runs the tool.


class Gemini(Host):
    takes_context_before_a_tool = False

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind in (AFTER, START):  # After a tool, a denial would replace its result.
            context = _joined(answer.refusal, answer.context)
            return _filled(
                hookSpecificOutput=context and {"hookEventName": event.name, "additionalContext": context},
                systemMessage=answer.notice,
            )
        decision = "deny" if answer.refusal else answer.question and "ask"
        shown = _joined(answer.question, answer.context if event.kind == BEFORE else "", answer.notice)
        return _filled(decision=decision, reason=answer.refusal or answer.question, systemMessage=shown)


class Cursor(Host):
    can_ask = False  # It does not enforce `ask` before a tool.
    own_hooks = ".cursor/hooks.json"
    takes_context_before_a_tool = False

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind == BEFORE:
            # Cursor blocks on output that it cannot read, so it is the one host that is told `allow`.
            to_agent = answer.refusal or answer.context
            permission = "deny" if answer.refusal else "allow"
            return _filled(
                permission=permission, user_message=_joined(answer.refusal, answer.notice), agent_message=to_agent
            )
        if event.kind == STOP:
            return _filled(followup_message=answer.refusal)
        return _filled(additional_context=_joined(answer.refusal, answer.context, answer.notice))


class Copilot(Host):
    own_hooks = ".github/hooks/code-kit.json"
    takes_context_before_a_tool = False

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind == BEFORE:
            decision = "deny" if answer.refusal else answer.question and "ask"
            return _filled(permissionDecision=decision, permissionDecisionReason=answer.refusal or answer.question)
        if event.kind == STOP:
            return _filled(decision=answer.refusal and "block", reason=answer.refusal)
        return _filled(additionalContext=_joined(answer.refusal, answer.context, answer.notice))

    def _event_name(self, payload: Payload) -> str:
        """Its own payloads name no event, so that is told by their keys."""
        clues = {
            "toolResult": "postToolUse",
            "toolName": "preToolUse",
            "agentName": "subagentStop",
            "source": "sessionStart",
        }
        clues |= {"stopReason": "agentStop", "stop_hook_active": "agentStop"}
        return super()._event_name(payload) or next((name for key, name in clues.items() if key in payload), "")


HOSTS = {"claude": Host(), "codex": Codex(), "gemini": Gemini(), "cursor": Cursor(), "copilot": Copilot()}


def detect_host(payload: Payload, named: str | None) -> Host:
    """The payload wins over `--host`, since Cursor and Copilot CLI also run the hooks in Claude Code's settings."""
    event = payload.get("hook_event_name")
    if "cursor_version" in payload:
        named = "cursor"
    elif event in ("BeforeTool", "AfterTool", "AfterAgent"):
        named = "gemini"
    elif "turn_id" in payload:
        named = "codex"
    elif named != "gemini" and ("toolName" in payload or "sessionId" in payload or "timestamp" in payload):
        # Only at the start of a session do Gemini CLI and Copilot CLI send the same keys.
        named = "gemini" if event == "SessionStart" and "transcript_path" in payload and not named else "copilot"
    return HOSTS.get((named or "").lower().partition("-")[0], HOSTS["claude"])


def _filled(**fields: object) -> Payload:
    return {key: value for key, value in fields.items() if value}


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
