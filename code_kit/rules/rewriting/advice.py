"""Advice from the graph: the way out of one violation, ahead of what its rule says of all."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from code_kit.analyzer.extraction.found import Extraction
from code_kit.analyzer.languages import dialect_of
from code_kit.analyzer.loads import EAGER, NEVER
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.index.queries.followed import Followed
from code_kit.index.queries.groups import grouping
from code_kit.index.workspace import Workspace
from code_kit.rules.config.model import Config
from code_kit.rules.judge import judge
from code_kit.rules.kinds.cycles import cycle_rule_of, cycle_rules
from code_kit.rules.rewriting.entries import entries_around, layer_entries
from code_kit.rules.rewriting.origins import Offer, Origins
from code_kit.rules.rewriting.shared_layers import shared_layers
from code_kit.rules.violation import Violation
from code_kit.wording import listed
lazy from code_kit.analyzer.extraction.uses import used_only_as_types
lazy from code_kit.rules.rewriting.remedies import Remedies

_MAX_FINDINGS = 50
_MAX_OFFERS = 8
_MAX_FILES_FOR_AN_EDIT = 50


def advised(
    workspace: Workspace, graph: Graph, config: Config, violations: list[Violation], *, of_edit: bool = False
) -> list[Violation]:
    """The same violations. Those `of_edit` get advice that reads only the files near them."""
    first_of: dict[object, Violation] = {}
    for violation in (violation for violation in violations if not violation.baselined):
        key = (violation.entry.rule, violation.finding) if violation.finding else violation.entry
        first_of.setdefault(key, violation)
    adviser = _Adviser(workspace, graph, config, violations, of_edit)
    advice = {it.entry: adviser.advice(it) for it in islice(first_of.values(), _MAX_FINDINGS)}
    return [it._replace(advice=advice[it.entry]) if it.entry in advice else it for it in violations]


class _Adviser:
    def __init__(
        self, workspace: Workspace, graph: Graph, config: Config, violations: list[Violation], of_edit: bool
    ) -> None:
        self._workspace, self._graph, self._config, self._of_edit = workspace, graph, config, of_edit
        self._origins = Origins(graph, _MAX_FILES_FOR_AN_EDIT if of_edit else None)
        self._on_chains = {(it.entry.source, it.line) for it in violations if it.chain and it.entry.rule != "cycle"}

    def advice(self, violation: Violation) -> str:
        found = violation.found
        if found.state != "file" or found.kind not in ("import", "export"):
            return violation.advice
        if violation.chain:
            return self._on_chain(violation, violation.chain()) or violation.advice
        is_type = self._is_only_a_type(found)
        if is_type and not found.type_only and self._is_legal(found, found.specifier, _names(found), as_type=True):
            return "Only a type is used: write `import type`."
        if legal := self._legal_import(found):
            return legal
        if violation.entry.rule == "layer" and (move := self._move_to_shared_layer(found, is_type)):
            return f"Only a type is used: {move}" if is_type else f"{violation.advice} Or {move}"
        return violation.advice

    def _move_to_shared_layer(self, found: Import, is_type: bool) -> str | None:
        declaring = {self._origins.behind(found.target or "", name)[-1].path for name, _ in found.imported_names}
        if not is_type and any(self._graph.exports(path).stars for path in declaring):
            return None  # A name could not be followed past this barrel.
        if not (layers := shared_layers(self._graph, self._config, found, declaring, is_type)):
            return None
        what = "it" if is_type else listed(sorted(declaring), 2)
        sides = f"{found.source_layer} and {found.target_layer}"
        return f"move {what} to {listed(layers, 3)}, which both {sides} may import."

    def _on_chain(self, violation: Violation, chain: list[Import]) -> str | None:
        """An import along a cycle or a forbidden chain that loads more than it needs."""
        cycle = cycle_rule_of(self._config.document, violation)
        followed = cycle.followed if cycle else Followed()
        node_of = grouping(self._graph, cycle.by, cycle.depth) if cycle else str
        for position, hop in enumerate(chain):
            if hop.state != "file" or hop.kind != "import" or (hop.loads == NEVER and NEVER not in followed.loads):
                continue
            place = f"{hop.source}:{hop.line}"
            if not followed.takes_types and self._is_only_a_type(hop):
                return f"Only a type is used at {place}: write `import type`."
            names = [name for name, is_type in hop.imported_names if not is_type or NEVER in followed.loads]
            origins = list(dict.fromkeys(self._origins.behind(hop.target or "", name)[-1].path for name in names))
            # Between groups, one import of a chain need not start at the file at which the last one ended.
            ends = (path for later in (chain if cycle else chain[position:]) for path in (later.source, later.target))
            is_detour = origins and {node_of(path) for path in ends if path}.isdisjoint(map(node_of, origins))
            if is_detour and not (self._of_edit and self._leads_to(followed, origins, chain[-1].source, hop.source)):
                direct = [self._remedies.spell(hop, path) for path in origins]
                if all(direct):
                    way = f"{listed(names, 3)} from {listed(filter(None, direct), 3)}"
                    fix = "" if self._of_edit else " `code-kit fix` does that where it is enough."
                    return f"{place} goes through a barrel: import {way} instead.{fix}"
        return None

    def _legal_import(self, found: Import) -> str | None:
        """Another file that exports the same things, and may be imported."""
        names = [name for name, _ in found.imported_names]
        if "*" in names:
            return None
        ways: dict[str, list[str]] = {}
        for name, is_type in found.imported_names:
            for offer in islice(self._offers(found, name), _MAX_OFFERS):
                if (is_type or not offer.type_only) and (specifier := self._legal_specifier(found, offer, is_type)):
                    ways.setdefault(specifier, []).append(name if offer.name == name else f"{offer.name} as {name}")
                    break
            else:
                return None
        imports = " and ".join(f"{listed(items, 3)} from {specifier}" for specifier, items in ways.items())
        return f"Import {imports}, which is allowed."

    def _offers(self, found: Import, name: str) -> Iterator[Offer]:
        target = found.target or ""
        yield from reversed(self._origins.behind(target, name)[1:])
        if (found.source, found.line) not in self._on_chains:  # Such a file would lead on to the target.
            files = [*entries_around(self._graph, self._config, target, found.source), *self._passers(found)]
            yield from self._origins.in_front(
                target, name, [path for path in dict.fromkeys(files) if path != found.source]
            )

    def _passers(self, found: Import) -> list[str]:
        """The files of the layers that the importer may import which may pass on names of the target's layer."""
        layer = self._config.layers.get(found.source_layer or "")
        allowed = layer.document["mayImport"] if layer else ()
        if self._of_edit:
            near = {
                *self._graph.targets([found.source], where.OF_A_FILE),
                *layer_entries(self._graph, self._config, allowed),
            }
            files = sorted(path for path in near if self._config.layer_of(path) in allowed)
            return [path for path in files if self._graph.re_exports.passed_on([path])]
        return [
            it.source
            for it in self._across_layers
            if it.source_layer in allowed and it.target_layer == found.target_layer
        ]

    @cached_property
    def _across_layers(self) -> list[Import]:
        crosses = where.leaves_layers(dict.fromkeys(self._config.layers, ()))
        return self._graph.imports(where.IN_A_LAYER, where.PASSED_ON, crosses) if self._config.layers else []

    def _legal_specifier(self, found: Import, offer: Offer, is_type: bool) -> str | None:
        layer, other = self._config.layers.get(found.source_layer or ""), self._config.layer_of(offer.path)
        if layer and other and other not in (layer.name, *layer.document["mayImport"]) and not is_type:
            return None  # Most end here, before the settings are read that spelling needs.
        specifier = self._remedies.spell(found, offer.path)
        if not specifier or not self._is_legal(found, specifier, offer.name, as_type=is_type):
            return None
        cycles = {rule.followed for rule in cycle_rules(self._config.document)}
        searches = (followed for followed in cycles if not is_type or followed.takes_types)
        return None if any(self._leads_to(followed, [offer.path], found.source) for followed in searches) else specifier

    def _is_legal(self, found: Import, specifier: str, names: str, *, as_type: bool) -> bool:
        """By the rules that one import is enough for."""
        other = (found.line, specifier, found.kind, as_type, names, False, NEVER if as_type else EAGER, ())
        given = {found.source: Extraction([other], [], found.directive)}
        trial = self._workspace.partial_graph(self._graph.options, self._graph.snapshot, given)
        kinds = [kind for kind in self._config.for_edits.kinds if not kind.needs_whole_graph]
        return not judge(trial, self._config, [found.source], kinds)

    def _is_only_a_type(self, found: Import) -> bool:
        if found.loads == NEVER or all(is_type for _, is_type in found.imported_names):
            return True
        tsconfig = self._graph.resolver.importer(self._graph.project.from_top(found.source)).tsconfig
        if not tsconfig or not tsconfig.emit.keeps_unused:
            return False
        uses = used_only_as_types(self._graph.snapshot.content(found.source) or b"", dialect_of(found.source))
        return (found.line, found.specifier, False) in (use[:3] for use in uses)

    def _leads_to(self, followed: Followed, starts: list[str], *ends: str) -> bool:
        seen: set[str] = set()
        level = set(starts)
        while level and level.isdisjoint(ends):
            seen |= level
            level = self._graph.targets(level, where.OF_A_FILE, *followed.written()) - seen
        return bool(level)

    @cached_property
    def _remedies(self) -> Remedies:
        return Remedies(self._graph)


def _names(found: Import) -> str:
    return ",".join(name for name, _ in found.imported_names)
