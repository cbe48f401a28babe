from code_kit.cli.hooks.events import AFTER, BEFORE, START, STOP, Answer, Event, joined
from code_kit.cli.hosts.host import Host, Payload, filled

_EVENTS = {"sessionStart": START, "preToolUse": BEFORE, "postToolUse": AFTER, "stop": STOP, "subagentStop": STOP}


class Cursor(Host):
    name, title, hook_file = "cursor", "Cursor", ".cursor/hooks.json"
    markers = (".cursor", ".cursorrules")
    events = _EVENTS
    tools = "^(Write|StrReplace|Delete|Shell)$"
    can_ask = False  # It does not enforce `ask` before a tool.
    runs_hooks_of, variable = "claude", "CURSOR_VERSION"
    is_flat = True

    def sent(self, payload: Payload, named: str) -> bool:
        return "cursor_version" in payload

    def event(self, payload: Payload) -> Event:
        own = filled(session_id=payload.get("conversation_id"), agent_type=payload.get("subagent_type"))
        own["cwd"] = payload.get("cwd") or (payload.get("workspace_roots") or [""])[0]
        return super().event({"stop_hook_active": payload.get("loop_count")} | own | filled(**payload))

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind == BEFORE:  # Cursor blocks on output that it cannot read, so it is told `allow`.
            told, shown = answer.refusal or answer.context, joined(answer.refusal, answer.notice)
            return filled(permission="deny" if answer.refusal else "allow", user_message=shown, agent_message=told)
        if event.kind == STOP:
            return filled(followup_message=answer.refusal)
        return filled(additional_context=joined(answer.refusal, answer.context, answer.notice))

    def fallback(self, kind: str, notice: str) -> Payload:
        return self.reply(Event(kind, "", ".", ""), Answer(notice=notice))


HOST = Cursor()
