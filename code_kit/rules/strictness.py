"""Compares a rule with its new version. Whatever cannot be shown to be as strict counts as wider."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from code_kit.rules.rule import Document

WORDING = ("$schema", "why", "howTo")
_ALLOWING = ("exclude", "mayImport", "mayImportTypes", "public", "allow", "entries", "through", "ignore", "exceptions")
"""Lists that allow more as they grow."""
_FORBIDDING = ("paths", "denyPackages", "layers", "packages", "from", "to", "extensions")
"""Lists that forbid more as they grow."""
_ALL_IF_UNSET = ("paths", "public", "from", "to", "through")


def widened_fields(old: Document, new: Document, keys: Collection[str] | None = None) -> Iterator[str]:
    """Each way in which the new rule allows more, in words. It looks at the given keys, or at all."""
    for key in keys or old | new:
        before, after = (without_wording(rule.get(key)) for rule in (old, new))
        if key in WORDING or before == after:
            continue
        if key == "mode":
            if after == "warn":
                yield "only warns"
        elif key in _ALLOWING or key in _FORBIDDING:
            yield from _widened_list(key, before, after)
        elif not (isinstance(after, bool) and key == "independent" and after):
            yield f"drops {key}" if after is None else f"changes {key}"


def without_wording(value: Any) -> Any:
    if isinstance(value, dict):
        kept = (key for key, inner in value.items() if key not in WORDING or not isinstance(inner, str))
        return {key: without_wording(value[key]) for key in kept}
    return list(map(without_wording, value)) if isinstance(value, list) else value


def _widened_list(key: str, before: Any, after: Any) -> Iterator[str]:
    allows = key in _ALLOWING
    if key in _ALL_IF_UNSET and None in (before, after):
        if (after is None) == allows:
            yield f"drops {key}" if allows else f"limits {key} to {_spelled(_items(after))}"
        return
    old, new = _items(before), _items(after)
    # An item with `!` works the other way round, and a list of only those starts from everything.
    gained = [item for item in new if item not in old and allows != _removes(item)]
    lost = [item for item in old if item not in new and allows == _removes(item)]
    starts_from_all = [bool(items) and all(map(_removes, items)) for items in (old, new)]
    if gained:
        yield f"adds {_spelled(gained)} to {key}"
    if lost:
        yield f"takes {_spelled(lost)} out of {key}"
    if not gained and not lost and starts_from_all == [not allows, allows]:
        yield f"changes {key}"


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _removes(item: Any) -> bool:
    return isinstance(item, str) and item.startswith("!")


def _spelled(items: list[Any]) -> str:
    return ", ".join(item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items)
