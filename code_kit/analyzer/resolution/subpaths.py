"""The `exports` and `imports` maps of a package.json, as in Node's package resolution algorithm."""

from collections.abc import Callable
from typing import Any


def mapped(mapping: dict[str, Any], key: str, accepts: Callable[[str], bool]) -> list[str]:
    """All the targets, not only the first: the compiler moves on to the next condition when a file is missing."""
    star = ""
    if key not in mapping:
        matches = [(pattern, star) for pattern in mapping if (star := _star(pattern, key))]
        if not matches:
            return []
        key, star = max(matches, key=lambda match: (len(match[0].partition("*")[0]), len(match[0])))
    targets = _targets(mapping[key], accepts)
    return [target + star if key.endswith("/") else target.replace("*", star) for target in targets]


def _star(pattern: str, key: str) -> str:
    """What the `*` of a pattern stands for in the key. A pattern that ends in a slash is the older way to say it."""
    prefix, star, suffix = pattern.partition("*")
    matches = (star or pattern.endswith("/")) and key.startswith(prefix) and key.endswith(suffix)
    return key[len(prefix) : len(key) - len(suffix)] if matches else ""


def _targets(value: Any, accepts: Callable[[str], bool]) -> list[str]:
    """The strings in nested conditions and fallback lists, up to a `null` that blocks the rest."""
    targets = []
    pending = [value]
    while pending and (value := pending.pop()) is not None:
        if isinstance(value, dict):
            pending += reversed([inner for name, inner in value.items() if name == "default" or accepts(name)])
        elif isinstance(value, list):
            pending += filter(None, reversed(value))
        elif value and isinstance(value, str):
            targets.append(value)
    return targets
