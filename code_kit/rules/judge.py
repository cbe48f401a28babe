"""The one judge: applies every import rule to a graph, whichever snapshot that was made of."""

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

from code_kit.index.graph.graph import Graph
from code_kit.rules.config.model import Config
from code_kit.rules.exceptions import Exceptions
from code_kit.rules.kinds import barrels, cycles, layers, modules, packages, reach, undeclared
from code_kit.rules.violation import Violation, merged

if TYPE_CHECKING:
    from code_kit.index.graph.indexed import IndexedGraph


def judge_tree(
    graph: "IndexedGraph", config: Config, exceptions: Exceptions | None = None, *, only: list[str] | None = None
) -> list[Violation]:
    """Every violation in a snapshot, or those of `only` some files. It parses just what a rule can need."""
    if config.modules or config.has_transitive_rules:
        graph.load_where()
    elif config.undeclared:
        graph.load([path for path in graph.column("SELECT source FROM files WHERE pending") if config.covers(path)])
    else:
        graph.load_where("layer IS NOT NULL")
    exceptions = exceptions or Exceptions(config)
    return _judge(graph, config, exceptions, only, cycles.violations(graph, config, exceptions, only))


def judge_files(graph: Graph, config: Config, paths: list[str]) -> list[Violation]:
    """The violations of some files that can be told without the rest of the tree, so no cycles or longer chains."""
    graph.load(paths)
    return _judge(graph, config, Exceptions(config), paths, ())


def _judge(
    graph: Graph, config: Config, exceptions: Exceptions, only: list[str] | None, in_cycles: Iterable[Violation]
) -> list[Violation]:
    wanted = set(only or ())

    def counts(violation: Violation) -> bool:
        source = violation.entry.source
        return (only is None or source in wanted) and not (config.ignore and config.ignore(source))

    direct = (kind.violations(graph, config) for kind in (layers, packages, barrels, modules, undeclared))
    found = [item for item in filter(counts, chain(*direct)) if not exceptions.excuse(item.entry.rule, item.found)]
    return merged(chain(found, filter(counts, chain(reach.violations(graph, config, exceptions), in_cycles))))
