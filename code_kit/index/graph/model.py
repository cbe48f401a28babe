"""What a graph is made of, and made with."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from code_kit.analyzer.loads import EAGER, IF_USED, NEVER

PATH_SEPARATOR = "//"
"""No path holds it."""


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
    provisional_loads: str
    """What is known without a whole parse, which may be IF_USED. Ask `loads` instead."""
    directive: str
    """That of the importer: `use client`, `use server` or nothing."""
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
    others: str = ""
    """`also`, joined by PATH_SEPARATOR."""
    is_also: bool = False
    """The graph repeats an import for each file in its `also`, with that as the target, so that all follow those."""

    @property
    def loads(self) -> str:
        """EAGER, LAZY or NEVER. It may parse the importer: before asking many imports, call `Graph.prepare_loads`."""
        if self.provisional_loads != IF_USED:
            return self.provisional_loads
        return NEVER if self._is_dropped() else EAGER

    @property
    def also(self) -> list[str]:
        """The other files that it may stand for."""
        return self.others.split(PATH_SEPARATOR) if self.others else []

    def _is_dropped(self) -> bool:
        raise NotImplementedError  # Only a graph can tell, and each gives imports of a subclass that asks it.

    @property
    def imported_names(self) -> list[tuple[str, bool]]:
        """Each name, and whether only its type is imported."""
        names = self.names.split(",")
        return [(name.removeprefix("type "), bool(self.type_only) or name.startswith("type ")) for name in names]


def are_types(names: str, type_only: bool) -> bool:
    """Whether an import with these fields takes nothing but types, as it is written."""
    return bool(type_only) or (names.startswith("type ") and names.count(",") == names.count(",type "))
