"""What the rules of every kind have in common, and the layers that many of them belong to."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from code_kit.documents import strings
from code_kit.globs import Globs

Document = dict[str, Any]
JsonPath = tuple[str | int, ...]
Problems = Iterator[tuple[JsonPath, str]]
"""What is wrong in a config, and where."""


class Rule:
    """What every rule has: the files that it covers, its reason and its mode."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.why: str | None = document.get("why")
        self.mode: str = document.get("mode", "block")

    @cached_property
    def paths(self) -> Globs:
        return Globs(strings(self.document.get("paths", "**")))

    @cached_property
    def deeper_paths(self) -> Globs:
        """`packages/*` names the files in that folder, and also those in the folders that it matches."""
        return Globs(glob + "/" for glob in self.paths.patterns if glob.endswith("/*"))

    @cached_property
    def exclude(self) -> Globs:
        return globs_of(self.document, "exclude")

    def covers(self, path: str) -> bool:
        return (self.paths(path) or self.deeper_paths(path)) and not self.exclude(path)


class Layer(Rule):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name: str = document["name"]


def globs_of(document: Document, key: str) -> Globs:
    """A field that holds one glob or a list of them."""
    return Globs(strings(document.get(key)))
