"""The one judge: applies the import rules to a graph, whichever snapshot that was made of and however it is loaded."""

from collections.abc import Collection, Iterable

from code_kit.index.graph.graph import Graph
from code_kit.notes import Note
from code_kit.rules.config.model import Config
from code_kit.rules.kinds.kind import RuleKind
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.known import NONE_KNOWN, KnownEntries
from code_kit.rules.verdicts import violations_by_file
from code_kit.rules.violation import Violation, merged


def judge(
    graph: Graph, config: Config, only: Collection[str] | None = None, kinds: Iterable[RuleKind] | None = None
) -> list[Violation]:
    """Every violation, or those of `only` some files or of some `kinds`. Just what a rule can need is parsed."""
    return violations_in(scope_of(graph, config, only), config.kinds if kinds is None else kinds)


def scope_of(
    graph: Graph, config: Config, only: Collection[str] | None = None, *, known: KnownEntries = NONE_KNOWN
) -> Scope:
    scope = Scope(graph, config.document, config.ignore, only)
    scope.known = known
    return scope


def violations_in(scope: Scope, kinds: Iterable[RuleKind]) -> list[Violation]:
    parts = [part for kind in kinds for part in kind.for_edits() or [kind]]
    # Those that need all files go first, so that the files are parsed in one go.
    violations = [found for kind in parts if kind.needs_whole_graph for found in kind.violations(scope)]
    by_file = [kind for kind in parts if not kind.needs_whole_graph]
    if by_file and scope.only is None and not scope.borrowed_tags:
        violations += violations_by_file(scope, by_file)
    else:
        violations += (found for kind in by_file for found in kind.violations(scope))
    wanted = (found for found in violations if scope.wants(found.entry.source))
    return merged(
        found for found in wanted if not scope.exceptions.excuse(found.entry.rule, found.found, found.entry.name)
    )


def settings_problems(scope: Scope, config: Config) -> list[Note]:
    """The broken files on which resolution depends, and the tags if the rules go by them."""
    return scope.graph.settings_problems() + (scope.manifests.problems() if config.uses_tags else [])
