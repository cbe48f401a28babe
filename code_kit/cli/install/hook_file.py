"""Finds, adds and removes code-kit's entries in a host's settings file."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from code_kit.cli.hooks.events import AFTER, BEFORE
from code_kit.cli.hosts.host import Host, filled
from code_kit.cli.install.command_lines import PLAIN_FOLDER, calls_the_hook, is_ours, own_copy_in, posix, powershell
from code_kit.cli.install.files import FileChange, as_it_is, unchanged
from code_kit.cli.install.json_text import JsonPath, JsonText
from code_kit.cli.install.own_copy import is_installed_in, own_copy_folder
from code_kit.cli.install.timeouts import Timeouts
from code_kit.documents import field
from code_kit.errors import UserError
from code_kit.index.project import Project

_EMPTY = b"{}\n"


class Hook(NamedTuple):
    """What a hook file should hold for one event."""

    event: str
    kind: str
    matcher: str | None
    handler: dict[str, Any]


def hooks_for(
    host: Host, timeouts: Timeouts, *, is_personal: bool = False, own_copy: str | None = None
) -> Iterator[Hook]:
    for event, kind in host.events.items():
        handler: dict[str, Any] = {"type": "command"}
        for key, line in ((host.command_key, posix), (host.windows_key, powershell)):
            if key:
                handler[key] = line(host, event, is_personal=is_personal, own_copy=own_copy)
        handler[host.timeout_key] = timeouts[kind] * host.units_per_second
        if host.label_key:
            handler[host.label_key] = "code-kit"
        yield Hook(event, kind, host.tools if kind in (BEFORE, AFTER) else None, handler)


class Handler(NamedTuple):
    """A handler in the file that calls code-kit's hook."""

    event: str
    json_path: JsonPath
    fields: dict[str, Any]
    entry: dict[str, Any]
    """The item of the event's list: the handler itself, or its group."""
    is_ours: bool
    """False for a command that someone built around the hook."""

    @property
    def is_alone(self) -> bool:
        return len(self.entry.get("hooks", ())) <= 1


