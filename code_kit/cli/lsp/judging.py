"""Judges the open files of a project in short steps, and repeats only the steps that an edit can affect."""

from collections.abc import Callable, Collection, Mapping

from code_kit.cli.lsp.documents import Document
from code_kit.cli.lsp.findings import Finding, unjudged_findings, violation_finding
from code_kit.index.graph.graph import Graph
from code_kit.index.snapshots.base import Snapshot, is_plain_source
from code_kit.index.snapshots.listing import hash_blob
from code_kit.index.workspace import Workspace
from code_kit.rules.baseline.file import Baseline
from code_kit.rules.baseline.matching import marked
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge
from code_kit.rules.kinds.kind import RuleKind


class _Part:
    """Kinds of rule that are judged in one step: one that needs the whole graph, or all those that do not."""

    def __init__(self, kinds: list[RuleKind], *, needs_whole_graph: bool) -> None:
        self.kinds = kinds
        self.needs_whole_graph = needs_whole_graph
        self.findings: dict[str, list[Finding]] = {}
        self.seen: dict[str, object] = {}
        """What it saw of each open file when it last judged them."""
        self.edited: set[str] = set()
        """The files of which it may now see something else."""
        self.is_outdated = True

    def view(self, graph: Graph, path: str) -> object:
        """All of a file's content that its verdicts on any file depend on."""
        imports = graph.imports([path])
        if self.needs_whole_graph:
            return [(it.specifier, it.type_only, edge) for it in imports if (edge := self.kinds[0].edge(it))]
        sees_loads = any(kind.sees_loads for kind in self.kinds)
        # A barrel that gains or loses a name changes what its importers import.
        written = [(found._replace(line=0), sees_loads and found.loads) for found in imports]
        return written, graph.problems([path]), graph.exports(path)


class Judging:
    """`documents` are the open source files, by their paths from the root. Whoever changes one says so."""

    def __init__(
        self, workspace: Workspace, config: Config, baseline: Baseline, documents: Mapping[str, Document]
    ) -> None:
        self.config = config
        self._workspace = workspace
        self._baseline = baseline
        self._documents = documents
        kinds = [part for kind in config.kinds for part in kind.for_edits() or [kind]]
        self._local = _Part([kind for kind in kinds if not kind.needs_whole_graph], needs_whole_graph=False)
        self._parts = [_Part([kind], needs_whole_graph=True) for kind in kinds if kind.needs_whole_graph]
        self._parts.append(self._local)
        self._judged: dict[str, Document] = {}
        """The version of each file that the first step last saw."""
        self._edited = dict.fromkeys(documents)
        self._has_index = False

    @property
    def is_done(self) -> bool:
        return not self._edited and not any(part.is_outdated or part.edited for part in self._parts)

    def findings(self, path: str) -> list[Finding]:
        return [finding for part in self._parts for finding in part.findings.get(path, ())]

    def edited(self, path: str) -> None:
        self._edited[path] = None
        for part in self._parts:
            part.edited.add(path)

    def closed(self, path: str) -> None:
        self._edited.pop(path, None)
        self._judged.pop(path, None)
        for part in self._parts:
            part.edited.discard(path)
            part.findings.pop(path, None)
            part.seen.pop(path, None)
            part.is_outdated = True

    def disk_changed(self) -> None:
        self._has_index = False
        for part in self._parts:
            part.is_outdated = True

    def step(self, show: Callable[[Collection[str]], None], must_pause: Callable[[], bool]) -> None:
        """Tells `show` the files whose findings may have changed or moved. An edited file's new imports go first."""
        if self._edited:
            path, _ = self._edited.popitem()
            self._judge_new_imports(path)
            show([path])
        else:
            self._workspace.ask(self._update_parts, show, must_pause)

    def snapshot(self) -> Snapshot:
        """The working tree as the editor shows it."""
        tree, from_top = self._workspace.tree, self._workspace.project.from_top
        # Any change to a bundler's config has all specifiers resolved anew, so it is left out while it is as saved.
        changes = {
            path: document.content
            for path, document in self._documents.items()
            if is_plain_source(path) or hash_blob(document.content, tree.hash_length) != tree.blobs.get(from_top(path))
        }
        listing: Snapshot = self._workspace.overlay(changes).listed()
        return listing

    def _judge_new_imports(self, path: str) -> None:
        """A first answer, without the index. The barrels behind a file's other imports may be hundreds of files."""
        document, earlier = self._documents[path], self._judged.get(path)
        self._judged[path] = document
        gained = document.gained_since(earlier)
        specifiers, problems = {found[1] for found in gained.imports}, document.extraction.problems
        old = self._local.findings.get(path, [])
        kept = [finding for finding in old if finding.still_holds(specifiers, {problem.line for problem in problems})]

        def new_findings(workspace: Workspace) -> list[Finding]:
            graph = workspace.partial_graph(self.config.graph_options, self.snapshot(), {path: gained})
            return self._findings_of(self._local, graph, [path])[path]

        if gained.imports or kept != old:
            self._local.findings[path] = kept + (self._workspace.ask(new_findings) if gained.imports else [])
            self._local.seen.pop(path, None)  # The part must confirm these, even if the edit is undone before it runs.

    def _update_parts(
        self, workspace: Workspace, show: Callable[[Collection[str]], None], must_pause: Callable[[], bool]
    ) -> None:
        """The parts share one graph, as opening it is most of their time."""
        options, snapshot = self.config.graph_options, self.snapshot()
        if not self._has_index:
            self._has_index = workspace.catch_up(options)
        extractions = {path: document.extraction for path, document in self._documents.items()}
        of_open_files = workspace.partial_graph(options, snapshot, extractions)
        for part in (part for part in self._parts if part.is_outdated or part.edited):
            seen = {path: part.view(of_open_files, path) for path in (extractions if part.is_outdated else part.edited)}
            if part.is_outdated or any(view != part.seen.get(path) for path, view in seen.items()):
                part.findings = self._findings_of(part, workspace.edited_graph(options, snapshot), self._documents)
                show(self._documents)
            part.seen |= seen
            part.is_outdated, part.edited = False, set()
            if must_pause():
                break

    def _findings_of(self, part: _Part, graph: Graph, paths: Collection[str]) -> dict[str, list[Finding]]:
        violations = judge(graph, self.config, paths, part.kinds)
        findings: dict[str, list[Finding]] = {path: [] for path in paths}
        for violation in marked(violations, self._baseline.known(graph), graph, self.config):
            path = violation.entry.source
            findings[path].append(violation_finding(violation, self._documents[path]))
        for path in filter(self.config.covers, paths) if part is self._local else ():
            findings[path] += unjudged_findings(graph, path, self._documents[path])
        return findings
