"""A rolled-up graph for Graphviz and for Mermaid. Nodes get made-up ids, so a name only ever stands in a label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.cli.reporters.findings import LOADS_MARKS
from code_kit.cli.reporters.terminal import printable
from code_kit.index.algorithms.cuts import find_tangles
from code_kit.index.queries.rollup import ADDED, REMOVED, Edge, Node, Rollup
from code_kit.wording import counted

# The defaults of `maxEdges` and `maxTextSize` in Mermaid 11. A diagram cannot raise them itself.
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000
_RED, _AMBER, _GREEN, _GREY = "#d1242f", "#bf8700", "#1a7f37", "#8c959f"


class _Arrow(NamedTuple):
    """Its label says all that its colour does."""

    source: str
    target: str
    label: str
    colour: str
    is_dashed: bool
    """Such an arrow has no say in the order of the nodes."""


def dot_lines(rollup: Rollup, by: str) -> Iterator[str]:
    yield "digraph imports {"
    yield '  graph [rankdir=LR, bgcolor="white"];'
    yield f'  node [shape=box, style="rounded,filled", fillcolor="#f6f8fa", color="{_GREY}", fontname="Helvetica"];'
    yield '  edge [fontname="Helvetica", fontsize=10, arrowsize=0.7];'
    for number, node in enumerate(rollup.nodes):
        label = "\\n".join(map(_dot_text, _label(node, by)))
        outline = f', color="{_RED}"' if node.violations else ""
        yield f'  n{number} [label="{label}"{outline}];'
    for arrow in _arrows(rollup):
        style = ", style=dashed, constraint=false" if arrow.is_dashed else ""
        if arrow.colour != _GREY:
            style += f', fontcolor="{arrow.colour}"'
        yield f'  {arrow.source} -> {arrow.target} [label="{arrow.label}", color="{arrow.colour}"{style}];'
    yield "}"


def mermaid_lines(rollup: Rollup, by: str) -> Iterator[str]:
    yield "flowchart LR"
    for number, node in enumerate(rollup.nodes):
        yield f'  n{number}["{"<br>".join(map(_mermaid_text, _label(node, by)))}"]'
        if node.violations:
            yield f"  style n{number} stroke:{_RED}"
    arrows = list(_arrows(rollup))
    for arrow in arrows:
        yield f'  {arrow.source} {"-.->" if arrow.is_dashed else "-->"}|"{arrow.label}"| {arrow.target}'
    for colour in (_RED, _AMBER, _GREEN):
        if numbers := [str(number) for number, arrow in enumerate(arrows) if arrow.colour == colour]:
            yield f"  linkStyle {','.join(numbers)} stroke:{colour},stroke-width:2px"


def fits_mermaid(rollup: Rollup, lines: list[str]) -> bool:
    return len(rollup.edges) <= _MERMAID_EDGES and sum(len(line) + 1 for line in lines) <= _MERMAID_CHARACTERS


def _label(node: Node, by: str) -> Iterator[str]:
    yield printable(node.id)
    if by != "file":
        yield counted(node.files, "file")
    if node.violations:
        yield counted(node.violations, "violation")


def _arrows(rollup: Rollup) -> Iterator[_Arrow]:
    ids = {node.id: f"n{number}" for number, node in enumerate(rollup.nodes)}
    # A comparison holds only the changed edges, which tell nothing about cycles.
    unchanged = [edge for edge in rollup.edges if not edge.change]
    # Violations weigh next to nothing, so that they are the imports that point the wrong way.
    weights = {(edge.source, edge.target): 2 * max(edge.imports - edge.violations, 0) + 1 for edge in unchanged}
    cut = {pair for tangle in find_tangles(weights) for pair in tangle.cut}
    for edge in rollup.edges:
        closes_cycle = (edge.source, edge.target) in cut
        facts = [f"{edge.change or ''} {edge.imports}".strip()]
        if edge.loads in LOADS_MARKS:
            facts.append(LOADS_MARKS[edge.loads])
        if edge.violations:
            facts.append(counted(edge.violations, "violation"))
        if closes_cycle:
            facts.append("closes a cycle")
        is_dashed = closes_cycle or edge.change == REMOVED
        yield _Arrow(ids[edge.source], ids[edge.target], ", ".join(facts), _colour(edge, closes_cycle), is_dashed)


def _colour(edge: Edge, closes_cycle: bool) -> str:
    if edge.violations and edge.change != REMOVED:
        return _RED
    return _AMBER if closes_cycle else _GREEN if edge.change == ADDED else _GREY


def _dot_text(text: str) -> str:
    """Graphviz expands entities in a label, and after them escapes such as `\\N`."""
    return re.sub(r'["&#]', lambda char: f"&#{ord(char[0])};", text).replace("\\", "\\\\")


def _mermaid_text(text: str) -> str:
    """Mermaid reads a label as Markdown with HTML, so all that could mean something becomes an entity."""
    return re.sub(r"[^\w ./@-]|_|^[ -]|\.(?= )|(?<=www)\.|(?<=\w)@", lambda char: f"#{ord(char[0])};", text)
