"""The `exports` and `imports` maps of a package.json, as in Node's package resolution algorithm."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any


def exported(exports: Any, subpath: str, accepts: Callable[[str], bool]) -> list[str]:
    """The targets of a subpath such as `.` or `./cli`, under the conditions that `accepts` takes, best first."""
    has_subpaths = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    return mapped(exports if has_subpaths else {".": exports}, subpath, accepts)


def mapped(mapping: dict[str, Any], key: str, accepts: Callable[[str], bool]) -> list[str]:
    """All the targets, not only the first: the compiler moves on to the next condition when a file is missing."""
    star = ""
    if key not in mapping:
        matches = [(pattern, star) for pattern in mapping if (star := _star(pattern, key))]
        if not matches:
            return []
        key, star = max(matches, key=lambda match: (len(match[0].partition("*")[0]), len(match[0])))
    targets = takewhile(lambda target: target is not None, _targets(mapping[key], accepts))
    return [target + star if key.endswith("/") else target.replace("*", star) for target in targets if target]


def _star(pattern: str, key: str) -> str:
    """What the `*` of a pattern stands for in the key. A pattern that ends in a slash is the older way to say it."""
    prefix, star, suffix = pattern.partition("*")
    matches = (star or pattern.endswith("/")) and key.startswith(prefix) and key.endswith(suffix)
    return key[len(prefix) : len(key) - len(suffix)] if matches else ""


def _targets(value: Any, accepts: Callable[[str], bool]) -> Iterator[str | None]:
    if isinstance(value, dict):
        for condition, inner in value.items():
            if condition == "default" or accepts(condition):
                yield from _targets(inner, accepts)
    elif isinstance(value, list):
        for inner in value:
            yield from filter(None, _targets(inner, accepts))
    else:
        yield value if isinstance(value, str) else None
