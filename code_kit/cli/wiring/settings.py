"""Finds, adds and removes code-kit's entries in a host's settings file."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from code_kit.cli.wiring.command_lines import calls_the_hook, is_ours
from code_kit.cli.wiring.files import FileChange, as_it_is
from code_kit.cli.wiring.hosts import Hook, HostFormat, Timeouts
from code_kit.cli.wiring.json_text import JsonText, Place
from code_kit.documents import field
from code_kit.errors import UserError
from code_kit.index.project import Project

_EMPTY = b"{}\n"


class Handler(NamedTuple):
    """A handler in the file that calls code-kit's hook."""

    event: str
    place: Place
    fields: dict[str, Any]
    entry: dict[str, Any]
    """The item of the event's list: the handler itself, or its group."""
    is_ours: bool
    """False for a command that someone built around the hook."""

    @property
    def is_alone(self) -> bool:
        return len(self.entry.get("hooks", ())) <= 1


class SettingsFile:
    def __init__(self, project: Project, host: HostFormat, path: str) -> None:
        """Raises UserError if the file cannot be understood."""
        self.host = host
        self._file = as_it_is(project, path)
        self.name = self._file.name
        try:
            self._json = JsonText(self._file.old if self._file.old and self._file.old.strip() else _EMPTY)
            _check_shape(self._json.value, host)
        except ValueError as error:
            raise UserError(f"{self.name} cannot be used: {error}. Mend it, then run: code-kit install") from None

    @property
    def document(self) -> dict[str, Any]:
        return dict(self._json.value)

    def handlers(self, event: str | None = None) -> list[Handler]:
        return [handler for handler in self._handlers() if event in (None, handler.event)]

    def with_hooks(self, timeouts: Timeouts) -> FileChange:
        if self.host.is_flat and "version" not in self.document:
            self._json.put(("version",), 1)
        if "hooks" not in self.document:
            self._json.put(("hooks",), {})
        for hook in self.host.hooks(timeouts):
            self._merge(hook)
        self._remove([handler for handler in self.handlers() if handler.event not in self.host.events])
        return self._file._replace(new=self._json.text.encode())

    def without_hooks(self) -> FileChange:
        if not any(handler.is_ours for handler in self.handlers()):
            return self._file
        self._remove(self.handlers())
        is_empty = self.document.keys() <= {"version"} and not self._json.has_comments
        return self._file._replace(
            new=None if is_empty and not os.path.islink(self._file.path) else self._json.text.encode()
        )

    def outdated_fields(self, handler: Handler, hook: Hook) -> dict[Place, Any]:
        """The values that a handler of ours should have and has not. A longer timeout and added keys may stay."""
        wanted = dict(hook.handler)
        timeout = handler.fields.get(self.host.timeout_key)
        if isinstance(timeout, int | float) and timeout > wanted[self.host.timeout_key]:
            del wanted[self.host.timeout_key]
        fields: dict[Place, Any] = {
            (*handler.place, key): value for key, value in wanted.items() if handler.fields.get(key) != value
        }
        if (handler.entry.get("matcher") or None) != hook.matcher:
            fields[(*handler.place[:3], "matcher")] = hook.matcher or ""
        return fields

    def _merge(self, hook: Hook) -> None:
        found = self.handlers(hook.event)
        ours = [handler for handler in found if handler.is_ours]
        if found and not ours:
            return
        # A group's matcher is ours to change only if no other handler shares it.
        kept = next((one for one in ours if one.is_alone or (one.entry.get("matcher") or None) == hook.matcher), None)
        if kept:
            for place, value in self.outdated_fields(kept, hook).items():
                self._json.put(place, value)
        elif (entries := self.document["hooks"].get(hook.event)) is not None:
            self._json.put(("hooks", hook.event, len(entries)), self.host.entry(hook))
        else:
            self._json.put(("hooks", hook.event), [self.host.entry(hook)])
        self._remove([handler for handler in ours if handler is not kept])

    def _remove(self, handlers: list[Handler]) -> None:
        """Also removes each group, list and object that this leaves empty."""
        for handler in reversed([handler for handler in handlers if handler.is_ours]):
            place, hooks = handler.place, self.document["hooks"]
            entries = hooks[handler.event]
            if self.host.is_flat or len(entries[place[2]]["hooks"]) == 1:
                place = place[: 3 if len(entries) > 1 else 2 if len(hooks) > 1 else 1]
            self._json.remove(place)

    def _handlers(self) -> Iterator[Handler]:
        hooks = field(self.document, "hooks", dict)
        for event in hooks:
            for position, entry in enumerate(field(hooks, event, list)):
                place: Place = ("hooks", event, position)
                nested = [((*place, "hooks", index), one) for index, one in enumerate(field(entry, "hooks", list))]
                for own_place, fields in [(place, entry)] if self.host.is_flat else nested:
                    command = field(fields, self.host.command_key, str) or field(fields, "command", str)
                    arguments = [word for word in field(fields, "args", list) if isinstance(word, str)]
                    if calls_the_hook(" ".join([command, *arguments])):
                        yield Handler(event, own_place, fields, entry, is_ours(command) and not arguments)


def _check_shape(document: Any, host: HostFormat) -> None:
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    if not isinstance(document.get("hooks", {}), dict):
        raise ValueError('"hooks" is not an object')
    if host.is_flat and document.get("version", 1) != 1:
        raise ValueError('its "version" is not 1, the only one that code-kit knows')
    for event in host.events:
        if not isinstance(document.get("hooks", {}).get(event, []), list):
            raise ValueError(f'"hooks.{event}" is not a list')
