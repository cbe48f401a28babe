"""What a session knows of one config, baseline or manifest with tags."""

from typing import TypedDict

from code_kit.index.project import BASELINE_PATH, CONFIG_PATH


class RuleFile(TypedDict):
    """A version is the name of a copy in the session's folder, or empty for no file."""

    root: str
    name: str
    stamp: list[int]
    """Changes whenever the file is written."""
    version: str
    """The one in force."""
    set_aside: str | None
    """One that the agent exchanged for HEAD's, as `git stash` does, and may bring back."""
    is_new: bool
    """Whether there was no such file until the agent made it."""
    refused: list[str]
    """The looser ones that an agent has written."""
    loosening: list[str]
    """In what the file on disk is looser than the version in force. Mostly empty."""
    agent: str
    """Who loosened it."""
    is_committed: bool
    """Whether HEAD holds the loosening."""
    is_presumed: bool
    """Whether the change was taken for the person's only because no tool call had ended."""


def is_manifest(file: RuleFile) -> bool:
    return file["name"] not in (CONFIG_PATH, BASELINE_PATH)
