"""What extraction gives for one file. Reading that from the index needs no parser, so it is defined apart."""

from operator import itemgetter
from typing import NamedTuple

from code_kit.files import MAX_FILE_BYTES

# How an import of kind `glob` selects its files. One of:
#   "glob", the folder that the globs start from, then each glob
#   "context", the source of a regular expression, its flags, and "deep" or "flat"; the specifier is the folder
#   "template", the fixed texts around the computed parts, and whether it names a "module" or a "url"
FilePattern = tuple[str, ...]

# Line, specifier, kind, type-only, imported names, whether the file may export them again, one of the values in
# `loads`, and the pattern of a glob. The names are joined by commas, with `type ` before each type, and are `*` for
# the whole module. A plain tuple, since there are millions.
Found = tuple[int, str, str, bool, str, bool, str, FilePattern]
is_passed_on = itemgetter(5)

# A statement whose names are used only as types: its line and its specifier; whether one of the types goes into
# decorator metadata; and, in a file with JSX, its local names, since the tsconfig may make one of them the factory.
TypeUse = tuple[int, str, bool, tuple[str, ...]]


class Problem(NamedTuple):
    """Something in a file that could not be judged."""

    line: int
    kind: str
    """`computed`, `syntax`, `unreadable` or `oversized`."""
    detail: str


class Extraction(NamedTuple):
    imports: list[Found]
    problems: list[Problem]
    directive: str = ""
    """`use client` or `use server`, if the file starts with one."""


class Exports(NamedTuple):
    own: list[str]
    """The names that the file itself declares."""
    forwarded: dict[str, tuple[str, str, bool]]
    """Exported name to specifier, its name there, and whether only its type is passed on. Under `*`, where a file
    that is one name of another, as with `module.exports = require("a").b`, has all its unlisted names from."""
    stars: list[tuple[str, bool]]
    """The specifier of each `export *`, and whether it is `export type *`."""
    complete: bool
    """False where the file may export more than is listed: CommonJS, a component, or syntax that the grammar lacks."""
    also_forwarded: tuple[tuple[str, str, str], ...] = ()
    """A CommonJS export can hold several imports. Each past the first: exported name, specifier, its name there."""


OVERSIZED = Problem(0, "oversized", f"larger than {MAX_FILE_BYTES >> 20} MB")


def failed(error: OSError) -> Extraction:
    """For a file that could not be read, or took too long."""
    return Extraction([], [Problem(0, "unreadable", error.strerror or str(error))])
