"""All that one editor has open. Each file belongs to the project around it, so any number of roots are served."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable

from lsprotocol import types
from pygls.uris import to_fs_path

from code_kit.cli.lsp.documents import Document
from code_kit.cli.lsp.editor import Editor
from code_kit.cli.lsp.edits import Changes, quick_fixes, rename_changes
from code_kit.cli.lsp.project import OpenProject
from code_kit.index.project import CONFIG_PATH, Project, locate

# Not every editor watches files, and none watches all that count, so the disk is also looked at unasked.
_SECONDS_BETWEEN_LOOKS = (2, 60)
_PAUSE_PER_LOOK = 40  # As a multiple of the time that a look takes.
_PAUSE_AFTER_EVENT = 3  # Likewise, for a build that keeps writing.
_PAUSE_PER_IDLE_SECOND = 0.1


class Session:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._documents: dict[str, Document] = {}
        self._places: dict[str, tuple[OpenProject, str]] = {}
        """The project and the path of each document that has a config above it."""
        self._projects: dict[Project, OpenProject] = {}
        self._last_event = self._last_look = time.monotonic()
        self._look_seconds = 0.0
        self._may_have_changed = False

    def update(self, document: Document) -> None:
        """For a file that was opened or edited."""
        is_new = document.uri not in self._documents
        self._may_have_changed |= is_new
        self._last_event = time.monotonic()
        self._documents[document.uri] = document
        if is_new:
            self._place(document.uri)
        elif place := self._places.get(document.uri):
            place[0].update(place[1], document)

    def close(self, uri: str) -> None:
        self._documents.pop(uri, None)
        if place := self._places.pop(uri, None):
            place[0].remove(place[1])

    def changed_on_disk(self, uris: Iterable[str]) -> None:
        for uri in uris:
            place = self._places.get(uri)
            is_held = place and place[0].holds_content_of(place[1])
            if not is_held and "/node_modules/" not in uri and "/.git/" not in uri:
                self._may_have_changed = True

    def quick_fixes(self, uri: str, selection: types.Range) -> list[types.CodeAction]:
        if not (place := self._places.get(uri)):
            return []
        self._finish(place[0])
        return quick_fixes(*place, selection, self._editor)

    def rename(self, renames: Iterable[types.FileRename]) -> Changes:
        moves: dict[Project, dict[str, str]] = defaultdict(dict)
        for rename in renames:
            old, new = to_fs_path(rename.old_uri), to_fs_path(rename.new_uri)
            if old and new and (project := _project_around(old)) and not _entry(project, new).startswith("../"):
                moves[project][_entry(project, old)] = _entry(project, new)
        changes: Changes = {}
        for project, own in moves.items():
            opened = self._opened(project)
            opened.look_at_disk()
            self._finish(opened)
            changes |= rename_changes(opened, own, self._editor)
        return changes

    def work(self, must_pause: Callable[[], bool] = lambda: False) -> float | None:
        """Does one short piece. Gives the seconds until there is more, or None if only the editor can bring any."""
        if busy := [opened for opened in self._projects.values() if opened.has_work]:
            busy[0].step(must_pause)
            return 0
        if not self._documents and not self._projects:
            return None
        if (wait := self._next_look() - time.monotonic()) > 0:
            return wait
        self._look()
        return 0

    def _next_look(self) -> float:
        if self._may_have_changed:
            return self._last_look + _PAUSE_AFTER_EVENT * self._look_seconds
        cost = self._look_seconds + sum(opened.failed_after for opened in self._projects.values())
        least, most = _SECONDS_BETWEEN_LOOKS
        idle_pause = min((self._last_look - self._last_event) * _PAUSE_PER_IDLE_SECOND, most)
        return self._last_look + max(least, _PAUSE_PER_LOOK * cost, idle_pause)

    def _look(self) -> None:
        started = self._last_look = time.monotonic()
        self._may_have_changed = False
        for uri in self._documents:
            self._place(uri)  # A config may have come or gone.
        for project, opened in list(self._projects.items()):
            if opened.has_documents:
                opened.look_at_disk()
            else:
                self._projects.pop(project).close()
        self._last_look = time.monotonic()
        self._look_seconds = self._last_look - started

    def _place(self, uri: str) -> None:
        location = to_fs_path(uri)
        project = _project_around(os.path.realpath(location)) if location else None
        old = self._places.pop(uri, None)
        new = (self._opened(project), project.relative(location)) if project and location else None
        if old and old != new:
            old[0].remove(old[1])
        if new:
            self._places[uri] = new
            if old != new:
                new[0].update(new[1], self._documents[uri])

    def _opened(self, project: Project) -> OpenProject:
        if project not in self._projects:
            self._projects[project] = OpenProject(project, self._editor)
        return self._projects[project]

    def _finish(self, opened: OpenProject) -> None:
        while opened.has_work:
            opened.step()


def _project_around(location: str) -> Project | None:
    """None where there is no config, and so nothing to do."""
    project = locate(os.path.dirname(location))
    return project if os.path.lexists(project.absolute(CONFIG_PATH)) else None


def _entry(project: Project, location: str) -> str:
    """The path from the root. If it is a symbolic link, that is what gets renamed, and not its target."""
    folder, name = os.path.split(os.path.normpath(location))
    return f"{project.relative(folder)}/{name}".removeprefix("/")
