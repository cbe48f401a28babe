"""The graph between groups of files, with the violations marked on it."""

from code_kit.errors import UserError
from code_kit.index.git.branches import merge_base
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.arguments import select
from code_kit.index.queries.groups import grouping
from code_kit.index.queries.rollup import Explanation, Framing, Mark, Side, as_written, is_drawn, mark_at
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge


def sides_of(
    graphs: list[Graph], config: Config, by: str, depth: int, focus: tuple[str, ...], exclude: tuple[str, ...]
) -> list[Side]:
    """`focus` and `exclude` are selectors. What they name may exist in any of the graphs."""
    for graph in graphs:
        graph.load(where.ALL)
    is_excluded = select(exclude, *graphs, is_optional=True).has_file if exclude else None
    is_focused = select(focus, *graphs).has_file if focus else None
    return [
        Side(graph, Framing(grouping(graph, by, depth), is_excluded, is_focused), _marks(graph, config))
        for graph in graphs
    ]


def tree_since(snapshot: Listing, ref: str) -> Listing:
    base = merge_base(snapshot.project, ref, snapshot.commit)
    if base is None:
        raise UserError("--since needs a branch or a commit of a git repository, as in: --since origin/main")
    return commit_tree(snapshot.project, base)


def _marks(graph: Graph, config: Config) -> list[Mark]:
    violations = judge(graph, config)
    # A cycle or a chain has its imports as they are written, and may have very many.
    written = as_written(graph, [it.found for it in violations if not (it.chain and is_drawn(it.found))])
    return [
        mark_at(written.get(it.found, it.found), Explanation(it.entry.rule_words, it.mode, it.message, it.why))
        for it in violations
    ]
