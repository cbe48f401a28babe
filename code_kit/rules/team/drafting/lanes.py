"""Drafts a lane for each workspace package, and leaves the rest of the files to the lead."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.manifests import DEPENDENCY_FILES
from code_kit.analyzer.resolution.workspaces import Workspaces
from code_kit.errors import UserError
from code_kit.index.snapshots.listing import Listing
from code_kit.paths import below, join, parent, upwards
from code_kit.rules.config.model import Config
from code_kit.rules.drafting.layer import literal, names_for
from code_kit.rules.rule import Document
from code_kit.rules.team.ownership import LEAD, Team

MAX_LANES = 20


def with_lanes(snapshot: Listing, document: Document) -> Document:
    """A package that already has an owner keeps it, and a `lead` that is there stays as it is."""
    project, packages = snapshot.project, _outermost(_package_folders(snapshot))
    if not packages:
        raise UserError(
            "--lanes drafts a lane for each workspace package, and this project has none. "
            'Run code-kit init without it, and add "lead" and "lanes" to the draft by hand.'
        )
    team = Team(project, Config(document))
    owned = {folder for folder in packages if team.owner_of(f"{folder}/package.json")}
    folders = _few_enough(snapshot, packages - owned, owned)
    lanes: Document = dict(document.get("lanes", {}))
    # git cannot have both the branch main and the branch main/st-1.
    taken = {LEAD, *team.protected_branches, *lanes}
    taken |= {lane.agent.removesuffix("-engineer") for lane in team.lanes.values()}
    for folder in sorted(folders):
        name = next(name for name in _names(folder) if name not in taken)
        taken.add(name)
        lanes[name] = {"agent": f"{name}-engineer", "paths": [_all_in(folder)]}
    if "lead" in document:
        return document | {"lanes": lanes}
    lockfiles = (
        name for name in sorted(DEPENDENCY_FILES) if "lock" in name and snapshot.is_file(project.from_top(name))
    )
    shared = list(dict.fromkeys([*document.get("anyActor", ()), *lockfiles]))
    return document | {"lead": {"paths": _around(snapshot, folders | owned)}, "anyActor": shared, "lanes": lanes}


def slug(name: str) -> str:
    """A name that is fit for a branch, an agent and a file."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "package"


def _package_folders(snapshot: Listing) -> set[str]:
    root, workspaces = snapshot.project.prefix[:-1], Workspaces(Finder(snapshot))
    members = {folder for above in upwards(root) for named in workspaces.members(above).values() for folder in named}
    return set(filter(None, (below(folder, root) for folder in members)))


def _outermost(folders: set[str]) -> set[str]:
    return {folder for folder in folders if folders.isdisjoint(upwards(parent(folder)))}


def _few_enough(snapshot: Listing, folders: set[str], owned: set[str]) -> set[str]:
    """Lets a folder stand for its packages. That with the smallest goes first, so that the main code stays divided."""
    sources = (snapshot.project.from_root(path) for path in filter(snapshot.is_source, snapshot.paths))
    files = Counter(folder for path in sources for folder in upwards(parent(path)))
    off_limits = {"", *(above for folder in owned for above in upwards(folder))}
    while len(folders) > MAX_LANES:
        siblings = Counter(holder for folder in folders if (holder := parent(folder)) not in off_limits)
        if not siblings:
            break
        sizes = {holder: files[holder] // number for holder, number in siblings.items()}
        smallest = min(sizes.values())
        folders = _outermost(folders | {holder for holder, size in sizes.items() if size == smallest})
    return folders


def _names(folder: str) -> Iterator[str]:
    names = [slug(name) for name in names_for(folder)]
    return chain(names, (f"{names[-1]}-{number}" for number in count(2)))


def _around(snapshot: Listing, packages: set[str]) -> list[str]:
    """Globs for everything outside the packages. `lead.paths` has no way to leave something out."""
    holders = {above for folder in packages for above in upwards(parent(folder))}
    globs = {"*"}
    project = snapshot.project
    for folder in {parent(project.from_root(path)) for path in snapshot.below(project.prefix)}:
        if folder in holders:
            globs.add(join(literal(folder), "*"))
        elif packages.isdisjoint(upwards(folder)):
            globs.add(_all_in(next(above for above in upwards(folder) if parent(above) in holders)))
    return sorted(globs - {".claude/**"})


def _all_in(folder: str) -> str:
    return f"{literal(folder)}/**"
