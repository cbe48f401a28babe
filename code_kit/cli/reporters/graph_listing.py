"""A rolled-up graph as text and as JSON."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from code_kit.cli.reporters.terminal import printable, styled
from code_kit.index.queries.rollup import ADDED, Edge, Rollup
from code_kit.wording import counted

_MAX_NAME_COLUMN = 60


def graph_json(rollup: Rollup) -> dict[str, Any]:
    nodes = [
        {"id": node.id, "files": node.files} | ({"violations": node.violations} if node.violations else {})
        for node in rollup.nodes
    ]
    edges = [
        {"from": edge.source, "to": edge.target, "imports": edge.imports, "violations": edge.violations}
        | ({"change": edge.change} if edge.change else {})
        for edge in rollup.edges
    ]
    return {"nodes": nodes, "edges": edges}


def graph_lines(rollup: Rollup, by: str) -> Iterator[str]:
    """Each node, with what it imports most first."""
    outgoing = defaultdict(list)
    for edge in sorted(rollup.edges, key=lambda edge: -edge.imports):
        outgoing[edge.source].append(edge)
    for node in rollup.nodes:
        facts = ([] if by == "file" else [counted(node.files, "file")]) + _violations(node.violations)
        yield styled(f"{node.id}  ({', '.join(facts)})" if facts else node.id, "bold")
        width = min(max((len(printable(edge.target)) for edge in outgoing[node.id]), default=0), _MAX_NAME_COLUMN)
        for edge in outgoing[node.id]:
            line = f"  -> {printable(edge.target):{width}}  {edge_counts(edge)}"
            yield styled(line, "red") if edge.violations else line
    violations = sum(edge.violations for edge in rollup.edges) + sum(node.violations for node in rollup.nodes)
    totals = [counted(len(rollup.nodes), by), counted(len(rollup.edges), "dependency", "dependencies")]
    yield ", ".join(totals + _violations(violations)) + "."


def change_lines(changes: Rollup, by: str, base: str) -> Iterator[str]:
    for edge in changes.edges:
        sign, colour = ("+", "green") if edge.change == ADDED else ("-", "red")
        yield styled(f"{sign} {edge.source} -> {edge.target}  {edge_counts(edge)}", colour)
    added = sum(edge.change == ADDED for edge in changes.edges)
    removed = len(changes.edges) - added
    yield f"{counted(added, 'dependency', 'dependencies')} between {by}s added and {removed:,} removed since {base}."


def edge_counts(edge: Edge) -> str:
    return ", ".join([counted(edge.imports, "import"), *_violations(edge.violations)])


def _violations(count: int) -> list[str]:
    return [counted(count, "violation")] if count else []
