"""Divides the code into layers, from the root down.

It starts with everything in one part, and keeps splitting off the most notable folder whose imports run one way.
What is never split off stays with the folder above. Of a folder of packages it takes only the main one, if any, and
leaves the others for later.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from code_kit.index.algorithms.ordering import backwards, importers_first
from code_kit.paths import basename
from code_kit.rules.drafting.layer import (
    MAX_AGAINST,
    MAX_LAYERS,
    MAX_SHARE,
    MIN_LAYERS,
    STRAY_IMPORTS,
    STRAY_SHARE,
    Part,
    Parts,
)
from code_kit.rules.drafting.roles import find_minor_roles, find_roles
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.drafting.tiers import find_tiers

# A folder is worth a layer by its share of the files or of the imports.
_TOP_FOLDER, _INNER_FOLDER, _LARGE_FOLDER = 0.01, 0.02, 0.08
_WELL_USED, _CONNECTED = 0.015, 0.003
_LAYERS_FOR_PACKAGES = 4


_ROOT = Part("")
_HIGHEST_PRIORITY, _LOWEST_PRIORITY = 2, 0


class _Split(NamedTuple):
    priority: float
    origin: Part
    taken: Parts


def partition(survey: Survey) -> Parts:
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
        self._splits_of = cache(lambda part: list(self._find_splits(part)))

    def apply_best(self, *, is_lenient: bool) -> bool:
        """Applies the best split that is clean enough, if any. If lenient, a less clean one of an oversized part."""
        best_first = sorted(self._splits(is_lenient), key=lambda split: -split.priority)
        return any(self._apply_if_clean(split, is_lenient) for split in best_first)

    def widen_main(self) -> bool:
        """While there are too few layers, counts the largest other part as main too. False if it did not."""
        others = [part for part in self.parts if part not in self._main]
        if not others or self._count(self.parts) - len(self.survey.suites) >= MIN_LAYERS:
            return False
        self._main.add(max(others, key=lambda part: self.survey.size(self.parts[part])))
        return True

    def _splits(self, is_lenient: bool) -> Iterator[_Split]:
        for part, folders in self.parts.items():
            if not part.is_rest or (is_lenient and not self._is_oversized(folders)):
                continue
            if self._is_main(folders):
                self._main.add(part)
            for split in self._splits_of(part) if part in self._main else ():
                if all(taken <= folders for taken in split.taken.values()):
                    yield split
            if any(other.role and other.folder == part.folder for other in self.parts):
                for role, inner in find_minor_roles(self.survey, part.folder, folders).items():
                    share = self.survey.size(inner) / len(self.survey.code)
                    yield _Split(_priority(part.folder, share), part, {Part(part.folder, role): inner})
            needs_tiers = is_lenient and not self.survey.is_package_list(part, self.parts)
            tiers = find_tiers(self.survey, part.folder, folders) if needs_tiers else {}
            taken = {Part(part.folder, tier=tier): inner for tier, inner in tiers.items()}
            if taken and self.parts.keys().isdisjoint(taken):
                yield _Split(_LOWEST_PRIORITY, part, taken)

    def _apply_if_clean(self, split: _Split, is_lenient: bool) -> bool:
        """Applies the split, unless there is no room for it, or too many imports would point backwards."""
        new_owner = {folder: part for part, folders in split.taken.items() for folder in folders}
        parts = self.parts | split.taken | {split.origin: self.parts[split.origin] - new_owner.keys()}
        reserved = 1 if parts[_ROOT] and not self.survey.is_left_over(parts) else 0
        if self._count(parts) + reserved > MAX_LAYERS:
            return False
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
        against = self._imports_against(weights, parts)
        between = sum(weight for pair, weight in weights.items() if not split.taken.keys().isdisjoint(pair))
        tolerated = max(STRAY_SHARE * between, min(STRAY_IMPORTS, between / 4))
        # The rest of the allowance is for imports of tests and between packages, which are not counted here.
        allowance = max((0.9 if is_lenient else 0.5) * MAX_AGAINST * len(self.survey.imports), STRAY_IMPORTS)
        if against > max(self._against, min(allowance, self._against + (between / 3 if is_lenient else tolerated))):
            return False
        self._weights, self._against = weights, against
        self._owner |= new_owner
        self.parts = parts
        return True

    def _count(self, parts: Parts) -> int:
        """The layers so far, and some for the packages that are still to be divided."""
        survey = self.survey
        layers = [part for part, folders in parts.items() if folders and part != _ROOT]
        waiting = 0
        for part in (part for part in layers if survey.is_package_list(part, parts)):
            uses, is_used = (side.total() > STRAY_IMPORTS for side in survey.crossing(parts[part]))
            is_large = survey.size(parts[part]) >= _LARGE_FOLDER * len(survey.code)
            if self._is_main(parts[part]) or (is_used and is_large):
                waiting += len(survey.children(part.folder)) - 1
            elif is_used and uses:
                waiting += 1
        return len(survey.suites) + len(layers) + min(waiting, _LAYERS_FOR_PACKAGES)

    def _is_oversized(self, folders: set[str]) -> bool:
        return self.survey.size(folders) > MAX_SHARE * len(self.survey.files)

    def _is_main(self, folders: set[str]) -> bool:
        imports = sum(map(self._imports_from.__getitem__, folders))
        return self._is_oversized(folders) or imports > MAX_SHARE * self._imports

    def _imports_against(self, weights: Counter[tuple[Part, Part]], parts: Parts) -> int:
        """The packages of a folder can still go on both sides of any part, so their imports do not count yet."""
        lists = {part for part in parts if self.survey.is_package_list(part, parts)}
        named = {(pair[0].key, pair[1].key): weight for pair, weight in weights.items() if lists.isdisjoint(pair)}
        return sum(map(named.__getitem__, backwards(importers_first(named), named)))

    def _find_splits(self, part: Part) -> Iterator[_Split]:
        """Only the main body is divided. Any fair-sized folder of it will do."""
        survey = self.survey
        inside = survey.below[part.folder]
        if part != _ROOT and (roles := find_roles(survey, part.folder)):
            yield _Split(_HIGHEST_PRIORITY, part, {Part(part.folder, role): roles[role] for role in roles})
            # What has no role may still hold something that every role needs.
            for inner in (inner for child in survey.children(part.folder) for inner in survey.children(child)):
                if basename(inner) not in roles and (used := self._import_shares(inner, inside)[1]) >= _WELL_USED:
                    yield _Split(_priority(inner, used), part, {Part(inner): survey.below[inner]})
        for child in survey.children(part.folder):
            folders = survey.below[child]
            share = survey.size(folders) / len(survey.code)
            uses, used = self._import_shares(child, inside)
            is_well_used = used >= _WELL_USED and share >= _TOP_FOLDER
            if part == _ROOT:
                is_notable = is_well_used or survey.size(folders) >= _TOP_FOLDER * len(survey.files)
            elif survey.holds_packages(part.folder):
                is_notable = self._is_main(folders)
            else:
                is_connected = share >= _INNER_FOLDER and uses + used >= _CONNECTED
                is_notable = is_well_used or is_connected or share >= _LARGE_FOLDER
            if is_notable:
                yield _Split(_priority(child, share + used), part, {Part(child): folders})

    def _import_shares(self, folder: str, others: set[str]) -> list[float]:
        """The share of all imports that go from a folder to some others, and from those to it."""
        sides = self.survey.crossing(self.survey.below[folder])
        return [sum(weight for other, weight in side.items() if other in others) / self._imports for side in sides]


def _priority(folder: str, shares: float) -> float:
    """The nearer to the root, the better people know a folder."""
    return shares / 3.0 ** folder.count("/")
