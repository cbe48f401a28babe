"""One language server with all rules on and two files open: how soon diagnostics follow an edit, and its memory."""

import re
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.language_client import LanguageClient, Message
from benchmarks.layers import relative_specifier
from benchmarks.measure import Scenario
from benchmarks.processes import CODE_KIT, Outcome, environment
from benchmarks.scenarios.all_rules import adopt_all_rules
from benchmarks.scenarios.common import bare_python, silent
from benchmarks.workspace import Workspace

NO_IMPORT, FORBIDDEN, CHAIN, CYCLE = EDITS = (
    "Edit, no import changes",
    "Edit, forbidden import",
    "Edit, forbidden chain",
    "Edit, closes a cycle",
)
EARLY, LATE = "Edit after the first 100", "Edit after 1,000 more"
_SECONDS_BETWEEN_KEYS = 0.05


class _Editor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, probe = workspace, workspace.probe
        self._texts = {probe.path: probe.text, probe.imported: probe.imported_text}
        self._edited = probe.path
        self.client = LanguageClient([CODE_KIT, "lsp"], workspace.root, environment())
        for path, text in self._texts.items():
            self.client.open(workspace.root / path, text)

    def prepare(self, label: str, pause: float = _SECONDS_BETWEEN_KEYS) -> Callable[[], Outcome]:
        """The run ends only with the diagnostic that is due, on the first line."""
        probe = self._workspace.probe
        path, target, rule = {
            NO_IMPORT: (probe.path, None, ""),
            FORBIDDEN: (probe.path, probe.forbidden, "layer"),
            CHAIN: (probe.path, probe.forbidden, "reach"),
            CYCLE: (probe.imported, probe.path, "cycle"),
        }[label]
        self.client.change(self._workspace.root / self._edited, self._texts[self._edited])
        self._wait_until_idle()
        time.sleep(pause)
        self._edited = path
        new_import = target and self._workspace.new_import(relative_specifier(path, target))
        return partial(self._edit, path, (new_import or f"let {self._workspace.unique()};\n") + self._texts[path], rule)

    def after_edits(self, name: str, count: int) -> Scenario:
        """They are made once, before its untimed run, of which the memory is recorded."""
        waiting = zip(range(count), cycle(EDITS), strict=False)

        def prepare() -> Callable[[], Outcome]:
            for _, label in waiting:
                self.prepare(label, pause=0)()
            return self.prepare(FORBIDDEN)

        return Scenario(name, prepare, silent)

    def _edit(self, path: str, text: str, rule: str) -> Outcome:
        def are_due(diagnostics: list[Message]) -> bool:
            return not rule or any(
                it["code"].startswith(rule) and not it["range"]["start"]["line"] for it in diagnostics
            )

        start = time.perf_counter()
        self.client.diagnostics(self.client.change(self._workspace.root / path, text), are_due)
        seconds = time.perf_counter() - start
        self._wait_until_idle()  # Or it would compete with the next scenario.
        return Outcome(0, "", "", seconds, False, self._peak_megabytes())

    def _wait_until_idle(self) -> None:
        """The server finishes judging before it answers this."""
        past_the_end = {end: {"line": 100_000, "character": 0} for end in ("start", "end")}
        document = {"uri": (self._workspace.root / self._edited).as_uri()}
        self.client.request(
            "textDocument/codeAction", textDocument=document, range=past_the_end, context={"diagnostics": []}
        )

    def _peak_megabytes(self) -> float | None:
        status = Path(f"/proc/{self.client.process.pid}/status")
        peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
        return round(int(peak[1]) / 1024, 1) if peak else None


def scenarios(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    adopt_all_rules(workspace)
    editor = _Editor(workspace)
    return [
        bare_python(workspace)._replace(finish=editor.client.close),
        *(Scenario(label, partial(editor.prepare, label), silent) for label in EDITS),
        editor.after_edits(EARLY, 100),
        editor.after_edits(LATE, 1000),
    ]
