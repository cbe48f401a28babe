"""A place in a file that reads like an import."""

from typing import NamedTuple

from code_kit.analyzer.extraction.found import FilePattern
from code_kit.analyzer.loads import EAGER


class Binding(NamedTuple):
    """`imported as local` in an import or export clause. `*` stands for the whole module."""

    imported: str
    local: str
    type_only: bool = False


class Site(NamedTuple):
    start: int
    end: int
    kind: str
    """A kind of import, a kind of problem such as `unfinished`, or `local` for an export of the file's own names."""
    specifier: str | None = None
    """None where it is computed."""
    type_only: bool = False
    bindings: tuple[Binding, ...] = ()
    loads: str = EAGER
    pattern: FilePattern = ()
    """Set where the specifier stands for many files. The kind is still that of the call."""

    def moved(self, offset: int) -> Site:
        return tuple.__new__(Site, (self[0] + offset, self[1] + offset, *self[2:]))


class Script(NamedTuple):
    """A whole file, or one block of a component."""

    start: int
    code: bytes
    dialect: str
    """That of a script, or of a stylesheet."""
    src: str | None = None
    """The file that the block's `src` names."""
