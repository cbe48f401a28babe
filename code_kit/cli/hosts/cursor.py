import os

from code_kit.cli.hooks.events import AFTER, BEFORE, OTHER, START, STOP, Answer, Event, joined, native_path
from code_kit.cli.hosts.host import Host, Payload, filled

_EVENTS = {"sessionStart": START, "preToolUse": BEFORE, "postToolUse": AFTER, "stop": STOP, "subagentStop": STOP}


class Cursor(Host):
    """It does not enforce an `ask` before a tool."""

    name, title, hook_file = "cursor", "Cursor", ".cursor/hooks.json"
    markers = (".cursor", ".cursorrules")
    trust_step = "Cursor runs a project's hooks only in a trusted workspace."
    events = _EVENTS
    tools = "^(Write|StrReplace|ApplyPatch|Delete|Shell)$"
    runs_hooks_of, variable = "claude", "CURSOR_VERSION"
    is_flat = True
    folder_variable = "CURSOR_PROJECT_DIR"

    def personal_hook_file(self) -> str:
        return os.path.expanduser(f"~/{self.hook_file}")

    def sent(self, payload: Payload, named: str) -> bool:
        return "cursor_version" in payload

    def event(self, payload: Payload) -> Event:
        roots = list(map(native_path, payload.get("workspace_roots") or ()))
        own = filled(session_id=payload.get("conversation_id"), agent_type=payload.get("subagent_type"))
        own |= {"stop_hook_active": payload.get("loop_count"), "cwd": next(iter(roots), "")}
        event = super().event(own | filled(**payload))
        event.roots = roots
        if event.kind == STOP and payload.get("status") in ("aborted", "error"):
            event.kind = OTHER  # A follow-up would restart an agent that the person has just stopped.
        return event

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind == BEFORE:  # Cursor blocks on output that it cannot read, so it is told `allow`.
            told, shown = joined(answer.refusal, answer.context), joined(answer.refusal, answer.notice)
            return filled(permission="deny" if answer.refusal else "allow", user_message=shown, agent_message=told)
        if event.kind == STOP:
            return filled(followup_message=answer.refusal)
        return filled(additional_context=joined(answer.refusal, answer.context))

    def fallback(self, event: Event, notice: str) -> Payload:
        return self.reply(event, Answer(context=notice) if event.kind == START else Answer(notice=notice))


HOST = Cursor()
