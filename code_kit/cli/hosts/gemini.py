import os

from code_kit.cli.hooks.events import AFTER, BEFORE, START, STOP, Answer, Event, joined, native_path
from code_kit.cli.hosts.host import Host, Payload, as_context, filled, in_home
from code_kit.documents import field
from code_kit.files import read_existing
from code_kit.index.project import locate
lazy from code_kit.index.snapshots.worktree import working_tree

_EVENTS = {"SessionStart": START, "BeforeTool": BEFORE, "AfterTool": AFTER, "AfterAgent": STOP}


class Gemini(Host):
    """Without a terminal it waits for good on an `ask`, and its payload does not tell whether it has one."""

    name, title, hook_file = "gemini", "Gemini CLI", ".gemini/settings.json"
    markers = (".gemini", "GEMINI.md")
    trust_step = "Gemini CLI runs a project's hooks only in a trusted folder, and not from a subfolder."
    events = _EVENTS
    tools = "^(write_file|replace|run_shell_command)$"
    label_key = "name"
    units_per_second = 1000
    has_one_line = True

    def personal_hook_file(self) -> str:
        return in_home("GEMINI_CLI_HOME", "~", self.hook_file)

    def personal_skills_folder(self) -> str:
        return in_home("GEMINI_CLI_HOME", "~", self.skills_folder)

    def sent(self, payload: Payload, named: str) -> bool:
        if payload.get("hook_event_name") == "SessionStart":  # Here Copilot CLI sends the same keys.
            return "timestamp" in payload and (named == self.name or (not named and "transcript_path" in payload))
        return str(payload.get("hook_event_name")) in self.events

    def shows_notices(self) -> bool:
        return True

    def event(self, payload: Payload) -> Event:
        event = super().event(payload)
        if isinstance(event.arguments, dict) and (path := field(event.arguments, "file_path", str)):
            event.arguments = event.arguments | {"file_path": _file_meant(event, native_path(path))}
        return event

    def reply(self, event: Event, answer: Answer) -> Payload:
        if event.kind in (AFTER, START):
            return super().reply(event, as_context(answer))
        shown = joined(answer.context if event.kind == BEFORE else "", answer.notice)
        return filled(decision=answer.refusal and "deny", reason=answer.refusal, systemMessage=shown)

    def fallback(self, event: Event, notice: str) -> Payload:
        return {"systemMessage": notice}

    def are_hooks_off(self, document: Payload) -> bool:
        switches = field(document, "hooksConfig", dict)
        return switches.get("enabled") is False or "code-kit" in field(switches, "disabled", list)


def _file_meant(event: Event, path: str) -> str:
    """It corrects a path after the hook has run: it drops a leading `@`, and `replace` looks for the nearest match."""
    if path.startswith("@") and not os.path.exists(event.real_path(path.partition("/")[0])):
        path = path[1:].lstrip("/")
    if event.tool != "replace" or os.path.isabs(path) or os.path.exists(event.real_path(path)):
        return path
    project = locate(event.cwd)
    here, name = os.path.join(event.real_path("."), ""), os.path.basename(path)
    files = (f"{project.top}/{one}" for one in working_tree(project).paths if os.path.basename(one) == name)
    texts = [field(event.arguments, key, str).encode(errors="replace") for key in ("old_string", "new_string")]

    def rank(file: str) -> tuple[int, bool]:
        return file.count("/"), texts[event.kind == AFTER] not in (read_existing(file) or b"")

    return min((file for file in files if file.startswith(here) and file.endswith(path)), key=rank, default=path)


HOST = Gemini()
