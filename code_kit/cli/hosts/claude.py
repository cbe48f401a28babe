from code_kit.cli.hooks.events import START
from code_kit.cli.hosts.host import EVENTS, Host, Payload

_SESSION_KEYS = {"hook_event_name", "session_id", "transcript_path", "cwd", "prompt_id", "permission_mode", "effort"}
_TOOL_KEYS = {"agent_id", "agent_type", "model", "context_window", "tool_name", "tool_input", "tool_use_id"}


class Claude(Host):
    name, title, hook_file = "claude", "Claude Code", ".claude/settings.json"
    # `.claude` itself tells nothing: the config is there.
    markers = (hook_file, ".claude/settings.local.json", ".claude/agents", ".claude/skills", "CLAUDE.md")
    events = EVENTS | {"SubagentStart": START}
    tools = "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell"
    takes_context_before_a_tool = True
    windows_shell = "sh"

    def sent(self, payload: Payload, named: str) -> bool:
        """No key is its alone, and it is assumed anyway. Knowing its usual payload saves loading the other hosts."""
        return payload.get("hook_event_name") == "PreToolUse" and payload.keys() <= _SESSION_KEYS | _TOOL_KEYS


HOST = Claude()
