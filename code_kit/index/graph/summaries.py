"""What was worked out about a whole graph. The index keeps it, so that a later run only has to fit it to the change."""

import marshal
from collections.abc import Callable, Iterable
from typing import Any

Stored = tuple[Any, set[str]]
"""A value, and the files that may differ from those that it was made for."""

_KEEP_FROM_FILES = 20  # Fitting a value to fewer on each run is quicker than storing it anew.


class Summaries:
    def __init__(
        self,
        read: Callable[[str], Stored | None] = lambda _key: None,
        max_changed: int = 0,
        *,
        is_lasting: bool = False,
    ) -> None:
        """The graph `is_lasting` unless it is that of an edit or a move that has not been made."""
        self.max_changed = max_changed
        """For more files, making a value once more is quicker than fitting it."""
        self._is_lasting = is_lasting
        self.made: dict[str, Any] = {}
        """The values that hold for this very graph, and are worth storing."""
        self._read = read
        self._values: dict[str, Any] = {}

    def get[T](self, key: str, make: Callable[[], T], fit: Callable[[T, set[str]], T | None]) -> T:
        """`key` names all that the value depends on besides the graph. A value is plain data, and never None.

        `fit` takes a stored value and the paths that were since added, deleted or changed, or whose imports may have
        other targets. It leaves the stored value as it is, and gives None if one has to be made anew.
        """
        if key not in self._values:
            stored = self._read(key)
            value = fit(*stored) if stored and len(stored[1]) <= self.max_changed else None
            if value is None:
                value = self.made[key] = make()
            elif self._is_lasting and stored and len(stored[1]) >= _KEEP_FROM_FILES:
                self.made[key] = value
            self._values[key] = value
        found: T = self._values[key]
        return found

    def to_store(self) -> Iterable[tuple[str, bytes]]:
        return [(key, marshal.dumps(value)) for key, value in self.made.items()]
