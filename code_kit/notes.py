"""What there is to say about a file, besides its violations."""

from typing import NamedTuple

UNREAD = ("unreadable", "oversized")
"""The kinds of note that leave a whole file unjudged."""


class Note(NamedTuple):
    """Something to say about a file."""

    path: str
    line: int
    kind: str
    message: str

    @property
    def is_unread(self) -> bool:
        return self.kind in UNREAD

    def located(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}  {self.message}" if place else self.message
