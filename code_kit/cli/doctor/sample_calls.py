"""Sends a sample payload through an installed command line, as its host would."""

import json
import os
import shutil
import subprocess

from code_kit.cli.doctor.sample_write import SampleWrite
from code_kit.cli.hooks.events import BEFORE
from code_kit.cli.hooks.session_folder import SAMPLE_SESSION
from code_kit.cli.hosts.host import Host
from code_kit.cli.install.command_lines import NOT_CHECKED
from code_kit.cli.install.hook_file import Hook
from code_kit.documents import field
from code_kit.files import write_atomically
from code_kit.index.project import CONFIG_PATH

_SAMPLE_WRITE = SampleWrite("low/new.ts", "../high/sample")
_SAMPLE_LAYERS = [{"name": name, "paths": [f"{name}/**"], "mayImport": []} for name in ("low", "high")]
_SAMPLE_FILES = {
    CONFIG_PATH: json.dumps({"version": 1, "layers": _SAMPLE_LAYERS}),
    "high/sample.ts": "export {};\n",
    "low/old.ts": _SAMPLE_WRITE.content,
}
_SECONDS = 60


class SampleCalls:
    """The project's own commands run after a tool and at a stop, so those events go to a sample project."""

    def __init__(self, scratch: str, root: str, write: SampleWrite | None) -> None:
        self._scratch = scratch
        self._sample = os.path.join(scratch, "sample")
        self._before = (root, write) if write else (self._sample, _SAMPLE_WRITE)
        for path, text in _SAMPLE_FILES.items():
            write_atomically(os.path.join(self._sample, path), text.encode())

    def failure(self, host: Host, hook: Hook, folder: str) -> str | None:
        """What went wrong, unless the command gave the answer that is due. The host has started in `folder`."""
        root, write = self._before if hook.kind == BEFORE else (self._sample, _SAMPLE_WRITE._replace(path="low/old.ts"))
        session = f"{SAMPLE_SESSION}-{os.urandom(4).hex()}"
        payload = host.sample(hook.event, root, session, write.path, write.content)
        cache = {"CODE_KIT_CACHE_DIR": os.path.join(self._scratch, "cache")} if root == self._sample else {}
        # Told of that folder, the hook would run the project's commands for the sample too.
        left_out = (Host.folder_variable, host.folder_variable)
        env = {name: value for name, value in os.environ.items() if name not in left_out}
        try:
            done = subprocess.run(
                _shell(host, hook),
                input=json.dumps(payload),
                cwd=folder,
                env=env | cache,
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


def _shell(host: Host, hook: Hook) -> list[str]:
    if os.name != "nt" or host.windows_shell == "sh":
        return [shutil.which("sh") or "/bin/sh", "-c", hook.handler[host.command_key]]
    line = hook.handler[host.windows_key or host.command_key]
    return [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command", line]


def _is_due(kind: str, output: str) -> bool:
    """A refusal before a write. For the other events, word of the sample's layers."""
    try:
        reply = dict(json.loads(output))
    except ValueError, TypeError:
        return False
    if kind != BEFORE:
        return "may import no other layer" in output
    return "deny" in (*reply.values(), *field(reply, "hookSpecificOutput", dict).values())
