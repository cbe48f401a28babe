"""What the index needs to know of a config."""

from collections.abc import Callable
from typing import NamedTuple


class Settings(NamedTuple):
    """All that a graph depends on besides the files."""

    key: str
    """Differs whenever the aliases or the layers' paths do."""
    aliases: dict[str, str]
    layer_of: Callable[[str], str | None]
