"""A project that has open files. It follows the disk, and shows what judging finds or why that failed."""

import time
from collections.abc import Callable, Iterable

from lsprotocol import types

from code_kit.analyzer.languages import WITH_IMPORTS
from code_kit.cli.lsp.config_errors import config_diagnostics
from code_kit.cli.lsp.documents import Anchor, Document, uri_of
from code_kit.cli.lsp.editor import Editor, cause_of
from code_kit.cli.lsp.findings import NOT_JUDGED, Finding, Hop
from code_kit.cli.lsp.judging import Judging
from code_kit.files import read_existing
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project
from code_kit.index.snapshots.base import is_plain_source
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.config.loading import load_config, required


class OpenProject:
    """Paths are from the root. The rules in force are the saved ones, as for the hook."""

    def __init__(self, project: Project, editor: Editor) -> None:
        self.project = project
        self.workspace = Workspace(project)
        self.sources: dict[str, Document] = {}
        self.judging: Judging | None = None
        """None until the config is read, and after a failure."""
        self.failed_after = 0.0
        """The seconds that the last step took, if it failed."""
        self._editor = editor
        self._open_config: Document | None = None
        self._saved: list[bytes | None] = []
        """The config and the baseline that `judging` was made with."""
        self._failure = ""
        self._must_start = True
        self._must_look = False

    @property
    def has_documents(self) -> bool:
        return bool(self.sources or self._open_config)

    @property
    def has_work(self) -> bool:
        return self._must_start or self._must_look or bool(self.judging and not self.judging.is_done)

    def update(self, path: str, document: Document) -> None:
        if path == CONFIG_PATH:
            self._show_config(document)
        elif path.endswith(WITH_IMPORTS):
            self.sources[path] = document
            if self.judging:
                self.judging.edited(path)
            else:
                self._publish([path] if self._failure else [])

    def remove(self, path: str) -> None:
        if path == CONFIG_PATH:
            self._show_config(None)
        elif document := self.sources.pop(path, None):
            self._editor.publish(document.uri, [])
            self._must_look = True  # It may have been saved while only its text counted.
            if self.judging:
                self.judging.closed(path)

    def holds_content_of(self, path: str) -> bool:
        """Whether only the editor's text counts, so that saving the file changes nothing."""
        return path in self.sources and is_plain_source(path)

    def look_at_disk(self) -> None:
        self._must_look = False
        if not self.judging or self._read_saved() != self._saved:
            self._must_start = True
            return
        try:
            held = {self.project.from_top(path) for path in self.sources if self.holds_content_of(path)}
            if self.workspace.has_changed(besides=held):
                self.workspace.refresh()
                self.judging.disk_changed()
        except Exception as error:
            self._fail(error)

    def step(self, must_pause: Callable[[], bool] = lambda: False) -> None:
        started = time.monotonic()
        try:
            if self._must_start:
                self._start()
            elif self._must_look:
                self.look_at_disk()
            elif self.judging:
                self.judging.step(self._publish, must_pause)
                if self._failure and self.judging.is_done:
                    self._failure = ""
                    self._publish(self.sources)
            self.failed_after = 0
        except Exception as error:
            self.failed_after = time.monotonic() - started
            self._fail(error)

    def close(self) -> None:
        for document in filter(None, [*self.sources.values(), self._open_config]):
            self._editor.publish(document.uri, [])
        self._editor.publish(uri_of(self.project, CONFIG_PATH), [])
        self.workspace.close()

    def shown_in(self, path: str) -> list[tuple[Finding, types.Diagnostic]]:
        findings = self.judging.findings(path) if self.judging else []
        if self._failure:
            findings.append(Finding(1, types.DiagnosticSeverity.Warning, NOT_JUDGED, f"Not judged: {self._failure}"))
        placed = ((finding, finding.range_in(self.sources[path])) for finding in findings)
        return [(finding, finding.diagnostic(where, self._location)) for finding, where in placed if where]

    def _start(self) -> None:
        self._must_start = self._must_look = False
        self._saved = self._read_saved()
        self._show_config(self._open_config)
        self.workspace.refresh()
        config, baseline = required(load_config(self.project)), load_baseline(self.project) or NO_BASELINE
        self.judging = Judging(self.workspace, config, baseline, self.sources)

    def _fail(self, error: Exception) -> None:
        """The next look at the disk starts over. A failure that comes back is not announced again."""
        self.judging = None
        if (cause := cause_of(error)) != self._failure:
            self._editor.show(f"nothing in {self.project.root} is judged. {cause}")
        self._failure = cause
        self._publish(self.sources)

    def _read_saved(self) -> list[bytes | None]:
        return [read_existing(self.project.absolute(path)) for path in (CONFIG_PATH, BASELINE_PATH)]

    def _show_config(self, opened: Document | None) -> None:
        """Its problems are shown while it is closed too."""
        saved = Document(uri_of(self.project, CONFIG_PATH), self._read_saved()[0] or b"", self._editor.codec)
        earlier, self._open_config = self._open_config or saved, opened
        document = opened or saved
        if earlier.uri != document.uri:
            self._editor.publish(earlier.uri, [])
        self._editor.publish(document.uri, config_diagnostics(document), document.version)

    def _publish(self, paths: Iterable[str]) -> None:
        for path in paths:
            document = self.sources[path]
            self._editor.publish(document.uri, [diagnostic for _, diagnostic in self.shown_in(path)], document.version)

    def _location(self, hop: Hop) -> types.Location:
        if (document := self.sources.get(hop.path)) and (where := document.range_at(Anchor(hop.specifier, 0))):
            return types.Location(document.uri, where)
        start = types.Position(hop.line - 1, 0)
        return types.Location(uri_of(self.project, hop.path), types.Range(start, start))
