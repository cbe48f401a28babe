"""The parts of a project, a layer before it is put in order, and the limits that a draft keeps to."""

import re
from collections.abc import Collection
from typing import NamedTuple

MIN_LAYERS, MAX_LAYERS = 3, 12
MIN_COVERAGE = 0.9
MAX_SHARE = 0.6
"""Of all files, in one layer."""
MAX_AGAINST = 0.02
"""Of all imports, against the layers."""
MAX_SHARED = 0.25
"""Of packages that count as independent, those that the others depend on."""
STRAY_IMPORTS, STRAY_SHARE = 3, 0.05
"""So few of a layer's imports to and from others may be mistakes."""


class Part(NamedTuple):
    """A folder less what was taken out of it; or the folders below it that have one name, or that form one tier."""

    folder: str
    role: str = ""
    tier: str = ""

    @property
    def is_rest(self) -> bool:
        return not self.role and not self.tier

    @property
    def key(self) -> str:
        return "\0".join(self)


Parts = dict[Part, set[str]]
"""The folders whose files each part holds."""


class DraftLayer(NamedTuple):
    names: list[str]
    """The best first. The later ones are for when that is taken."""
    paths: list[str]
    files: Collection[str]
    exclude: tuple[str, ...] = ()
    is_tests: bool = False
    is_across_packages: bool = False
    """It holds a part of each of many packages, such as their `server` folders."""


def without_tests(layers: dict[str, DraftLayer]) -> list[str]:
    """Selectors that take the tests out of a list."""
    return [f"!layer:{literal(name)}" for name, layer in layers.items() if layer.is_tests]


def names_for(folder: str) -> list[str]:
    """The last name in a path, then that with more and more of those before it."""
    words = [word.strip(".@_") or word for word in folder.split("/")]
    words = [word for word in words if word != "src"] or words
    return ["-".join(words[start:]) for start in reversed(range(len(words)))]


def literal(path: str) -> str:
    """A glob for a path. There is no escape, so `?` stands for what means something in a glob or a selector."""
    return re.sub(r"[*{}\\<:]|^[!\s]", "?", path)


def either(words: set[str]) -> str:
    """A glob for any of some words."""
    return "{" + ",".join(sorted(words)) + "}" if len(words) > 1 else min(words)
