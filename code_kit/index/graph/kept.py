"""Hands summaries from one edit of the working tree to the next, as reading them again takes most of a question."""

from collections.abc import Callable
from typing import Any

from code_kit.index.graph.summaries import Summaries
from code_kit.index.snapshots.listing import Listing

_MAX_HANDOVERS = 100  # A value may gather what no longer holds, and so grow.


class KeptSummaries(Summaries):
    """Both snapshots differ from the same one, and only in the content of source files."""

    def __init__(self, stored: Summaries, snapshot: Listing, earlier: KeptSummaries | None) -> None:
        super().__init__(max_changed=stored.max_changed)
        self.made = stored.made
        self._stored = stored
        self._contents = {snapshot.project.from_root(path): content for path, content in snapshot.contents.items()}
        self._handovers: int = (earlier._handovers + 1) % _MAX_HANDOVERS if earlier else 0
        self._earlier: dict[str, Any] = {}
        self._changed: set[str] = set()
        if earlier and self._handovers:
            self._earlier, earlier._values = earlier._values, {}
            self._changed = {path for path, _ in self._contents.items() ^ earlier._contents.items()}

    def get[T](self, key: str, make: Callable[[], T], fit: Callable[[T, set[str]], T | None]) -> T:
        if key not in self._values:
            value = fit(self._earlier.pop(key), self._changed) if key in self._earlier else None
            self._values[key] = self._stored.get(key, make, fit) if value is None else value
        found: T = self._values[key]
        return found
