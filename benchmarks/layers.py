"""A config's layers, restated so that every peer reads them the same way."""

from collections import defaultdict
from posixpath import dirname, relpath, splitext
from typing import Any, NamedTuple

from code_kit.globs import Globs, expand

Pair = tuple[str, str]
"""A violation as every tool can state it: the importer and the target."""


class Layer(NamedTuple):
    name: str
    globs: list[str]
    """Without braces, and matching no file of another layer."""
    files: list[str]
    allowed: list[str]

    def forbidden(self, layers: list[Layer]) -> list[Layer]:
        return [other for other in layers if other.name not in (self.name, *self.allowed)]


def disjoint_layers(config: dict[str, Any], paths: list[str]) -> list[Layer]:
    """The layers that own a file. Not every peer knows "the first match wins" or `exclude`, so both are worked out."""
    entries = config.get("layers", [])
    matchers = [(entry["name"], Globs(entry["paths"]), Globs(entry.get("exclude", []))) for entry in entries]
    owners = {
        path: next((name for name, covers, excludes in matchers if covers(path) and not excludes(path)), None)
        for path in paths
    }
    owned = set(owners.values())
    layers = []
    for entry in (entry for entry in entries if entry["name"] in owned):
        files = [path for path in paths if owners[path] == entry["name"]]
        globs = [alternative for glob in entry["paths"] for alternative in expand(glob)]
        if list(filter(Globs(globs, below=False), paths)) != files:
            globs = _widest_folders(files, owners)
        layers.append(
            Layer(entry["name"], globs, files, [name for name in entry.get("mayImport", []) if name in owned])
        )
    return layers


def relative_specifier(importer: str, target: str) -> str:
    path = relpath(splitext(target)[0], dirname(importer) or ".")
    return path if path.startswith("../") else f"./{path}"


def _widest_folders(files: list[str], owners: dict[str, str | None]) -> list[str]:
    owners_below = defaultdict(set)
    for path, owner in owners.items():
        for folder in _folders(path):
            owners_below[folder].add(owner)
    return sorted(
        {next((f"{folder}/**" for folder in _folders(path) if len(owners_below[folder]) == 1), path) for path in files}
    )


def _folders(path: str) -> list[str]:
    return [path[:position] for position, character in enumerate(path) if character == "/"]
