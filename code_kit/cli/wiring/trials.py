"""Sends a sample payload through an installed command line, as its host would."""

import json
import os
import shutil
import subprocess
from typing import Any

from code_kit.cli.hooks.events import AFTER, BEFORE, START, STOP
from code_kit.cli.hooks.hosts import Payload
from code_kit.cli.wiring.bait import Bait
from code_kit.cli.wiring.command_lines import NOT_CHECKED
from code_kit.cli.wiring.hosts import Hook, HostFormat
from code_kit.documents import field
from code_kit.files import write_atomically
from code_kit.index.project import CONFIG_PATH

SAMPLE_BAIT = Bait("low/new.ts", "../high/sample")
_SAMPLE_LAYERS = [{"name": name, "paths": [f"{name}/**"], "mayImport": []} for name in ("low", "high")]
_SAMPLE_FILES = {
    CONFIG_PATH: json.dumps({"version": 1, "layers": _SAMPLE_LAYERS}),
    "high/sample.ts": "export {};\n",
    "low/old.ts": SAMPLE_BAIT.content,
}
_SECONDS = 60
_MARKS = {"codex": {"turn_id": "1"}, "gemini": {"timestamp": "1"}, "cursor": {"cursor_version": "1"}}
"""The keys by which the hook knows a host."""


class Trials:
    """The project's own commands run after a tool and at a stop, so those events go to a sample project."""

    def __init__(self, scratch: str, root: str, bait: Bait | None) -> None:
        self._scratch = scratch
        self._sample = os.path.join(scratch, "sample")
        self._before = (root, bait) if bait else (self._sample, SAMPLE_BAIT)
        self._count = 0
        for path, text in _SAMPLE_FILES.items():
            write_atomically(os.path.join(self._sample, path), text.encode())

    def failure(self, host: HostFormat, hook: Hook) -> str | None:
        """What went wrong, unless the command gave the answer that is due."""
        self._count += 1
        root, bait = self._before if hook.kind == BEFORE else (self._sample, SAMPLE_BAIT._replace(path="low/old.ts"))
        payload = _payload(host.name, hook, root, bait, f"doctor-{self._count}")
        cache = {"CODE_KIT_CACHE_DIR": os.path.join(self._scratch, "cache")} if root == self._sample else {}
        try:
            done = subprocess.run(
                _shell(host, hook),
                input=json.dumps(payload),
                cwd=root,
                env=os.environ | cache,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return f"gave no answer in {_SECONDS} s"
        except OSError as error:
            return f"could not be started: {error}"
        if _is_due(hook.kind, done.stdout):
            return None
        last_words = done.stderr if NOT_CHECKED in done.stdout or done.stdout.strip() in ("", "{}") else done.stdout
        return f"did not catch the sample: {(last_words.strip().splitlines() or ['it said nothing'])[-1][:300]}"


def _shell(host: HostFormat, hook: Hook) -> list[str]:
    if os.name != "nt" or host.name == "claude":
        return [shutil.which("sh") or "/bin/sh", "-c", hook.handler[host.command_key]]
    line = hook.handler[host.windows_key or host.command_key]
    return [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command", line]


def _payload(host: str, hook: Hook, root: str, bait: Bait, session: str) -> Payload:
    path = os.path.join(root, bait.path)
    patch = f"*** Begin Patch\n*** Add File: {bait.path}\n+{bait.content}*** End Patch"
    tool, arguments = {
        "codex": ("apply_patch", {"command": patch}),
        "copilot": ("create", {"path": path, "file_text": bait.content}),
    }.get(host, ("write_file" if host == "gemini" else "Write", {"file_path": path, "content": bait.content}))
    if host == "copilot":
        call = {"toolName": tool, "toolArgs": arguments}
        events: dict[str, Payload] = {
            START: {"source": "new"},
            BEFORE: call,
            AFTER: call | {"toolResult": {}},
            STOP: {"stopReason": "end_turn"},
        }
        return {"sessionId": session, "cwd": root} | events[hook.kind]
    call = {"tool_name": tool, "tool_input": arguments} if hook.matcher else {}
    return {"hook_event_name": hook.event, "session_id": session, "cwd": root, **_MARKS.get(host, {}), **call}


def _is_due(kind: str, output: str) -> bool:
    """A refusal before a write. For the other events, word of the sample's layers."""
    try:
        reply: Any = json.loads(output)
    except ValueError:
        return False
    if kind != BEFORE:
        return "may import no other layer" in output
    fields = (reply, field(reply, "hookSpecificOutput", dict))
    return any(
        field(one, key, str) == "deny" for one in fields for key in ("permissionDecision", "decision", "permission")
    )
