"""Paths inside a repository: relative to its top, with `/`, and empty for the top itself."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from posixpath import normpath
from typing import Any


def join(folder: str, relative: str) -> str:
    path = normpath(f"{folder}/{relative}" if folder else relative)
    return "" if path == "." else path


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it, nearest first."""
    while folder:
        yield folder
        folder = parent(folder)
    yield ""


def inherited(folder: str, known: dict[str, list[Any]], own: Callable[[str], list[Any]]) -> list[Any]:
    """What the folder and those above it `own`, nearest first. `known` keeps the answers."""
    if folder not in known:
        unknown = list(takewhile(lambda above: above not in known, upwards(folder)))
        for above in reversed(unknown):
            known[above] = own(above) + (known[parent(above)] if above else [])
    return known[folder]


def below(path: str, folder: str) -> str | None:
    """The rest of a path that lies in the folder."""
    if not folder:
        return path
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else None


def is_installed(path: str) -> bool:
    return "/node_modules/" in "/" + path
