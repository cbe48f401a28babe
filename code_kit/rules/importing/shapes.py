"""Reads the fields of another tool's rule strictly, since one that is passed over may change the rule's meaning."""

import json
from types import UnionType
from typing import Any

from code_kit.rules.importing.translation import Untranslatable
from code_kit.rules.rule import Document

TEXTS: Any = str | list


def shaped(value: Any, **kinds: type | UnionType) -> Document:
    """An object that has no other keys than these, each of its kind. Raises Untranslatable."""
    if not isinstance(value, dict):
        raise Untranslatable(f"{_shown(value)} stands where an object should.")
    for key, inner in value.items():
        if key not in kinds:
            raise Untranslatable(f'Nothing here does what "{key}" does.')
        if not isinstance(inner, kinds[key]):
            raise Untranslatable(f'"{key}" is {_shown(inner)}, which has no meaning that is known here.')
    return value


def texts(value: Any) -> list[str]:
    """A field that is missing, or holds one string or a list of them. Raises Untranslatable."""
    for item in as_list(value):
        if not isinstance(item, str):
            raise Untranslatable(f"{_shown(item)} stands where a string should.")
    return as_list(value)


def mode_of(severity: Any) -> str:
    """Raises Untranslatable for a rule that is off, or whose severity is not known."""
    if severity not in ("error", "warn", "info"):
        raise Untranslatable(f"Its severity is {_shown(severity)}.")
    return "block" if severity == "error" else "warn"


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _shown(value: Any) -> str:
    return json.dumps(value, default=str)[:60]
