"""How some groups of folders depend on each other, by their imports and by their manifests."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from code_kit.index.algorithms.ordering import Pair, importers_first
from code_kit.rules.drafting.layer import MAX_AGAINST, STRAY_IMPORTS, STRAY_SHARE, Parts
from code_kit.rules.drafting.survey import Survey

_VALUE_WEIGHT = 10
"""In the order, an import of a value outweighs this many of types."""


class Dependencies:
    def __init__(self, survey: Survey, group_of: Mapping[str, str], across_packages: Collection[str] = ()) -> None:
        """A manifest says nothing about a group that lies `across_packages`, such as all folders called `server`."""
        self._groups = set(group_of.values())
        self._allowance = MAX_AGAINST / 4 * len(survey.imports)
        self.imports = _by_group(survey.weights, group_of)
        self.values = _by_group(survey.value_weights, group_of)
        groups_in: dict[str, set[str]] = defaultdict(set)
        for folder, package in survey.package_of.items():
            if folder in group_of and group_of[folder] not in across_packages:
                groups_in[package].add(group_of[folder])
        self.needed: set[Pair] = set()
        """A manifest lists a package with code in the target, and not only for development."""
        self.declared: set[Pair] = set()
        """Likewise, and the package lies wholly in the target."""
        for importer, imported in (pair for pair, is_needed in survey.declared.items() if is_needed):
            pairs = {(source, target) for source in groups_in[importer] for target in groups_in[imported] - {source}}
            self.needed |= pairs
            if len(groups_in[imported]) == 1:
                self.declared |= pairs

    def pairs(self) -> set[Pair]:
        return {*self.imports, *self.needed}

    def frequent(self) -> set[Pair]:
        """The pairs with more imports of values than a few."""
        return {pair for pair, count in self.values.items() if count > STRAY_IMPORTS}

    def used(self) -> set[str]:
        """The groups that another depends on for certain."""
        return {target for _, target in self.needed | self.frequent()}

    def downward(self) -> set[Pair]:
        position = {group: index for index, group in enumerate(self.lowest_first)}
        return {pair for pair in self.pairs() if position[pair[0]] > position[pair[1]]}

    def upward_by_design(self) -> set[Pair]:
        """The pairs against the order that have too many imports of values to leave them to the baseline."""
        crossing: Counter[str] = Counter()
        for pair, count in self.imports.items():
            crossing.update(dict.fromkeys(pair, count))
        allowance = self._allowance
        kept = set()
        for count, pair in sorted((self.values[pair], pair) for pair in self.frequent() - self.downward()):
            if count <= min(allowance, STRAY_SHARE * min(crossing[pair[0]], crossing[pair[1]])):
                allowance -= count
            else:
                kept.add(pair)
        return kept

    @cached_property
    def lowest_first(self) -> list[str]:
        """What a manifest needs comes before it, whatever the imports do."""
        weights = {pair: 1 + self.imports[pair] + _VALUE_WEIGHT * self.values[pair] for pair in self.pairs()}
        overriding = sum(weights.values())
        for pair in self.needed:
            weights[pair] += overriding
        connected = importers_first(weights)[::-1]
        return [*connected, *sorted(self._groups.difference(connected))]


def _by_group(weights: Counter[Pair], group_of: Mapping[str, str]) -> Counter[Pair]:
    between: Counter[Pair] = Counter()
    for (source, target), weight in weights.items():
        if source in group_of and target in group_of and group_of[source] != group_of[target]:
            between[group_of[source], group_of[target]] += weight
    return between


def between_parts(survey: Survey, parts: Parts) -> Dependencies:
    group_of = {folder: part.key for part, folders in parts.items() for folder in folders}
    divided_by_role = {part.folder for part in parts if part.role}
    return Dependencies(survey, group_of, {part.key for part in parts if part.folder in divided_by_role})
