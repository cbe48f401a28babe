from code_kit.cli.hooks.events import AFTER, BEFORE, START, STOP, Answer, Event, joined
from code_kit.cli.hosts.host import Host, Payload, filled

_USUAL_KEYS = {"sessionId": "session_id", "agentName": "agent_type", "toolName": "tool_name", "toolArgs": "tool_input"}
_EVENT_BY_KEY = {"toolResult": "postToolUse", "toolName": "preToolUse", "agentName": "subagentStop"}
_EVENT_BY_KEY |= {"source": "sessionStart", "stopReason": "agentStop", "stop_hook_active": "agentStop"}
_EVENTS = {"sessionStart": START, "preToolUse": BEFORE, "postToolUse": AFTER, "agentStop": STOP, "subagentStop": STOP}


class Copilot(Host):
    name, title, hook_file = "copilot", "Copilot CLI", ".github/hooks/code-kit.json"
    markers = (".github/hooks", ".github/copilot", ".github/copilot-instructions.md")
    events = _EVENTS
    tools = "create|edit|str_replace_editor|apply_patch|bash|powershell"
    runs_hooks_of = "claude"
    is_flat, reads_start_folder = True, False
    command_key, windows_key, timeout_key = "bash", "powershell", "timeoutSec"

    def sent(self, payload: Payload, named: str) -> bool:
        return "toolName" in payload or "sessionId" in payload or "timestamp" in payload

    def event(self, payload: Payload) -> Event:
        """Its own payloads spell the keys differently and name no event, so that is told by their keys."""
        name = next((name for key, name in _EVENT_BY_KEY.items() if key in payload), "")
        return super().event({"hook_event_name": name} | {_USUAL_KEYS.get(key, key): payload[key] for key in payload})

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind == BEFORE:
            decision = "deny" if answer.refusal else answer.question and "ask"
            return filled(permissionDecision=decision, permissionDecisionReason=answer.refusal or answer.question)
        if event.kind == STOP:
            return filled(decision=answer.refusal and "block", reason=answer.refusal)
        return filled(additionalContext=joined(answer.refusal, answer.context, answer.notice))

    def fallback(self, kind: str, notice: str) -> Payload:
        return {"type": "progress", "message": notice}


HOST = Copilot()
