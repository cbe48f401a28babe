from code_kit.cli.hooks.events import AFTER, BEFORE, OTHER, START, STOP, Answer, Event, joined
from code_kit.cli.hosts.host import Host, Payload, filled, in_home

_USUAL_KEYS = {"sessionId": "session_id", "toolName": "tool_name", "toolArgs": "tool_input", "agentId": "agent_id"}
_USUAL_KEYS |= {"agentName": "agent_type", "agentType": "agent_type", "parentAgentId": "parent_agent_id"}
_EVENTS = {"sessionStart": START, "preToolUse": BEFORE, "postToolUse": AFTER, "agentStop": STOP, "subagentStop": STOP}
_EVENTS |= {"subagentStart": START}


class Copilot(Host):
    name, title, hook_file = "copilot", "Copilot CLI", ".github/hooks/code-kit.json"
    markers = (".github/hooks", ".github/copilot", ".github/copilot-instructions.md")
    trust_step = "Copilot CLI runs a project's hooks only in a trusted folder. With -p, pass --trust-folder."
    events = _EVENTS
    tools = "create|edit|str_replace_editor|apply_patch|bash|powershell"
    runs_hooks_of = "claude"
    is_flat, reads_start_folder = True, False
    command_key, windows_key, timeout_key = "bash", "powershell", "timeoutSec"

    def personal_hook_file(self) -> str:
        return in_home("COPILOT_HOME", "~/.copilot", "hooks/code-kit.json")

    def sent(self, payload: Payload, named: str) -> bool:
        return "toolName" in payload or "sessionId" in payload or "timestamp" in payload

    def can_ask(self, payload: Payload) -> bool:
        return True

    def shows_notices(self) -> bool:
        return True

    def event(self, payload: Payload) -> Event:
        usual = {"hook_event_name": _event_name(payload)} | {_USUAL_KEYS.get(key, key): payload[key] for key in payload}
        # A subagent's events mostly bear a session id of its own.
        event = super().event(usual | filled(session_id=usual.get("parent_agent_id")))
        if event.kind == STOP and event.agent_id and event.name.lower() != "subagentstop":
            event.kind = OTHER  # Both stop events are sent for a subagent, and only its own can block it.
        return event

    def reply(self, event: Event, answer: Answer) -> Payload:
        """It shows a line of progress, and the text of a refusal, but nothing else."""
        reason = answer.refusal or answer.question
        if not reason and (event.kind in (BEFORE, STOP) or not answer.context):
            return self.fallback(event, answer.notice) if answer.notice else {}
        if event.kind == BEFORE:
            decision = "deny" if answer.refusal else "ask"
            return {"permissionDecision": decision, "permissionDecisionReason": joined(reason, answer.notice)}
        if event.kind == STOP:
            return {"decision": "block", "reason": joined(reason, answer.notice)}
        return {"additionalContext": joined(reason, answer.context, answer.notice)}

    def fallback(self, event: Event, notice: str) -> Payload:
        return {"type": "progress", "message": notice}


def _event_name(payload: Payload) -> str:
    """Its own payloads name no event, so that is told by their keys."""
    if "toolName" in payload:
        return "postToolUse" if "toolResult" in payload else "preToolUse"
    if "stopReason" in payload or "stop_hook_active" in payload:
        return "subagentStop" if "agentName" in payload else "agentStop"
    if "agentName" in payload:
        return "subagentStart"
    return "sessionStart" if "source" in payload else ""


HOST = Copilot()
