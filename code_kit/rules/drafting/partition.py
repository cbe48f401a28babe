"""Divides the code into layers, from the root down.

It starts with everything in one part, and keeps splitting off the most notable folder whose imports run one way.
What is never split off stays with the folder above.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from code_kit.index.algorithms.ordering import Pair, backwards, importers_first
from code_kit.paths import basename
from code_kit.rules.drafting.layer import MAX_AGAINST, MAX_LAYERS, MAX_SHARE, MIN_LAYERS
from code_kit.rules.drafting.roles import find_roles
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.drafting.tiers import find_tiers

# A folder is worth a layer by its share of the files or of the imports.
_TOP_FOLDER, _INNER_FOLDER, _LARGE_FOLDER = 0.01, 0.02, 0.08
_WELL_USED, _CONNECTED = 0.015, 0.003
_STRAY_SHARE, _STRAY_IMPORTS = 0.05, 3


class Part(NamedTuple):
    """A folder less what was taken out of it; or the folders below it that have one name, or that form one tier."""

    folder: str
    role: str = ""
    tier: str = ""

    @property
    def is_rest(self) -> bool:
        return not self.role and not self.tier


_ROOT = Part("")
_HIGHEST_PRIORITY, _LOWEST_PRIORITY = 2, 0


class _Split(NamedTuple):
    priority: float
    origin: Part
    taken: dict[Part, set[str]]


def partition(survey: Survey) -> dict[Part, set[str]]:
    """The folders of each part."""
    state = _Partition(survey)
    while state.apply_best(is_lenient=False) or state.apply_best(is_lenient=True) or state.widen_main():
        pass
    return state.parts


class _Partition:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.parts = {_ROOT: set(survey.sizes)}
        self._owner = dict.fromkeys(survey.sizes, _ROOT)
        self._weights: Counter[tuple[Part, Part]] = Counter()
        self._against = 0
        self._main = {_ROOT}
        """The parts that are the main body of the code, or were before some was taken out."""
        self._imports = survey.weights.total() or 1
        self._imports_from: Counter[str] = Counter()
        for (source, _), weight in survey.weights.items():
            self._imports_from[source] += weight
        self._splits_of = cache(lambda part, is_main: list(self._find_splits(part, is_main)))

    def apply_best(self, *, is_lenient: bool) -> bool:
        """Applies the best split that is clean enough, if any. If lenient, a less clean one of an oversized part."""
        room = MAX_LAYERS - 1 - self._count()  # One is kept for what stays in the root.
        splits = (split for split in self._splits(is_lenient) if len(split.taken) <= room)
        best_first = sorted(splits, key=lambda split: -split.priority)
        return any(self._apply_if_clean(split, is_lenient) for split in best_first)

    def widen_main(self) -> bool:
        """While there are too few layers, counts the largest other part as main too. False if it did not."""
        others = [part for part in self.parts if part not in self._main]
        if not others or self._count() - len(self.survey.suites) >= MIN_LAYERS:
            return False
        self._main.add(max(others, key=lambda part: self.survey.size(self.parts[part])))
        return True

    def _splits(self, is_lenient: bool) -> Iterator[_Split]:
        for part, folders in self.parts.items():
            is_oversized = self._is_oversized(part)
            if not part.is_rest or (is_lenient and not is_oversized):
                continue
            if is_oversized or sum(map(self._imports_from.__getitem__, folders)) > MAX_SHARE * self._imports:
                self._main.add(part)
            for split in self._splits_of(part, part in self._main):
                if all(taken <= folders for taken in split.taken.values()):
                    yield split
            tiers = find_tiers(self.survey, part.folder, folders) if is_lenient else {}
            taken = {Part(part.folder, tier=tier): inner for tier, inner in tiers.items()}
            if taken and self.parts.keys().isdisjoint(taken):
                yield _Split(_LOWEST_PRIORITY, part, taken)

    def _apply_if_clean(self, split: _Split, is_lenient: bool) -> bool:
        """Applies the split, unless too many of the imports that it puts between layers would point backwards."""
        new_owner = {folder: part for part, folders in split.taken.items() for folder in folders}
        weights = self._weights.copy()
        for part, folders in split.taken.items():
            outgoing, incoming = self.survey.crossing(folders)
            for target, weight in outgoing.items():
                weights[part, new_owner.get(target) or self._owner[target]] += weight
                weights[split.origin, self._owner[target]] -= weight
            for source, weight in incoming.items():
                if source not in new_owner:
                    weights[self._owner[source], part] += weight
                    weights[self._owner[source], split.origin] -= weight
        weights = Counter({pair: weight for pair, weight in weights.items() if weight > 0 and pair[0] != pair[1]})
        against = _against(weights)
        between = sum(weight for pair, weight in weights.items() if not split.taken.keys().isdisjoint(pair))
        tolerated = max(_STRAY_SHARE * between, min(_STRAY_IMPORTS, between / 4))
        # The rest of the allowance is for imports of tests and of assets, which are not counted here.
        allowance = max((0.9 if is_lenient else 0.5) * MAX_AGAINST * len(self.survey.imports), _STRAY_IMPORTS)
        if against > max(self._against, min(allowance, self._against + (between / 3 if is_lenient else tolerated))):
            return False
        self._weights, self._against = weights, against
        self._owner |= new_owner
        self.parts = self.parts | split.taken | {split.origin: self.parts[split.origin] - new_owner.keys()}
        return True

    def _count(self) -> int:
        return len(self.survey.suites) + sum(bool(part != _ROOT and folders) for part, folders in self.parts.items())

    def _is_oversized(self, part: Part) -> bool:
        return self.survey.size(self.parts[part]) > MAX_SHARE * len(self.survey.files)

    def _find_splits(self, part: Part, is_main: bool) -> Iterator[_Split]:
        """Of the main body any fair-sized folder will do. Of packages that others use, only those that stand out."""
        survey = self.survey
        inside = survey.below[part.folder]
        holds_packages = survey.holds_packages(part.folder)
        if not is_main and not (holds_packages and survey.crossing(inside)[1].total() >= _CONNECTED * self._imports):
            return
        if is_main and part != _ROOT and (roles := find_roles(survey, part.folder)):
            yield _Split(_HIGHEST_PRIORITY, part, {Part(part.folder, role): roles[role] for role in roles})
            # What has no role may still hold something that every role needs.
            for inner in (inner for child in survey.children(part.folder) for inner in survey.children(child)):
                if basename(inner) not in roles and (used := self._import_shares(inner, inside)[1]) >= _WELL_USED:
                    yield _Split(_priority(inner, used), part, {Part(inner): survey.below[inner]})
        for child in survey.children(part.folder):
            folders = survey.below[child]
            share = survey.size(folders) / len(survey.code)
            uses, used = self._import_shares(child, inside)
            is_connected = uses + used >= _CONNECTED
            if part == _ROOT:
                is_notable = survey.size(folders) >= _TOP_FOLDER * len(survey.files)
            elif holds_packages:
                is_group = is_main and survey.holds_packages(child) and share >= _INNER_FOLDER
                is_notable = is_group or (share >= _LARGE_FOLDER and (is_connected or is_main))
            else:
                is_notable = share >= _LARGE_FOLDER or (share >= _INNER_FOLDER and is_connected)
            if is_notable or (used >= _WELL_USED and share >= _TOP_FOLDER):
                yield _Split(_priority(child, share + used), part, {Part(child): folders})

    def _import_shares(self, folder: str, others: set[str]) -> list[float]:
        """The share of all imports that go from a folder to some others, and from those to it."""
        sides = self.survey.crossing(self.survey.below[folder])
        return [sum(weight for other, weight in side.items() if other in others) / self._imports for side in sides]


def _priority(folder: str, shares: float) -> float:
    """The nearer to the root, the better people know a folder."""
    return shares / 3.0 ** folder.count("/")


def _against(weights: Counter[tuple[Part, Part]]) -> int:
    named: dict[Pair, int] = {(repr(source), repr(target)): weight for (source, target), weight in weights.items()}
    return sum(map(named.__getitem__, backwards(importers_first(named), named)))
