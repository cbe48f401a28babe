"""The tags, names and borders that another snapshot gives a snapshot's projects. Rules go by all three."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from code_kit.index.queries.tags import Manifests
from code_kit.index.snapshots.base import Snapshot
from code_kit.paths import basename, below, join, parent, upwards

NamesOf = Callable[[Manifests, str], list[str]]
"""`Manifests.tags_of`, `package_of` or `starts_here`."""


class BorrowedTags(Manifests):
    """A new project keeps its own."""

    def __init__(
        self, snapshot: Snapshot, lender: Snapshot, paths_there: Callable[[], Mapping[str, str]] = dict
    ) -> None:
        """`paths_there` gives the other snapshot's paths of the files that have moved."""
        super().__init__(snapshot)
        self._lender = Manifests(lender)
        self._paths_there = paths_there

    def tags_of(self, folder: str) -> list[str]:
        return self._borrowed(Manifests.tags_of, folder)

    def package_of(self, folder: str) -> list[str]:
        return self._borrowed(Manifests.package_of, folder)

    def starts_here(self, folder: str) -> list[str]:
        return self._borrowed(Manifests.starts_here, folder) if folder in self._folders else []

    def changes(self, names_of: NamesOf) -> Iterator[tuple[str, list[str], list[str]]]:
        """Each project whose names differ: its folder, those in the other snapshot, and its own."""
        for folder in sorted(self._folders):
            borrowed, own = sorted(set(self._borrowed(names_of, folder))), sorted(set(names_of(self, folder)))
            if borrowed != own and _has_folder(self.snapshot, folder):
                yield folder, borrowed, own

    def _borrowed(self, names_of: NamesOf, folder: str) -> list[str]:
        project = next(filter(self._folders.__contains__, upwards(folder)))
        if folder.startswith("..") or _has_folder(self._lender.snapshot, project):
            return names_of(self._lender, folder)
        if moved := self._folder_there(project):
            return names_of(self._lender, moved)
        # A new project inside another is no way out of that one's names.
        around = names_of(self._lender, project)
        return around if around and around != names_of(self._lender, "") else names_of(self, folder)

    @cached_property
    def _folders(self) -> set[str]:
        return {"", *map(parent, self.all())}

    def _all(self) -> list[str]:
        return [*super()._all(), *self._lender.all(), *self._as_if_moved()]

    def _as_if_moved(self) -> Iterator[str]:
        """Where the other snapshot's manifests would be, had they moved with their folders and not been deleted."""
        gone = {parent(path): basename(path) for path in self._lender.all()}
        gone = {folder: name for folder, name in gone.items() if not _has_folder(self.snapshot, folder)}
        for path, there in self._paths_there().items() if gone else ():
            for folder in filter(gone.__contains__, upwards(parent(there))):
                if path.endswith(rest := there.removeprefix(folder)):
                    yield join(path.removesuffix(rest), gone[folder])

    def _folder_there(self, folder: str) -> str | None:
        """The one that has been renamed to it, if any."""
        moves = ((below(path, folder), there) for path, there in sorted(self._paths_there().items()))
        old = (there.removesuffix(f"/{rest}") for rest, there in moves if rest and there.endswith(f"/{rest}"))
        return next((there for there in old if not _has_folder(self.snapshot, there)), None)


def _has_folder(snapshot: Snapshot, folder: str) -> bool:
    return snapshot.is_folder(snapshot.project.from_top(folder))
