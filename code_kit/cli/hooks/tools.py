"""Reads a tool call. The hosts name the same few tools and arguments differently, and borrow each other's names."""

import json
from typing import Any
lazy import shlex

from code_kit.cli.hooks import edits
from code_kit.cli.hooks.edits import Edit
from code_kit.cli.hooks.events import Event
lazy from code_kit.cli.hooks.edits.patches import BEGIN, edits_in

_SHELLS = ("bash", "shell", "run_shell_command", "exec_command", "local_shell", "powershell")
_EDITORS = ("edit", "multiedit", "replace", "str_replace", "strreplace", "str_replace_editor")
_WRITERS = ("write", "write_file", "create", *_EDITORS)


def read_tool_call(event: Event) -> None:
    """Fills in the event's edits or script. Raises ValueError if a tool that writes lacks its arguments."""
    if not isinstance(event.tool, str):
        raise ValueError("the payload names no tool")
    name, arguments = event.tool.lower(), event.arguments
    if isinstance(arguments, str):
        arguments = json.loads(arguments) if arguments.lstrip().startswith("{") else {"command": arguments}
    if not isinstance(arguments, dict):
        arguments = {}
    if name in _SHELLS:
        command = arguments.get("command") or arguments.get("cmd")
        if isinstance(command, list):
            command = shlex.join(command)
        event.script = _required(command, name, "command")
        if folder := _text(arguments, "workdir", "dir_path", "working_directory"):
            event.cwd = event.real_path(folder)
    elif name in ("delete", "notebookedit"):
        path = _required(_text(arguments, "file_path", "path", "notebook_path"), name, "path")
        event.tool_edits = [edits.write(path, None) if name == "delete" else edits.opaque(path)]
    elif name in ("apply_patch", "applypatch") or (name in _WRITERS and _text(arguments, "file_path", "path") is None):
        patch = next((text for text in arguments.values() if isinstance(text, str) and BEGIN in text), None)
        event.tool_edits = edits_in(_required(patch, name, "path or patch"))
    elif name in _WRITERS and arguments.get("command") != "view":
        event.tool_edits = [_file_edit(name, _text(arguments, "file_path", "path") or "", arguments)]


def _file_edit(name: str, path: str, arguments: dict[str, Any]) -> Edit:
    if (content := _text(arguments, "content", "contents", "file_text")) is not None:
        return edits.write(path, content)
    if isinstance(line := arguments.get("insert_line"), int):
        return edits.insert(path, line, _required(_text(arguments, "new_str", "insert_text"), name, "text"))
    replacements = [
        (
            _required(_text(item, "old_string", "old_str"), name, "content or text to replace"),
            _text(item, "new_string", "new_str") or "",
            bool(item.get("replace_all") or item.get("allow_multiple") or (item.get("expected_replacements") or 1) > 1),
        )
        for item in arguments.get("edits") or [arguments]
    ]
    return edits.replace(path, replacements)


def _text(arguments: dict[str, Any], *keys: str) -> str | None:
    return next((arguments[key] for key in keys if isinstance(arguments.get(key), str)), None)


def _required(value: object, tool: str, what: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"the {tool} call has no {what}")
    return value
