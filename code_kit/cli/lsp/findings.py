"""What is shown in a file. A finding stays with its import while the text around that changes."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from code_kit.cli.lsp.documents import Anchor, Document
from code_kit.cli.reporters.findings import target_text
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.rules.violation import Entry, Violation

SOURCE = "code-kit"
NOT_JUDGED = "not-judged"


class Hop(NamedTuple):
    """One import of a chain."""

    path: str
    line: int
    specifier: str
    target: str


class Finding(NamedTuple):
    place: Anchor | int
    """An import, or a line."""
    severity: Severity
    code: str
    message: str
    entry: Entry | None = None
    """Set for a violation."""
    chain: tuple[Hop, ...] = ()

    def still_holds(self, changed_specifiers: Collection[str], lines_with_problems: Collection[int]) -> bool:
        """As far as can be told from the text alone."""
        if isinstance(self.place, int):
            return self.place in lines_with_problems
        return self.place.specifier not in changed_specifiers

    def range_in(self, document: Document) -> types.Range | None:
        return document.range_of_line(self.place) if isinstance(self.place, int) else document.range_at(self.place)

    def diagnostic(self, where: types.Range, location_of: Callable[[Hop], types.Location]) -> types.Diagnostic:
        related = [types.DiagnosticRelatedInformation(location_of(hop), f"imports {hop.target}") for hop in self.chain]
        return types.Diagnostic(
            where, self.message, self.severity, self.code, source=SOURCE, related_information=related or None
        )


def violation_finding(violation: Violation, document: Document) -> Finding:
    """Call it while the violation's graph is open. It keeps nothing of that."""
    entry = violation.entry
    lines = [f"This file {violation.message}" + (" It is in the baseline." if violation.baselined else "")]
    if violation.why:
        lines.append(f"Why: {violation.why}")
    lines.append(violation.advice)
    severity = Severity.Hint if violation.baselined else Severity.Error if violation.blocks else Severity.Warning
    chain = violation.chain() if violation.chain else []
    hops = tuple(Hop(it.source, it.line, it.specifier, it.target or it.package or it.specifier) for it in chain)
    code = f"{entry.rule}:{entry.name}" if entry.name else entry.rule
    return Finding(_place(violation.found, document), severity, code, "\n".join(lines), entry, hops if hops[1:] else ())


def unjudged_findings(graph: Graph, path: str, document: Document) -> Iterator[Finding]:
    """They are mostly hints, since an import is unfinished or unresolved for as long as it is being typed."""
    for note in graph.problems([path]):
        severity = Severity.Warning if note.is_unread else Severity.Hint
        yield Finding(note.line, severity, NOT_JUDGED, f"Not judged: {note.message}.")
    for found in graph.imports([path], where.UNRESOLVED, where.AS_WRITTEN):
        message = f"Not judged: {found.specifier} -> {target_text(found)}."
        yield Finding(_place(found, document), Severity.Hint, NOT_JUDGED, message)


def _place(found: Import, document: Document) -> Anchor | int:
    """A violation of a whole file has no specifier."""
    return (found.specifier and document.anchor(found.line, found.specifier)) or found.line
