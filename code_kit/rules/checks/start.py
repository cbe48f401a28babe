"""How things stood when an agent started, and how they may differ since. It imports none of the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from code_kit.index import git
from code_kit.index.project import Project, short_name
from code_kit.notes import Note
from code_kit.rules.config.model import Config
from code_kit.rules.violation import Violation


class Start(NamedTuple):
    """How things stood when an agent started."""

    commit: str | None
    rules: str
    """Tells whether the config has changed since."""
    entries: bytes | None
    """The marshalled fields of `KnownEntries`, which most calls need not open. None stands for those of the commit."""
    blind_spots: Sequence[str] = ()
    """The keys of what could not be judged, and a signature of the settings files."""


class Drift(NamedTuple):
    gained: list[Violation]
    """Neither baselined nor there at the start."""
    excused: list[Violation]
    """Baselined, but known not to have been there at the start."""
    unread: list[Note]
    blind_spots: dict[str, Note]
    """What can no longer be judged, by a key that stays the same until it is mended."""
    has_no_blind_spots: bool = False
    """Whether it is known to have no new ones, even if they were not asked for."""

    @property
    def is_clean(self) -> bool:
        return not (self.gained or self.excused or self.unread or self.blind_spots)


def start_at_head(project: Project, config: Config) -> Start:
    """Stands in for a start that was not recorded."""
    return Start(project.git_dir and git.find_commit(project.top, "HEAD"), signature(config), None)


def signature(config: Config) -> str:
    return short_name(ascii(config.document))
