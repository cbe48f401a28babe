"""Drafts a config for a project, and judges the project by it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from code_kit.index.algorithms.ordering import Pair
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.rules.config.model import Config
from code_kit.rules.drafting.glob_imports import glob_exceptions
from code_kit.rules.drafting.levels import merged_to_fit
from code_kit.rules.drafting.names import named_layers
from code_kit.rules.drafting.package_lists import with_packages_apart
from code_kit.rules.drafting.package_rules import ORDER_PREFIX, PackageRules
from code_kit.rules.drafting.partition import partition
from code_kit.rules.drafting.permissions import Permissions
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.drafting.unlayered import UNLAYERED, unlayered_rule
from code_kit.rules.exceptions import Exceptions
from code_kit.rules.judge import judge
from code_kit.rules.kinds.forbid.kind import Forbid
from code_kit.rules.kinds.layers import Layers
from code_kit.rules.kinds.registry import all_kinds
from code_kit.rules.rule import Document
from code_kit.rules.violation import Violation

_NO_CYCLES = {"why": "In a cycle, some file runs before what it imports is ready."}


class Draft(NamedTuple):
    document: Document
    order: list[str]
    """The layers, each after all whose values it may import."""
    sizes: Counter[str | None]
    """The files of each layer, and of none."""
    imports: int
    """All within the project."""
    rules: dict[str, list[Document]]
    """Only what was drafted, by its key in the config."""
    against: list[Violation]
    """Of those rules."""


def draft_config(workspace: Workspace, tree: Listing, config: Config) -> Draft:
    """Keeps all of `config` but its layers, and adds the other rules to those that it has."""
    survey = Survey(workspace.graph(config.graph_options, tree), config.ignore)
    parts = with_packages_apart(survey, partition(survey))
    layers = named_layers(survey, merged_to_fit(survey, parts))
    if len(layers) < 2:
        layers = {}
    permissions, packages = Permissions(survey, layers), PackageRules(survey, layers)
    drafted = {
        "layers": list(permissions.documents()),
        "modules": _without_repeats(packages.modules()),
        "forbid": [unlayered_rule(layers), *packages.forbid()] if layers else [],
    }
    rule_keys = {key for kind in all_kinds() for key in kind.schema}
    settings = {key: value for key, value in config.document.items() if key not in rule_keys}
    trial = Config(settings | drafted)
    violations = judge(workspace.graph(trial.graph_options, tree), trial)
    if permissions.allow_downward(_behind_barrels(survey, violations)):
        drafted["layers"] = list(permissions.documents())
        trial = Config(settings | drafted)
        violations = judge(workspace.graph(trial.graph_options, tree), trial)
    # `forbid` starts without a baseline: its first rule allows what is there today, and the others must hold.
    forbidden = [violation.entry for violation in violations if violation.entry.rule == Forbid.name]
    if layers:
        broken = {entry.name for entry in forbidden}
        drafted["forbid"] = [
            unlayered_rule(layers, (entry.target for entry in forbidden if entry.name == UNLAYERED)),
            *(rule for rule in drafted["forbid"][1:] if rule["name"] not in broken),
        ]
    others = [violation for violation in violations if violation.entry.rule != Forbid.name]
    drafted["exceptions"] = glob_exceptions(others)
    excuse = Exceptions(drafted).excuse
    against = [violation for violation in others if not excuse(violation.entry.rule, violation.found)]
    sizes = Counter(map(trial.layer_of, survey.files))
    return Draft(_added_to(config.document, drafted), permissions.order, sizes, len(survey.imports), drafted, against)


def _behind_barrels(survey: Survey, violations: list[Violation]) -> set[Pair]:
    """The layers that import each other through a barrel in no layer, such as the root's index.js.

    The survey sees only an import of the barrel, while the rules judge what it passes on.
    """
    direct = set(survey.imports)
    return {
        (found.source_layer or "", found.target_layer or "")
        for entry, found, *_ in violations
        if entry.rule == Layers.name and found.kind != "glob" and (entry.source, entry.target) not in direct
    }


def _added_to(config: Document, drafted: dict[str, list[Document]]) -> Document:
    """What an earlier draft put under `forbid` speaks of its layers, so it goes with them."""
    own = (rule for rule in config.get("forbid", ()) if not rule["name"].startswith((UNLAYERED, ORDER_PREFIX)))
    lists = {
        "modules": _without_repeats([*config.get("modules", ()), *drafted["modules"]]),
        "forbid": [*own, *drafted["forbid"]],
        "exceptions": [*config.get("exceptions", ()), *drafted["exceptions"]],
    }
    document: Document = {"version": 1} | config | {"layers": drafted["layers"]}
    document |= {key: rules for key, rules in lists.items() if rules or key in config}
    if not drafted["layers"]:  # The one rule that any project can have.
        document.setdefault("cycles", _NO_CYCLES)
    return document


def _without_repeats(rules: Iterable[Document]) -> list[Document]:
    return list({repr(rule): rule for rule in rules}.values())
