"""The files that a draft config would give to another owner or layer."""

from collections import defaultdict
from typing import NamedTuple

from code_kit.index.snapshots.listing import Listing
from code_kit.rules.config.model import Config
from code_kit.rules.team.places import places_of


class Move(NamedTuple):
    kind: str
    """`owner` or `layer`."""
    before: str | None
    after: str | None
    files: list[str]


def moves(snapshot: Listing, live: Config, draft: Config) -> list[Move]:
    project = snapshot.project
    paths = [project.from_root(path) for path in snapshot.below(project.prefix)]
    files: dict[tuple[str, str | None, str | None], list[str]] = defaultdict(list)
    for old, new in zip(places_of(project, live, paths), places_of(project, draft, paths), strict=True):
        files["owner", old.owner, new.owner].append(old.path)
        if snapshot.is_source(project.from_top(old.path)):
            files["layer", live.layer_of(old.path), draft.layer_of(old.path)].append(old.path)
    found = [Move(*route, moved) for route, moved in files.items() if route[1] != route[2]]
    return sorted(found, key=lambda move: (move.kind != "owner", -len(move.files), move.files[0]))
