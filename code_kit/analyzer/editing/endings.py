"""How the end of a specifier is written: with which extension, and with or without `/index`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.analyzer.languages import SCRIPTS, STYLESHEETS
from code_kit.paths import basename, join, parent

_COMPILED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
_IMPLIED = (".ts", ".tsx", ".js", ".jsx")
"""The extensions that every tool adds by itself."""


class Example(NamedTuple):
    """A specifier to take after, without loaders and query, and the file that it stands for."""

    request: str
    target: str

    @property
    def extension(self) -> str:
        """As it is written."""
        written = _split(basename(self.request))[1]
        return written if written in SCRIPTS or written == _split(self.target)[1] else ""

    @property
    def names_index(self) -> bool | None:
        """None if its file is no index."""
        return _is_index(self.request) if _is_index(self.target) else None


def endings(target: str, like: Example, *, names_index: bool) -> Iterator[str]:
    """The paths that may stand for a file, those in the manner of the example first."""
    stem, extension = _split(target)
    plain = extension.replace(".d.", ".")
    compiled = _COMPILED.get(plain, plain)
    old_name, written = basename(like.target), basename(like.request)
    if target.endswith(STYLESHEETS) and old_name.startswith("_") and not written.startswith("_"):
        stem, old_name = join(parent(stem), basename(stem).removeprefix("_")), old_name[1:]
    paths = []
    if like.extension:
        is_literal = like.extension in _COMPILED and like.extension == _split(like.target)[1] and plain == extension
        keeps_jsx = (like.extension, plain) == (".jsx", ".tsx")
        paths.append(stem + (extension if is_literal else ".jsx" if keeps_jsx else compiled))
        if like.request.endswith(old_name) and target.endswith(_split(old_name)[1]) and ".d." in old_name:
            paths.insert(0, target)
    elif old_name.startswith(written + ".") and target.endswith(omitted := old_name.removeprefix(written)):
        paths.append((stem + extension).removesuffix(omitted))  # As `.ios.tsx` or `.vue`.
    elif plain in _IMPLIED or extension == _split(like.target)[1]:
        paths.append(stem)
    for path in dict.fromkeys([*paths, stem + compiled, stem, target]):
        if basename(path) in ("index", "_index") and not names_index:
            yield parent(path)
        yield path


def _is_index(path: str) -> bool:
    return basename(path).partition(".")[0] in ("index", "_index")


def _split(path: str) -> tuple[str, str]:
    extension = re.search(r"(?<=[^/.])(?:\.d(?=\.[cm]?ts$))?\.\w+$", path)
    return (path[: extension.start()], extension[0]) if extension else (path, "")