class HookFile:
    def __init__(self, project: Project, host: Host, path: str | None) -> None:
        """Without a path, the person's own file. Raises UserError if the file cannot be understood."""
        self.host = host
        self.is_personal = path is None
        self.install_command = f"code-kit install --host {host.name}" + (" --user" if self.is_personal else "")
        self._file = as_it_is(project, path) if path else unchanged(personal := host.personal_hook_file(), personal)
        self.name = self._file.name
        try:
            self._json = JsonText(self._file.old if self._file.old and self._file.old.strip() else _EMPTY)
            _check_shape(self._json.value, host)
        except ValueError as error:
            raise UserError(f"{self.name} cannot be used: {error}. Mend it, then run: {self.install_command}") from None
        self.folder = path.removesuffix(host.hook_file) if path else project.root
        """That of the project whose settings these are."""
        # Personal hooks run in every clone, trusted or not, so they never run a project's files.
        self._own_copy = self._way_to_own_copy(project) if path else None

    @property
    def own_copy(self) -> str | None:
        """The folder whose copy of code-kit the hooks run, if one is installed."""
        folder = os.path.normpath(os.path.join(self.folder, self._own_copy or ""))
        return folder if self._own_copy is not None and is_installed_in(folder) else None

    def wanted_hooks(self, timeouts: Timeouts) -> Iterator[Hook]:
        return hooks_for(self.host, timeouts, is_personal=self.is_personal, own_copy=self._own_copy)

    @property
    def document(self) -> dict[str, Any]:
        return dict(self._json.value)

    def uses_plugin(self) -> bool:
        plugins = field(self.document, "enabledPlugins", dict)
        return any(name.startswith("code-kit@") and is_on for name, is_on in plugins.items())

    def handlers(self, event: str | None = None) -> list[Handler]:
        return [handler for handler in self._handlers() if event in (None, handler.event)]

    def with_hooks(self, timeouts: Timeouts) -> FileChange:
        if self.host.is_flat and "version" not in self.document:
            self._json.put(("version",), 1)
        if "hooks" not in self.document:
            self._json.put(("hooks",), {})
        for hook in self.wanted_hooks(timeouts):
            self._merge(hook)
        self._remove([handler for handler in self.handlers() if handler.event not in self.host.events])
        return self._file._replace(new=self._json.text.encode())

    def without_hooks(self) -> FileChange:
        if not any(handler.is_ours for handler in self.handlers()):
            return self._file
        self._remove(self.handlers())
        is_empty = self.document.keys() <= {"version"} and not self._json.has_comments
        is_deleted = is_empty and not os.path.islink(self._file.path)
        return self._file._replace(new=None if is_deleted else self._json.text.encode())

    def outdated_fields(self, handler: Handler, hook: Hook) -> dict[JsonPath, Any]:
        """The values that a handler of ours should have and has not. A longer timeout, a label and added keys stay."""
        wanted = dict(hook.handler)
        if self.host.label_key in handler.fields:
            del wanted[self.host.label_key]
        timeout = handler.fields.get(self.host.timeout_key)
        if isinstance(timeout, int | float) and timeout > wanted[self.host.timeout_key]:
            del wanted[self.host.timeout_key]
        fields = {(*handler.json_path, key): value for key, value in wanted.items() if handler.fields.get(key) != value}
        if (handler.entry.get("matcher") or None) != hook.matcher:
            fields[(*handler.json_path[:3], "matcher")] = hook.matcher or ""
        return fields

    def _way_to_own_copy(self, project: Project) -> str | None:
        """Several projects may share the file, so a copy that it already runs stays."""
        for handler in self.handlers():
            way = own_copy_in(field(handler.fields, self.host.command_key, str))
            if way is not None and ".." not in way and is_installed_in(os.path.join(self.folder, way)):
                return way
        if folder := own_copy_folder(project):
            way = f"{os.path.relpath(folder, self.folder).replace(os.sep, '/')}/".removeprefix("./")
            if re.fullmatch(PLAIN_FOLDER, way):
                return way
        # A line for two shells can only try the copy, and a missing one would print an error at every call.
        return None if self.host.has_one_line else ""

    def _merge(self, hook: Hook) -> None:
        found = self.handlers(hook.event)
        ours = [handler for handler in found if handler.is_ours]
        if found and not ours:
            return
        # A group's matcher is ours to change only if no other handler shares it.
        kept = next((one for one in ours if one.is_alone or (one.entry.get("matcher") or None) == hook.matcher), None)
        entry = filled(matcher=hook.matcher) | (hook.handler if self.host.is_flat else {"hooks": [hook.handler]})
        if kept:
            for json_path, value in self.outdated_fields(kept, hook).items():
                self._json.put(json_path, value)
        elif (entries := self.document["hooks"].get(hook.event)) is not None:
            self._json.put(("hooks", hook.event, len(entries)), entry)
        else:
            self._json.put(("hooks", hook.event), [entry])
        self._remove([handler for handler in ours if handler is not kept])

    def _remove(self, handlers: list[Handler]) -> None:
        """Also removes each group, list and object that this leaves empty."""
        for handler in reversed([handler for handler in handlers if handler.is_ours]):
            json_path, hooks = handler.json_path, self.document["hooks"]
            entries = hooks[handler.event]
            if self.host.is_flat or len(entries[json_path[2]]["hooks"]) == 1:
                json_path = json_path[: 3 if len(entries) > 1 else 2 if len(hooks) > 1 else 1]
            self._json.remove(json_path)

    def _handlers(self) -> Iterator[Handler]:
        hooks = field(self.document, "hooks", dict)
        for event in hooks:
            for position, entry in enumerate(field(hooks, event, list)):
                json_path: JsonPath = ("hooks", event, position)
                nested = [((*json_path, "hooks", index), one) for index, one in enumerate(field(entry, "hooks", list))]
                for own_json_path, fields in [(json_path, entry)] if self.host.is_flat else nested:
                    command = field(fields, self.host.command_key, str) or field(fields, "command", str)
                    arguments = [word for word in field(fields, "args", list) if isinstance(word, str)]
                    if calls_the_hook(" ".join([command, *arguments])):
                        yield Handler(event, own_json_path, fields, entry, is_ours(command) and not arguments)


def _check_shape(document: Any, host: Host) -> None:
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    if not isinstance(document.get("hooks", {}), dict):
        raise ValueError('"hooks" is not an object')
    if host.is_flat and document.get("version", 1) != 1:
        raise ValueError('its "version" is not 1, the only one that code-kit knows')
    for event in host.events:
        if not isinstance(document.get("hooks", {}).get(event, []), list):
            raise ValueError(f'"hooks.{event}" is not a list')
