"""How two configs differ, field by field."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from code_kit.rules.config.model import Config

# The fields whose items are matched by a key: what an item is called, and that key.
_ITEMS = {
    "lanes": ("lane", ""),
    "layers": ("layer", "name"),
    "forbid": ("rule", "name"),
    "checks": ("check", "name"),
    "protected": ("protected", "glob"),
}


_FIRST_MATCH_WINS = ("lanes", "layers")


class Difference(NamedTuple):
    """None stands for a value that is not there."""

    subject: str
    field: str
    before: Any
    after: Any


def differences(live: Config, draft: Config) -> Iterator[Difference]:
    for key in live.document | draft.document:
        before, after = live.document.get(key), draft.document.get(key)
        if key in _ITEMS:
            noun, name_key = _ITEMS[key]
            old, new = _by_name(before, name_key), _by_name(after, name_key)
            for name in old | new:
                yield from _within(f"{noun} {name}", "", old.get(name), new.get(name))
            orders = [[name for name in names if name in old and name in new] for names in (old, new)]
            if key in _FIRST_MATCH_WINS and orders[0] != orders[1]:
                yield Difference(key, "order", *(", ".join(order) for order in orders))
        elif key != "$schema":
            yield from _within(key, "", before, after)


def _by_name(items: Any, key: str) -> dict[str, Any]:
    if not key:
        return dict(items or {})
    named: dict[str, Any] = {}
    for position, item in enumerate(items or ()):
        name = f"{item[key]} #{position + 1}" if item[key] in named else item[key]
        named[name] = {field: value for field, value in item.items() if field != key}
    return named


def _within(subject: str, field: str, before: Any, after: Any) -> Iterator[Difference]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _within(subject, f"{field}.{key}".removeprefix("."), before.get(key), after.get(key))
    elif before != after:
        yield Difference(subject, field, before, after)
