"""Payloads as each coding agent sends them, and its answers in common terms.

They are captured from the real hosts by tests/hosts. Cursor cannot be run there, so its file follows its documentation.
"""

import json
from functools import cache
from pathlib import Path

HOSTS = ("claude", "codex", "gemini", "cursor", "copilot")
PAYLOADS = Path(__file__).parent / "hosts/payloads"
_SESSION_KEYS = ("session_id", "sessionId", "conversation_id")


@cache
def captured(host):
    return (PAYLOADS / f"{host}.json").read_text()


class Agent:
    """Drives the real executable as one host would."""

    def __init__(self, repo, host="claude", session="one", *, is_subagent=False, **fields):
        self.repo = repo
        self.host = host
        self.session = session
        self.fields = fields
        self._prefix = "subagent " if is_subagent else ""

    def send(self, kind, tool=None, arguments=None, env=None, **fields):
        payload = self.payload(kind, tool, arguments) | fields
        return Reply(self.repo.run("hook", "--host", self.host, stdin=json.dumps(payload), env=env))

    def payload(self, kind, tool=None, arguments=None):
        start = self._captured("start")
        session = next(start[key] for key in _SESSION_KEYS if key in start)
        payload = self._captured(self._prefix + (f"{kind} shell" if kind in ("before", "after") else kind))
        payload = {key: self.session if value == session else value for key, value in payload.items()}
        if "workspace_roots" in payload:
            payload["workspace_roots"] = [str(self.repo.root)]
        call = dict(zip(self._tool_keys(), (tool, arguments), strict=True)) if tool else {}
        return payload | {"cwd": str(self.repo.root)} | self.fields | call

    def write(self, path, content, kind="before", **options):
        added = "".join(f"+{line}\n" for line in content.splitlines())
        return self.send(kind, *self._call("write", path, {"old\n": content}, {"+old\n": added}), **options)

    def edit(self, path, old, new, **more):
        lines = [*(f"-{line}\n" for line in old.splitlines()), *(f"+{line}\n" for line in new.splitlines())]
        tool, arguments = self._call("edit", path, {"old": old, "new": new}, {"-old\n+new\n": "".join(lines)})
        return self.send("before", tool, arguments | more)

    def shell(self, command, kind="before", **options):
        return self.send(kind, *self._call("shell", "", {"ls src": command}, {}), **options)

    def _call(self, step, path, values, in_a_patch):
        """The captured call with other values in it."""
        tool, arguments = map(self._captured(f"before {step}").get, self._tool_keys())
        values = values | {"src/ui/new.ts": str(path), "/project/src/ui/new.ts": str(self.repo.root / path)}
        if tool == "apply_patch":
            ((old, new),) = in_a_patch.items()
            return tool, {"command": arguments["command"].replace("src/ui/new.ts", str(path)).replace(old, new)}
        return tool, {key: values.get(value, value) for key, value in arguments.items()}

    def _captured(self, name):
        return json.loads(captured(self.host))[name]

    def _tool_keys(self):
        return ("toolName", "toolArgs") if self.host == "copilot" else ("tool_name", "tool_input")


class Reply:
    def __init__(self, done):
        self.stderr = done.stderr
        self.json = json.loads(done.stdout or "{}")
        fields = self.json | self.json.get("hookSpecificOutput", {})
        self.decision = fields.get("permissionDecision") or fields.get("decision") or fields.get("permission")
        reason = fields.get("permissionDecisionReason") or fields.get("reason") or fields.get("agent_message")
        self.refusal = reason if self.decision in ("deny", "block") else fields.get("followup_message")
        self.context = fields.get("additionalContext") or fields.get("additional_context")
        self.notice = fields.get("systemMessage") or fields.get("user_message") or fields.get("message") or done.stderr
        self.is_silent = self.json in ({}, {"permission": "allow"}) and not done.stderr

    def __repr__(self):
        return f"Reply({self.json}, {self.stderr!r})"
