"""What a repository's own manifests say of a folder: its package, its project, and its tags in Nx and Turborepo."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import filterfalse
from typing import Any

from code_kit.analyzer.resolution.finder import Finder, is_settings
from code_kit.analyzer.resolution.manifests import TAG_FILES
from code_kit.analyzer.resolution.packages import Packages
from code_kit.documents import field, parse_json, strings
from code_kit.index.queries.captures import at_or_below
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.snapshots.disk import Disk
from code_kit.notes import Note
from code_kit.paths import join, parent, upwards

Groups = dict[str, set[str]]
"""The paths under each name."""

_FEW_FOLDERS = 200  # Looking above so few is quicker than listing all the files.


def declared_tags(name: str, content: bytes | None) -> list[str]:
    """Those that one of TAG_FILES gives. One that cannot be read gives none."""
    try:
        document = parse_json(content or b"{}")
    except ValueError:
        return []
    holder = field(document, "nx", dict) if name == "package.json" else document
    return sorted(set(strings(field(holder, "tags", list))))


class Manifests:
    """Those of one snapshot. Paths are relative to the root, and sorted."""

    def __init__(self, snapshot: Snapshot, kept: Mapping[str, bytes] | None = None) -> None:
        """`kept` is what a finder knows of its settings."""
        self.snapshot = snapshot
        self._project = snapshot.project
        # The graph's own finder would tie the stored graph to these files, on which no import's target depends.
        self._finder = Finder(snapshot)
        self._finder.kept.update(kept or {})
        self._packages = Packages(self._finder)
        self.all = cache(self._all)

    def packages(self, paths: Sequence[str]) -> Groups:
        return self._grouped(paths, self.package_of)

    def tags(self, paths: Sequence[str]) -> Groups:
        return self._grouped(paths, self.tags_of)

    def tags_of(self, folder: str) -> list[str]:
        """Those of the Nx project and of the Turborepo package that a folder is in."""
        top = self._project.from_top(folder)
        return [*self._nearest(top, self._nx_tags), *self._nearest(top, self._turbo_tags)]

    def package_of(self, folder: str) -> list[str]:
        """Its name, in a list like the tags."""
        package = self._packages.project(self._project.from_top(folder))
        return [package.name or self._project.from_root(package.folder) or "."] if package else []

    def starts_here(self, folder: str) -> list[str]:
        """Which of a `package` and a `project` have this very folder as theirs."""
        top = self._project.from_top(folder)
        is_package = (self._packages.at(top) if folder else self._packages.nearest(top)) is not None
        # The package at the root is the workspace itself, whose configs every project may import.
        may_be_project = _is_below_the_root(folder) and (own := self._packages.project(top)) and own.folder == top
        is_project = self._is_nx_project(folder) or (
            may_be_project and not any(map(self._is_nx_project, upwards(folder)))
        )
        return [what for what, is_so in (("package", is_package), ("project", is_project)) if is_so]

    def dependencies(self) -> set[str]:
        """The packages that any package.json lists."""
        found = (self._packages.nearest(self._project.from_top(parent(path))) for path in ("", *self.all()))
        return {name for package in found if package for name in package.dependencies}

    def problems(self) -> list[Note]:
        """The files whose tags cannot be read, but for those that resolution reads and reports too."""
        for path in filterfalse(is_settings, self.all()):
            self._finder.settings(self._project.from_top(path))
        broken = sorted(item for item in self._finder.problems.items() if not is_settings(item[0]))
        return [Note(self._project.from_root(path), 0, "settings", problem) for path, problem in broken]

    def _all(self) -> list[str]:
        return [path for path in self.snapshot.listed().files() if path.endswith(TAG_FILES)]

    def _grouped(self, paths: Sequence[str], names_of: Callable[[str], list[str]]) -> Groups:
        folders = set(map(parent, paths))
        if len(folders) > _FEW_FOLDERS and not isinstance(self.snapshot, Disk):  # Listing the disk takes longer still.
            folders = {"", *map(parent, self.all()), *map(parent, at_or_below("..", paths))}
        groups: Groups = defaultdict(set)
        left = set(paths)
        for folder in sorted(folders, key=lambda folder: (not folder.startswith(".."), -len(folder))):
            own = left.intersection(at_or_below(folder, paths))
            left -= own
            for name in names_of(folder) if own else ():
                groups[name] |= own
        return groups

    def _nearest(self, folder: str, own_tags: Callable[[str], list[str] | None]) -> list[str]:
        """Each member of a workspace is a project too, so the tags from above end there."""
        passed: list[str] = []
        for above in upwards(folder):
            if (tags := own_tags(above)) is not None:
                return [] if tags and any(map(self._is_member, passed)) else tags
            passed.append(above)
        return []

    def _nx_tags(self, folder: str) -> list[str] | None:
        project, nx = self._read(folder, "project.json"), (self._read(folder, "package.json") or {}).get("nx")
        if project is None and nx is None:
            return None
        return strings(field(project, "tags", list) + field(nx, "tags", list))

    def _turbo_tags(self, folder: str) -> list[str] | None:
        settings = self._read(folder, "turbo.json") or self._read(folder, "turbo.jsonc")
        return None if settings is None else strings(field(settings, "tags", list))

    def _is_nx_project(self, folder: str) -> bool:
        """A package.json starts one only if the workspace lists it, or it has `nx`."""
        top = self._project.from_top(folder)
        if self.snapshot.is_file(join(top, "project.json")):
            return True
        package = self._packages.at(top)
        return package is not None and (
            "nx" in package.manifest or (_is_below_the_root(folder) and self._is_member(top))
        )

    def _is_member(self, folder: str) -> bool:
        package = self._packages.at(folder)
        members = self._packages.workspaces.members
        return bool(package and any(folder in members(root).get(package.name, ()) for root in upwards(parent(folder))))

    def _read(self, folder: str, name: str) -> dict[str, Any] | None:
        return self._finder.settings(join(folder, name))


def _is_below_the_root(folder: str) -> bool:
    return folder.partition("/")[0] not in ("", "..")
