from code_kit.cli.hosts.host import Host, Payload


class Codex(Host):
    name, title, hook_file = "codex", "Codex", ".codex/hooks.json"
    markers = (".codex",)
    tools = "^(apply_patch|Bash)$"
    can_ask = False  # It takes `ask` for a failed hook, and runs the tool.
    takes_context_before_a_tool = True
    reads_start_folder = False
    windows_key = "commandWindows"
    advice = "Codex skips a new or changed hook until each person trusts it in /hooks."

    def sent(self, payload: Payload, named: str) -> bool:
        return "turn_id" in payload

    def sample(self, event: str, root: str, session: str, path: str, content: str) -> Payload:
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch"
        call = {"turn_id": "1", "tool_name": "apply_patch", "tool_input": {"command": patch}}
        return super().sample(event, root, session, path, content) | call


HOST = Codex()
