"""Payloads as each coding agent sends them, and its answers in common terms."""

import json

HOSTS = ("claude", "codex", "gemini", "cursor", "copilot")
_EVENTS = {
    "before": ("PreToolUse", "PreToolUse", "BeforeTool", "preToolUse", None),
    "after": ("PostToolUse", "PostToolUse", "AfterTool", "postToolUse", None),
    "start": ("SessionStart", "SessionStart", "SessionStart", "sessionStart", None),
    "stop": ("Stop", "Stop", "AfterAgent", "stop", None),
}
_SHELLS = ("Bash", "Bash", "run_shell_command", "Shell", "bash")


class Agent:
    """Drives the real executable as one host would."""

    def __init__(self, repo, host="claude", session="one", **fields):
        self.repo = repo
        self.host = host
        self.session = session
        self.fields = fields

    def send(self, kind, tool=None, arguments=None, env=None, **fields):
        done = self.repo.run(
            "hook", "--host", self.host, stdin=json.dumps(self.payload(kind, tool, arguments) | fields), env=env
        )
        return Reply(done)

    def payload(self, kind, tool=None, arguments=None):
        payload = {"cwd": str(self.repo.root), **self.fields}
        if self.host == "copilot":
            own = {"start": {"source": "new"}, "stop": {"stopReason": "end_turn"}}.get(kind)
            own = own or {
                "toolName": tool,
                "toolArgs": arguments if isinstance(arguments, str) else json.dumps(arguments),
            }
            return (
                payload
                | {"sessionId": self.session, "timestamp": 1}
                | own
                | ({"toolResult": {}} if kind == "after" else {})
            )
        payload["hook_event_name"] = _EVENTS[kind][HOSTS.index(self.host)]
        payload["conversation_id" if self.host == "cursor" else "session_id"] = self.session
        payload |= {"codex": {"turn_id": "1"}, "gemini": {"timestamp": "1"}, "cursor": {"cursor_version": "2"}}.get(
            self.host, {}
        )
        return payload | ({"tool_name": tool, "tool_input": arguments} if tool else {})

    def write(self, path, content, kind="before", **options):
        absolute = str(self.repo.root / path)
        added = [f"+{line}" for line in content.splitlines()]
        patch = "\n".join(["*** Begin Patch", f"*** Add File: {path}", *added, "*** End Patch"])
        tool, arguments = {
            "codex": ("apply_patch", {"command": patch}),
            "gemini": ("write_file", {"file_path": path, "content": content}),
            "copilot": ("create", {"path": absolute, "file_text": content}),
        }.get(self.host, ("Write", {"file_path": absolute, "content": content}))
        return self.send(kind, tool, arguments, **options)

    def edit(self, path, old, new, **more):
        absolute = str(self.repo.root / path)
        lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
        patch = "\n".join(["*** Begin Patch", f"*** Update File: {path}", "@@", *lines, "*** End Patch"])
        tool, arguments = {
            "codex": ("apply_patch", {"command": patch}),
            "gemini": ("replace", {"file_path": path, "old_string": old, "new_string": new}),
            "copilot": ("edit", {"path": absolute, "old_str": old, "new_str": new}),
        }.get(self.host, ("Edit", {"file_path": absolute, "old_string": old, "new_string": new}))
        return self.send("before", tool, arguments | more)

    def shell(self, command, kind="before", **options):
        return self.send(kind, _SHELLS[HOSTS.index(self.host)], {"command": command}, **options)


class Reply:
    def __init__(self, done):
        self.stderr = done.stderr
        self.json = json.loads(done.stdout or "{}")
        fields = self.json | self.json.get("hookSpecificOutput", {})
        self.decision = fields.get("permissionDecision") or fields.get("decision") or fields.get("permission")
        reason = fields.get("permissionDecisionReason") or fields.get("reason") or fields.get("agent_message")
        self.refusal = reason if self.decision in ("deny", "block") else fields.get("followup_message")
        self.context = fields.get("additionalContext") or fields.get("additional_context")
        self.notice = fields.get("systemMessage") or fields.get("user_message") or done.stderr
        self.is_silent = self.json in ({}, {"permission": "allow"}) and not done.stderr

    def __repr__(self):
        return f"Reply({self.json}, {self.stderr!r})"
