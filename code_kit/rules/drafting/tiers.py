"""Divides many folders of which none stands out, such as a hundred small packages, by their order alone."""

from collections import Counter

from code_kit.index.algorithms.ordering import importers_first
from code_kit.rules.drafting.survey import Survey

_TIERS = ("base", "middle")
_MIN_CHILDREN = 6


def find_tiers(survey: Survey, folder: str, available: set[str]) -> dict[str, set[str]]:
    """The folders of the lowest third of the children, and of the next third. What nothing imports is in neither."""
    children = [child for child in survey.children(folder) if survey.below[child] <= available]
    child_of = {inner: child for child in children for inner in survey.below[child]}
    weights: Counter[tuple[str, str]] = Counter()
    for (source, target), weight in survey.weights.items():
        if source in child_of and target in child_of and child_of[source] != child_of[target]:
            weights[child_of[source], child_of[target]] += weight
    imported = {target for _, target in weights}
    third = survey.size(available) / (len(_TIERS) + 1)
    tiers: dict[str, set[str]] = {}
    placed = 0
    for child in reversed(importers_first(weights)) if len(children) >= _MIN_CHILDREN else ():
        if child in imported and placed < third * len(_TIERS):
            tiers.setdefault(_TIERS[int(placed / third)], set()).update(survey.below[child])
            placed += survey.size(survey.below[child])
    return tiers
