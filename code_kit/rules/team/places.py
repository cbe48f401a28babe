"""Whose a path is and which layer holds it, for any config: one without `lead` has no owners."""

from typing import NamedTuple

from code_kit.index.project import Project
from code_kit.rules.config.model import Config
from code_kit.rules.rule import Layer
from code_kit.rules.team.ownership import Lane, Protection, Team


class Place(NamedTuple):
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


def places_of(project: Project, config: Config, paths: list[str]) -> list[Place]:
    places = [Place(path, config.layers.get(config.layer_of(path) or "")) for path in paths]
    if not config.has_lead:
        return places
    team = Team(project, config)
    return [
        Place(path, layer, team.owner_of(path), team.lane_of(path), team.is_shared(path), team.protection_of(path))
        for path, layer, *_ in places
    ]
