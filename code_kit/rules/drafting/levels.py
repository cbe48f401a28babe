"""Brings the number of layers down to the limit.

Each part starts as a layer, above all that it depends on. While there are too many, the two that matter least become
one, unless a third lies between them.
"""

from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from itertools import count
from math import sqrt
from posixpath import commonpath
from typing import NamedTuple

from code_kit.index.algorithms.ordering import Pair
from code_kit.index.algorithms.traversal import tangles
from code_kit.paths import parent, upwards
from code_kit.rules.drafting.dependencies import between_parts
from code_kit.rules.drafting.layer import MAX_LAYERS, Part, Parts
from code_kit.rules.drafting.survey import Survey

# A package stands out by its share of the files plus that of the imports, and by its lead over those with no room.
_NOTABLE, _LEAD = 0.04, 1.25
_DEPENDENT_COST, _OTHER_FOLDER_COST = 2, 4
_PAIRS_TRIED = 1000
_LONG_LIST = 8


class _Level(NamedTuple):
    """Parts that are to be one layer."""

    members: frozenset[str]
    needs: frozenset[str]
    weight: float
    folder: str
    """The folder that holds the members."""
    is_fixed: bool
    """It is less than a whole folder, so it is merged with no other."""

    def depends_on(self, other: _Level) -> bool:
        return not self.needs.isdisjoint(other.members)


def merged_to_fit(survey: Survey, parts: Parts) -> Parts:
    by_key = {part.key: part for part in parts}
    room = MAX_LAYERS - len(survey.suites) + (1 if survey.is_left_over(parts) else 0)
    levels = _levels(survey, parts, room)
    while len(levels) > room and (fewer := _with_cheapest_merge(levels)):
        levels = fewer
    divided = {by_key[key]: parts[by_key[key]] for level in levels if len(level.members) == 1 for key in level.members}
    for level in (level for level in levels if len(level.members) > 1):
        members = [by_key[key] for key in level.members]
        folders = {folder for member in members for folder in parts[member]}
        divided[_part_for(level, members, levels, divided)] = folders
    return divided


def _levels(survey: Survey, parts: Parts, room: int) -> list[_Level]:
    """The lowest first. If there are too many parts, the minor ones of one folder and height start as one level."""
    between = between_parts(survey, parts)
    downward = between.downward()
    needs = defaultdict(set)
    for source, target in downward:
        needs[source].add(target)
    used: Counter[str] = Counter()
    for (_, target), weight in between.imports.items():
        used[target] += weight
    imports = survey.weights.total() or 1
    single = {
        part.key: _Level(
            frozenset([part.key]),
            frozenset(needs[part.key]),
            survey.size(folders) / len(survey.code) + used[part.key] / imports,
            parent(part.folder),
            not (part.is_rest and part.folder and folders == survey.below[part.folder]),
        )
        for part, folders in parts.items()
    }
    levels = _with_tangles_merged(single, downward | between.upward_by_design())
    weights = sorted((level.weight for level in levels), reverse=True)
    notable = max(_NOTABLE, _LEAD * weights[room]) if len(levels) > room else 0
    height = _heights(levels)
    alike: dict[tuple[int, str, str], list[_Level]] = defaultdict(list)
    for level in levels:
        is_minor = level.folder and level.weight < notable and not level.is_fixed
        alike[height[level], level.folder, "" if is_minor else min(level.members)].append(level)
    return [_merged(alike[key]) for key in sorted(alike)]


def _heights(levels: list[_Level]) -> dict[_Level, int]:
    """The length of the longest chain of dependencies from each."""
    level_of = {key: level for level in levels for key in level.members}
    below = {level: {level_of[key] for key in level.needs} for level in levels}
    heights: dict[_Level, int] = {}
    for level in TopologicalSorter(below).static_order():
        heights[level] = max((1 + heights[lower] for lower in below[level]), default=0)
    return heights


def _with_tangles_merged(single: dict[str, _Level], pairs: set[Pair]) -> list[_Level]:
    """Packages that often import each other share a layer."""
    tangled = [tangle for tangle in tangles(pairs) if not any(single[key].is_fixed for key in tangle)]
    alone = single.keys() - {key for tangle in tangled for key in tangle}
    return [_merged([single[key] for key in keys]) for keys in (*tangled, *([key] for key in sorted(alone)))]


def _merged(levels: list[_Level]) -> _Level:
    members = frozenset(key for level in levels for key in level.members)
    needs = frozenset(key for level in levels for key in level.needs) - members
    folder = commonpath([level.folder for level in levels])
    return _Level(members, needs, sum(level.weight for level in levels), folder, levels[0].is_fixed)


def _with_cheapest_merge(levels: list[_Level]) -> list[_Level] | None:
    """Among very many levels, only those near each other in the order are tried."""
    reach = max(1, _PAIRS_TRIED // len(levels))
    costs = [
        (_cost(lower, upper), low, high)
        for high, upper in enumerate(levels)
        for low, lower in enumerate(levels[max(0, high - reach) : high], max(0, high - reach))
        if not lower.is_fixed and not upper.is_fixed
    ]
    for _, low, high in sorted(costs):
        below: list[_Level] = []
        above: list[_Level] = []
        for level in levels[low + 1 : high]:
            (above if any(map(level.depends_on, (levels[low], *above))) else below).append(level)
        if not any(map(levels[high].depends_on, above)):
            return [*levels[:low], *below, _merged([levels[low], levels[high]]), *above, *levels[high + 1 :]]
    return None


def _cost(lower: _Level, upper: _Level) -> float:
    """A level of many members has no telling name to lose."""
    cost = sum(level.weight / sqrt(len(level.members)) for level in (lower, upper))
    if upper.depends_on(lower):
        cost *= _DEPENDENT_COST
    if lower.folder != upper.folder or not lower.folder:
        cost *= _OTHER_FOLDER_COST
    return cost


def _part_for(level: _Level, members: list[Part], levels: list[_Level], taken: Parts) -> Part:
    """Names a level by its place in its folder. The only one, or a long one at the top, stands for the folder."""
    others = [other for other in levels if other is not level and level.folder in upwards(other.folder)]
    is_used = any(other.depends_on(level) for other in others)
    is_long_list = len(members) > _LONG_LIST and all(parent(member.folder) == level.folder for member in members)
    if (not others or (is_long_list and not is_used)) and level.folder and Part(level.folder) not in taken:
        return Part(level.folder)
    tier = "base" if not any(map(level.depends_on, others)) else "middle" if is_used else "top"
    numbered = (Part(level.folder, tier=f"{tier}-{number}" if number > 1 else tier) for number in count(1))
    return next(part for part in numbered if part not in taken)
