"""A layer before it is put in order, and the limits that a draft keeps to."""

import re
from collections.abc import Collection
from typing import NamedTuple

MIN_LAYERS, MAX_LAYERS = 3, 12
MIN_COVERAGE = 0.9
MAX_SHARE = 0.6
"""Of all files, in one layer."""
MAX_AGAINST = 0.02
"""Of all imports, against the layers."""


class DraftLayer(NamedTuple):
    names: list[str]
    """The best first. The later ones are for when that is taken."""
    paths: list[str]
    files: Collection[str]
    exclude: tuple[str, ...] = ()
    is_tests: bool = False


def names_for(folder: str) -> list[str]:
    """The last name in a path, then that with more and more of those before it."""
    words = [word.strip(".@_") or word for word in folder.split("/")]
    words = [word for word in words if word != "src"] or words
    return ["-".join(words[start:]) for start in reversed(range(len(words)))]


def literal(path: str) -> str:
    """A glob for a path. Globs have no escape, so `?` stands for each character that means something in one."""
    return re.sub(r"[*{}\\]|^[!\s]", "?", path)


def either(words: set[str]) -> str:
    """A glob for any of some words."""
    return "{" + ",".join(sorted(words)) + "}" if len(words) > 1 else min(words)
