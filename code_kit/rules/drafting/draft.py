"""Drafts a config for a project, and judges the project by it."""

from collections import Counter
from typing import NamedTuple

from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.rules.config.model import Config
from code_kit.rules.drafting.independence import independence_rules
from code_kit.rules.drafting.levels import merged_to_fit
from code_kit.rules.drafting.names import named_layers
from code_kit.rules.drafting.package_lists import with_packages_apart
from code_kit.rules.drafting.partition import partition
from code_kit.rules.drafting.permissions import Permissions
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.judge import judge
from code_kit.rules.kinds.registry import KINDS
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
    rules: Config
    """Only what was drafted."""
    against: list[Violation]
    """Of those rules."""


def draft_config(workspace: Workspace, tree: Listing, config: Config) -> Draft:
    """Keeps all of `config` but its layers, and adds the other rules to those that it has."""
    survey = Survey(workspace.graph(config.graph_options, tree), config.ignore)
    parts = with_packages_apart(survey, partition(survey))
    layers = named_layers(survey, merged_to_fit(survey, parts))
    if len(layers) < 2:
        layers = {}
    permissions = Permissions(survey, layers)
    drafted: Document = {"layers": list(permissions.documents())}
    if modules := independence_rules(survey, layers.values()):
        drafted["modules"] = modules
    rule_keys = {key for kind in KINDS.values() for key in kind.schema}
    rules = Config({key: value for key, value in config.document.items() if key not in rule_keys} | drafted)
    against = judge(workspace.graph(rules.graph_options, tree), rules)
    document: Document = {"version": 1} | config.document | {"layers": drafted["layers"]}
    for key in sorted(drafted.keys() - {"layers"}):
        kept = document.get(key, [])
        document[key] = [*kept, *(rule for rule in drafted[key] if rule not in kept)]
    if not layers:  # The one rule that any project can have.
        document.setdefault("cycles", _NO_CYCLES)
    sizes = Counter(map(rules.layer_of, survey.files))
    return Draft(document, permissions.order, sizes, len(survey.imports), rules, against)
