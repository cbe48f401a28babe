"""The quick tests are driven with payloads captured here. Set CAPTURE_PAYLOADS=1 to write them anew."""

import json
import os

import pytest
from hook_support import PAYLOADS

from code_kit.cli.hosts import host_named


def shape(value):
    return {key: shape(item) for key, item in value.items()} if isinstance(value, dict) else type(value).__name__


@pytest.mark.parametrize("host", ["claude", "codex-code-mode", "gemini", "copilot"], indirect=True)
def test_the_captured_payloads_are_what_the_host_sends(host):
    if host.name == "claude":
        host.mode, host.options = "default", ["--allowedTools", "Write,Edit,Bash"]
    path = "src/ui/new.ts"
    steps = [host.write(path, "old\n"), lambda _: host.edit(path, "old", "new"), host.shell("ls src")]
    host.run(*steps, *host.delegate(), subagent=[host.shell("ls src")])
    tools = iter(["write", "write", "edit", "edit"])
    captured = {}
    for payload, _ in host.sandbox.calls():
        event = host_named(host.name).event(payload)
        name = " ".join(filter(None, [event.agent_id and "subagent", event.kind, event.tool and next(tools, "shell")]))
        captured.setdefault(name, payload)
    file = PAYLOADS / f"{host.name}.json"
    if os.environ.get("CAPTURE_PAYLOADS"):
        text = json.dumps(captured, indent=1).replace(str(host.sandbox.folder), "")
        file.write_text(text.replace(str(host.sandbox.folder).replace("/", "-").replace("_", "-"), "") + "\n")
    assert shape(captured) == shape(json.loads(file.read_text()))
