"""What a graph is made of, and made with."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple


class GraphOptions(NamedTuple):
    """All that a graph depends on besides the files. A config gives them."""

    key: str
    """Differs whenever the aliases, the layers' paths or the tags do."""
    aliases: dict[str, dict[str, str]]
    """By the folder in which they hold."""
    layers: Collection[str]
    layer_of: Callable[[str], str | None]
    tags: Mapping[str, object] = {}
    """The selectors of each tag that the config defines."""


class Import(NamedTuple):
    source: str
    line: int
    specifier: str
    kind: str
    type_only: bool
    names: str
    """Joined by commas, with `type ` before each type; `*` for the whole module."""
    runtime: bool
    state: str
    """`file`, `package`, `builtin` or `unresolved`."""
    target: str | None
    """The file, or the file that an unresolved import would be."""
    package: str | None
    """The name of an outside or workspace package, or of a builtin."""
    reason: str | None
    """Why it is unresolved, or why a package may really be an alias."""
    source_layer: str | None
    target_layer: str | None

    @property
    def imported_names(self) -> list[tuple[str, bool]]:
        """Each name, and whether only its type is imported."""
        names = self.names.split(",")
        return [(name.removeprefix("type "), bool(self.type_only) or name.startswith("type ")) for name in names]
