import os

from code_kit.cli.hooks.events import AFTER, Answer, Event
from code_kit.cli.hosts.host import EVENTS, Host, Payload, as_context, in_home

_SESSION_KEYS = {"hook_event_name", "session_id", "transcript_path", "cwd", "prompt_id", "permission_mode", "effort"}
_TOOL_KEYS = {"agent_id", "agent_type", "model", "context_window", "tool_name", "tool_input", "tool_use_id"}
_AFTER_A_FAILURE = "PostToolUseFailure"


class Claude(Host):
    name, title, hook_file = "claude", "Claude Code", ".claude/settings.json"
    # `.claude` itself tells nothing: the config is there.
    markers = (hook_file, ".claude/settings.local.json", ".claude/agents", ".claude/skills", "CLAUDE.md")
    trust_step = "Claude Code runs a project's hooks only in a trusted folder, and not from a subfolder."
    events = EVENTS | {_AFTER_A_FAILURE: AFTER}
    tools = "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell"
    takes_context_before_a_tool = True
    label_key = "statusMessage"
    windows_shell = "sh"
    skills_folder = ".claude/skills"

    def personal_hook_file(self) -> str:
        return in_home("CLAUDE_CONFIG_DIR", "~/.claude", "settings.json")

    def personal_skills_folder(self) -> str:
        return in_home("CLAUDE_CONFIG_DIR", "~/.claude", "skills")

    def sent(self, payload: Payload, named: str) -> bool:
        """No key is its alone, and it is assumed anyway. Knowing its usual payload saves loading the other hosts."""
        return payload.get("hook_event_name") == "PreToolUse" and payload.keys() <= _SESSION_KEYS | _TOOL_KEYS

    def can_ask(self, payload: Payload) -> bool:
        """In `bypassPermissions` it skips the question and runs the tool. The other modes left out ask nobody."""
        return payload.get("permission_mode", "default") in ("default", "acceptEdits", "plan")

    def shows_notices(self) -> bool:
        """Not with `-p`, or in a program built on its SDK."""
        return not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")

    def reply(self, event: Event, answer: Answer) -> Payload:
        return super().reply(event, as_context(answer) if event.name == _AFTER_A_FAILURE else answer)


HOST = Claude()
