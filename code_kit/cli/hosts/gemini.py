from code_kit.cli.hooks.events import AFTER, BEFORE, START, STOP, Answer, Event, joined
from code_kit.cli.hosts.host import Host, Payload, filled
from code_kit.documents import field

_EVENTS = {"SessionStart": START, "BeforeTool": BEFORE, "AfterTool": AFTER, "AfterAgent": STOP}


class Gemini(Host):
    name, title, hook_file = "gemini", "Gemini CLI", ".gemini/settings.json"
    markers = (".gemini", "GEMINI.md")
    events = _EVENTS
    tools = "^(write_file|replace|run_shell_command)$"
    units_per_second = 1000
    advice = "Gemini CLI runs a project's hooks only in a trusted folder."

    def sent(self, payload: Payload, named: str) -> bool:
        if payload.get("hook_event_name") == "SessionStart":  # Here Copilot CLI sends the same keys.
            return "timestamp" in payload and (named == self.name or (not named and "transcript_path" in payload))
        return str(payload.get("hook_event_name")) in self.events

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind in (AFTER, START):  # After a tool, a denial would replace its result.
            return super().reply(event, Answer(context=joined(answer.refusal, answer.context), notice=answer.notice))
        decision = "deny" if answer.refusal else answer.question and "ask"
        shown = joined(answer.question, answer.context if event.kind == BEFORE else "", answer.notice)
        return filled(decision=decision, reason=answer.refusal or answer.question, systemMessage=shown)

    def are_hooks_off(self, document: Payload) -> bool:
        return field(document, "hooksConfig", dict).get("enabled") is False


HOST = Gemini()
