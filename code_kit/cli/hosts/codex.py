from code_kit.cli.hooks.events import AFTER, Answer, Event
from code_kit.cli.hosts.host import Host, Payload, as_context, in_home


class Codex(Host):
    """It runs the tool in spite of an `ask`, and `codex exec` shows no notices."""

    name, title, hook_file = "codex", "Codex", ".codex/hooks.json"
    markers = (".codex",)
    tools = "^(apply_patch|Bash)$"
    takes_context_before_a_tool = True
    reads_start_folder = False
    windows_key = "commandWindows"
    trust_step = "Codex skips a new or changed hook until each person trusts it in /hooks."
    trusts_each_hook = True

    def personal_hook_file(self) -> str:
        return in_home("CODEX_HOME", "~/.codex", "hooks.json")

    def sent(self, payload: Payload, named: str) -> bool:
        return "turn_id" in payload

    def reply(self, event: Event, answer: Answer) -> Payload:
        return super().reply(event, as_context(answer) if event.kind == AFTER else answer)

    def sample(self, event: str, root: str, session: str, path: str, content: str) -> Payload:
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch"
        call = {"turn_id": "1", "tool_name": "apply_patch", "tool_input": {"command": patch}}
        return super().sample(event, root, session, path, content) | call


HOST = Codex()
