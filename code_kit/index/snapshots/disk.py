"""The working tree, looked at only where asked. It costs the same in a repository of any size."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

from code_kit.documents import parse_json
from code_kit.files import read_file
from code_kit.globs import Globs, split_glob
from code_kit.index import git
from code_kit.index.project import Project, as_bytes, as_text, on_disk
from code_kit.index.snapshots.base import Overlay, Snapshot
from code_kit.index.snapshots.ignores import IgnoreRules
from code_kit.paths import basename, is_installed, join
lazy from code_kit.index.snapshots.listing import Listing


class Disk(Snapshot):
    def __init__(self, project: Project, ignores: IgnoreRules, list_files: Callable[[], Listing]) -> None:
        self.project = project
        self.changes: Overlay = {}
        self._folders: dict[str, dict[str, os.DirEntry[str]]] = {}
        self._searches: dict[tuple[str, str], list[str]] = {}
        self._failure: OSError | None = None
        self.ignores = ignores
        self._list_files = cache(list_files)
        self._by_lower_case = cache(self._names_by_lower_case)

    def listed(self) -> Listing:
        return self._list_files()

    def with_changes(self, changes: Overlay) -> Disk:
        changed = Disk(self.project, self.ignores, lambda: self.listed().with_changes(changes))
        changed.changes = {**self.changes, **changes}
        changed._folders, changed._searches = self._folders, self._searches
        changed.same_targets_as = self.unless_retargeted(changes)
        return changed

    def parse_json(self, data: bytes) -> Any:
        """So few files are read here that remembering them beats importing the parser."""
        return self.remembered(parse_json, data)

    def is_file(self, path: str) -> bool:
        if path in self.changes:
            return self.changes[path] is not None
        entry = self._entry(path)
        return entry is not None and (entry.is_symlink() or entry.is_file()) and not self.ignores.ignore(path)

    def is_folder(self, path: str) -> bool:
        is_proposed = any(content is not None and name.startswith(path + "/") for name, content in self.changes.items())
        return is_proposed or not path or self._holds_a_file(path)

    def in_any_case(self, path: str) -> str | None:
        proposed = (name for name in self.changes if name.lower() == path)
        return max(filter(self.is_file, [*self._spellings(path), *proposed]), default=None)

    def read(self, path: str) -> bytes:
        content = self.changes.get(path)
        return read_file(on_disk(self.project.top, path)) if content is None else content

    def link(self, path: str) -> str | None:
        entry = self._entry(path)
        is_link = (
            entry is not None and entry.is_symlink() and path not in self.changes and not self.ignores.ignore(path)
        )
        return as_text(os.readlink(os.fsencode(entry.path))) if entry and is_link else None

    def json_files(self, glob: str) -> list[str]:
        return list(self.json_texts(glob))

    def json_texts(self, glob: str) -> dict[str, bytes]:
        """It asks neither git nor each folder's entries, as a large workspace has a thousand manifests."""
        texts = {}
        for path in dict.fromkeys([*self._may_match(glob), *(path for path in self.changes if path.endswith(".json"))]):
            try:
                texts[path] = self.read(path)
            except OSError:
                continue
        return texts

    def all_below(self, folder: str, name: str) -> list[str]:
        """At least the files of a name. `folder` ends in a slash, or is empty."""
        if (folder, name) not in self._searches:
            self._searches[folder, name] = self._search(folder, name)
        return self._searches[folder, name]

    def entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        if folder not in self._folders:
            entries = {}
            entry = self._entry(folder) if folder else None
            if not folder or (entry and entry.is_dir(follow_symlinks=False)):
                try:
                    entries = {
                        entry.name if entry.name.isascii() else as_text(os.fsencode(entry.name)): entry
                        for entry in os.scandir(on_disk(self.project.top, folder))
                    }
                except OSError as error:
                    self._note(error)
            entries.pop("node_modules", None)
            is_nested_repository = entries.pop(".git", None) and folder and self.project.git_dir
            self._folders[folder] = {} if is_nested_repository else entries
        return self._folders[folder]

    def _holds_a_file(self, folder: str) -> bool:
        """At any depth, as git knows no empty folders."""
        paths = {join(folder, name): entry for name, entry in self.entries(folder).items()}
        if not paths or self.ignores.ignore(folder):
            return False
        files = [path for path, entry in paths.items() if not entry.is_dir(follow_symlinks=False)]
        if files and not self.is_file(files[0]):
            self.ignores.ask_about(files)
        return any(map(self.is_file, files)) or any(map(self._holds_a_file, sorted(paths.keys() - files)))

    def _note(self, error: OSError) -> None:
        """Any but that a file is missing may not happen again."""
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            self._failure = error

    def _search(self, folder: str, name: str) -> list[str]:
        if not self.project.git_dir:
            return [path for path in self.ignores.walk(folder[:-1]) if basename(path) == name]
        listed = git.run(self.project.top, "ls-files", "-z", "-co", "--exclude-standard", "--", as_bytes(folder or "."))
        return [path for path in git.fields(listed) if path.endswith(name) and not is_installed(path)]

    def _may_match(self, glob: str) -> list[str]:
        folder, rest = split_glob(glob)
        if "**" in rest:
            return self.all_below(folder, basename(glob))
        found = [folder[:-1]]
        for segment in filter(None, rest.split("/")):
            if "*" in segment or "?" in segment:
                matches = bool if segment == "*" else Globs([segment], below=False)
                found = [f"{path}/{name}".lstrip("/") for path in found for name in self.entries(path) if matches(name)]
            else:
                found = [f"{path}/{segment}" for path in found]
        return found

    def _spellings(self, path: str) -> list[str]:
        """The files and folders whose path in lower case is this one."""
        found = [""]
        for segment in path.split("/"):
            found = [join(folder, name) for folder in found for name in self._by_lower_case(folder).get(segment, ())]
        return found

    def _names_by_lower_case(self, folder: str) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.entries(folder):
            names.setdefault(name.lower(), []).append(name)
        return names

    def _entry(self, path: str) -> os.DirEntry[str] | None:
        # Going by a folder's entries keeps names case-sensitive on every file system, as they are in git.
        folder, _, name = path.rpartition("/")
        return self.entries(folder).get(name)
