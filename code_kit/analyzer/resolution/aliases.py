"""An alias that a tool's config declares, and where it sends a specifier."""

import re
from collections.abc import Iterator
from posixpath import normpath
from typing import Any, NamedTuple

lazy import regress

from code_kit.analyzer.resolution.tools import Tool
from code_kit.documents import strings
from code_kit.paths import join, parent

CONFIG_FOLDER = "<configDir>"
ROOT_FOLDER = "<rootDir>"
"""The folder that the tool runs in, as Jest spells it."""


class Destination(NamedTuple):
    path: str | None = None
    specifier: str | None = None
    """For an alias of a package. With neither field, the alias's target could not be read."""


class Alias(NamedTuple):
    name: str | None
    """None if it could not be read."""
    is_regex: bool
    target: str | None
    tool: Tool
    config: str
    root: str

    def destination(self, request: str) -> Destination | None:
        """None if the alias does not apply."""
        replaced = self._by_regex(request) if self.is_regex else self._by_name(request)
        if replaced is None:
            return None
        return Destination() if self.target is None else self.locate(replaced)

    def locate(self, target: str) -> Destination:
        if target.startswith(CONFIG_FOLDER):
            return Destination(join(parent(self.config), "./" + target.removeprefix(CONFIG_FOLDER)))
        if target.startswith((ROOT_FOLDER, ".", "/")) or self.tool.has_bare_paths:
            return Destination(join(self.root, "./" + target.removeprefix(ROOT_FOLDER)))
        return Destination(specifier=target if ":" in target else normpath(target))

    def _by_name(self, request: str) -> str | None:
        name, target = self.name, self.target or ""
        if not name:
            return None
        prefix, star, suffix = name.partition("*")
        if star:
            matches = request.startswith(prefix) and request[len(prefix) :].endswith(suffix)
            return target.replace("*", request[len(prefix) : len(request) - len(suffix)]) if matches else None
        if request == name or request + "$" == name:
            return target
        if name.endswith("/"):
            return f"{target.rstrip('/')}/{request[len(name) :]}" if request.startswith(name) else None
        is_exact = self.tool.syntax == "import map" and not target.startswith(("npm:", "jsr:"))
        return target + request[len(name) :] if request.startswith(name + "/") and not is_exact else None

    def _by_regex(self, request: str) -> str | None:
        try:
            match = regress.Regex(self.name or "").find(request)
        except regress.RegressError:
            return None
        if not match:
            return None
        encoded = request.encode()

        def group(reference: re.Match[str]) -> str:
            span = match.group(int(reference[1]))
            return encoded[span].decode() if span else ""

        replacement = re.sub(r"[$\\](\d)", group, self.target or "")
        # Jest replaces the whole specifier, and the others only what matched.
        if self.tool.syntax == "regex":
            return replacement
        return encoded[: match.range().start].decode() + replacement + encoded[match.range().stop :].decode()


def aliases_in(value: Any, tool: Tool, config: str, root: str) -> Iterator[Alias]:
    """Those in a table of names, or in a list of `{find, replacement}`. The value is one that `literals` gives."""
    for name, targets in _entries(value):
        is_regex = isinstance(name, tuple) or tool.syntax == "regex" or str(name).startswith("^")
        name = next(iter(strings(name[0] if isinstance(name, tuple) else name)), None)
        for target in targets if isinstance(targets, list) else [targets]:
            if target is not False and not (is_regex and name and _is_stub(name, target)):
                yield Alias(name, is_regex, target if isinstance(target, str) else None, tool, config, root)


def _entries(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    entries: list[tuple[Any, Any]] = []
    for item in value if isinstance(value, list) else [value]:
        if item is None:
            entries.append((None, None))
        elif isinstance(item, dict) and item:
            entries.append((item.get("find", item.get("name")), item.get("replacement", item.get("alias"))))
    return entries


def _is_stub(pattern: str, target: Any) -> bool:
    """Whether it sends every file of some type, such as `\\.css$`, to one stand-in."""
    return bool(re.match(r"\^?(?:\.[*+])?\\\.", pattern)) and not re.search(r"[$\\]\d", str(target))
