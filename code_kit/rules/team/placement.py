"""Whose a path is and which layer holds it, for any config: one without `lead` has no owners."""

from collections import defaultdict
from typing import NamedTuple

from code_kit.index.project import Project
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.config.model import Config
from code_kit.rules.rule import Layer
from code_kit.rules.team.config import Lane, Protection
from code_kit.rules.team.ownership import Team


class Placement(NamedTuple):
    path: str
    layer: Layer | None
    owner: str | None = None
    lane: Lane | None = None
    is_shared: bool = False
    protection: Protection | None = None

    @property
    def writers(self) -> str:
        """Who may write it, in words."""
        if self.is_shared:
            return f"{self.owner} and every other writer" if self.owner else "every writer"
        return self.owner or "nobody"


def placements_of(project: Project, config: Config, paths: list[str]) -> list[Placement]:
    placements = [Placement(path, config.layers.get(config.layer_of(path) or "")) for path in paths]
    if not config.has_lead:
        return placements
    team = Team(project, config)
    return [
        Placement(path, layer, team.owner_of(path), team.lane_of(path), team.is_shared(path), team.protection_of(path))
        for path, layer, *_ in placements
    ]


class Move(NamedTuple):
    kind: str
    """`owner` or `layer`."""
    before: str | None
    after: str | None
    files: list[str]


def moves(snapshot: Listing, live: Config, draft: Config) -> list[Move]:
    """The files that a draft config would give to another owner or layer."""
    project = snapshot.project
    paths = [project.from_root(path) for path in snapshot.below(project.prefix)]
    files: dict[tuple[str, str | None, str | None], list[str]] = defaultdict(list)
    for old, new in zip(placements_of(project, live, paths), placements_of(project, draft, paths), strict=True):
        files["owner", old.owner, new.owner].append(old.path)
        if snapshot.is_source(project.from_top(old.path)):
            files["layer", live.layer_of(old.path), draft.layer_of(old.path)].append(old.path)
    found = [Move(*route, moved) for route, moved in files.items() if route[1] != route[2]]
    return sorted(found, key=lambda move: (move.kind != "owner", -len(move.files), move.files[0]))
