"""The one judge: applies every import rule to a graph, whichever snapshot that was made of."""

from itertools import chain
from typing import TYPE_CHECKING

from code_kit.index.graph import Graph
from code_kit.rules.config import Config
from code_kit.rules.exceptions import Exceptions
from code_kit.rules.kinds import barrels, cycles, layers, modules, packages, reach, undeclared
from code_kit.rules.violation import Violation, merged

if TYPE_CHECKING:
    from code_kit.index.indexed import IndexedGraph


def judge_tree(graph: "IndexedGraph", config: Config, exceptions: Exceptions | None = None) -> list[Violation]:
    """Every violation in a snapshot. Only the files that a rule can need are parsed."""
    if config.modules or config.has_transitive_rules:
        graph.load_where()
    elif config.undeclared:
        graph.load([path for path in graph.column("SELECT source FROM files WHERE pending") if config.covers(path)])
    else:
        graph.load_where("layer IS NOT NULL")
    return _judge(graph, config, exceptions or Exceptions(config), with_cycles=True)


def judge_files(graph: Graph, config: Config, paths: list[str]) -> list[Violation]:
    """The violations of some files that can be told without the rest of the tree, so no cycles or longer chains."""
    graph.load(paths)
    found = _judge(graph, config, Exceptions(config), with_cycles=False)
    return [violation for violation in found if violation.entry.source in paths]


def _judge(graph: Graph, config: Config, exceptions: Exceptions, *, with_cycles: bool) -> list[Violation]:
    direct = chain.from_iterable(
        kind.violations(graph, config) for kind in (layers, packages, barrels, modules, undeclared)
    )
    found = [
        violation
        for violation in direct
        if not config.ignore(violation.entry.source) and not exceptions.excuse(violation)
    ]
    transitive = chain(
        reach.violations(graph, config, exceptions), cycles.violations(graph, config, exceptions) if with_cycles else ()
    )
    return merged(found + [violation for violation in transitive if not config.ignore(violation.entry.source)])
