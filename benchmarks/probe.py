"""Chooses the file that scenarios edit and ask about, by the same rule in every repository."""

import re
from pathlib import Path
from posixpath import dirname
from random import Random
from typing import NamedTuple

from benchmarks import SetupError
from benchmarks.layers import Layer, relative_specifier
from code_kit.analyzer.extraction.uses import used_only_as_types
from code_kit.analyzer.languages import dialect_of

_ORDINARY_BYTES = range(2500, 5000)
_UNUSUAL = re.compile(r"\.d\.ts$|(^|/)index\.|test|spec|fixture|mock|stories")
_SIBLING_IMPORT = re.compile(
    r"""^import (?!type\b)(?:\w+|\{ (?!type\b)[\w, ]+ \}) from ["']\./([\w.-]+?)(?:\.js)?["']""", re.M
)


class Probe(NamedTuple):
    path: str
    text: str
    layer: Layer
    imported: str
    """A file that it loads at run time."""
    imported_text: str
    legal: str
    """A file that it may import, and does not yet."""
    forbidden: str
    """A file that it may not import."""


def choose_probe(root: Path, layers: list[Layer]) -> Probe:
    """A file of ordinary size in the largest layer that has one."""
    for layer in sorted(layers, key=lambda layer: -len(layer.files)):
        files = _shuffled(layer.files)
        known = set(files)
        forbidden = _shuffled([path for other in layer.forbidden(layers) for path in other.files])
        for path in files if forbidden else ():
            text = _text(root / path)
            if len(text) not in _ORDINARY_BYTES or not first_statement(text) or not plain_line(text):
                continue
            siblings = (f"{dirname(path)}/{name}{path[path.rfind('.') :]}" for name in _loaded_siblings(path, text))
            for imported in filter(known.__contains__, siblings):
                imported_text = _text(root / imported)
                legal = next((other for other in files if other != path and Path(other).stem not in text), None)
                if legal and first_statement(imported_text) and relative_specifier(imported, path) not in imported_text:
                    return Probe(path, text, layer, imported, imported_text, legal, forbidden[0])
    raise SetupError(
        f"{root.name} has no file to edit. It takes one of 2.5 to 5 KB that imports a sibling, "
        "in a layer that may not import some other layer."
    )


def _loaded_siblings(path: str, text: str) -> list[str]:
    """Without those whose import the compiler drops."""
    dropped = {use[1].removesuffix(".js") for use in used_only_as_types(text.encode(), dialect_of(path))}
    return [name for name in _SIBLING_IMPORT.findall(text) if f"./{name}" not in dropped]


def first_statement(text: str) -> str | None:
    """A line above which an edit can add an import."""
    return _unique(text, re.findall(r"^(?:import|export) .*", text, re.M))


def plain_line(text: str) -> str | None:
    """A line of code far from any import."""
    lines = re.findall(r"^ +(?:const|let|return|if) .*", text[len(text) // 2 :], re.M)
    return _unique(text, [line for line in lines if not re.search("import|require|from", line)])


def _unique(text: str, lines: list[str]) -> str | None:
    return next((line for line in lines if text.count(line) == 1), None)


def _shuffled(paths: list[str]) -> list[str]:
    ordinary = [path for path in paths if path.endswith((".ts", ".tsx", ".js", ".jsx")) and not _UNUSUAL.search(path)]
    return Random(0).sample(ordinary, len(ordinary))


def _text(path: Path) -> str:
    """Empty for a file that cannot take an import on its first line."""
    text = "" if path.is_symlink() else path.read_text("utf-8", errors="replace")
    return "" if text.startswith(("#!", "\ufeff")) else text
