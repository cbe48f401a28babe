"""Divides the code into layers, from the root down.

It starts with everything in one piece, and keeps taking out the most telling folder that the rest is not entangled
with. What is never taken out stays with the folder above.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from code_kit.index.algorithms.ordering import Pair, backwards, importers_first
from code_kit.paths import basename
from code_kit.rules.drafting.plan import MAX_AGAINST, MAX_LAYERS, MAX_SHARE, MIN_LAYERS
from code_kit.rules.drafting.roles import find_roles
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.drafting.tiers import find_tiers

# A folder is worth a layer by its share of the files or of the imports.
_TOP_FOLDER, _INNER_FOLDER, _LARGE_FOLDER = 0.01, 0.02, 0.08
_WELL_USED, _IN_TOUCH = 0.015, 0.003
_STRAY_SHARE, _STRAY_IMPORTS = 0.05, 3


class Piece(NamedTuple):
    """A folder less what was taken out of it; or the folders below it that have one name, or that form one tier."""

    folder: str
    role: str = ""
    tier: str = ""

    @property
    def is_rest(self) -> bool:
        return not self.role and not self.tier


_ROOT = Piece("")
_FIRST, _LAST = 2, 0


class _Move(NamedTuple):
    worth: float
    origin: Piece
    taken: dict[Piece, set[str]]


def carve(survey: Survey) -> dict[Piece, set[str]]:
    """The folders of each piece."""
    carving = _Carving(survey)
    while carving.take_best(is_pressed=False) or carving.take_best(is_pressed=True) or carving.open_more():
        pass
    return carving.pieces


class _Carving:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.pieces = {_ROOT: set(survey.sizes)}
        self._owner = dict.fromkeys(survey.sizes, _ROOT)
        self._weights: Counter[tuple[Piece, Piece]] = Counter()
        self._against = 0
        self._main = {_ROOT}
        """The pieces that are the main body of the code, or were before some was taken out."""
        self._imports = survey.weights.total() or 1
        self._imports_from: Counter[str] = Counter()
        for (source, _), weight in survey.weights.items():
            self._imports_from[source] += weight
        self._moves_from = cache(lambda piece, is_main: list(self._find_moves(piece, is_main)))

    def take_best(self, *, is_pressed: bool) -> bool:
        """Makes the best move that is clean enough, if any. When pressed, a less clean one to split a huge piece."""
        room = MAX_LAYERS - 1 - self._count()  # One is kept for what stays in the root.
        moves = (move for move in self._moves(is_pressed) if len(move.taken) <= room)
        return any(self._attempt(move, is_pressed) for move in sorted(moves, key=lambda move: -move.worth))

    def open_more(self) -> bool:
        """While there are too few layers, takes the largest piece for main too. False if that is over."""
        closed = [piece for piece in self.pieces if piece not in self._main]
        if not closed or self._count() - len(self.survey.suites) >= MIN_LAYERS:
            return False
        self._main.add(max(closed, key=lambda piece: self.survey.size(self.pieces[piece])))
        return True

    def _moves(self, is_pressed: bool) -> Iterator[_Move]:
        for piece, folders in self.pieces.items():
            is_oversized = self._is_oversized(piece)
            if not piece.is_rest or (is_pressed and not is_oversized):
                continue
            if is_oversized or sum(map(self._imports_from.__getitem__, folders)) > MAX_SHARE * self._imports:
                self._main.add(piece)
            for move in self._moves_from(piece, piece in self._main):
                if all(taken <= folders for taken in move.taken.values()):
                    yield move
            tiers = find_tiers(self.survey, piece.folder, folders) if is_pressed else {}
            taken = {Piece(piece.folder, tier=tier): inner for tier, inner in tiers.items()}
            if taken and self.pieces.keys().isdisjoint(taken):
                yield _Move(_LAST, piece, taken)

    def _attempt(self, move: _Move, is_pressed: bool) -> bool:
        """Makes the move, unless too many of the imports that it puts between layers would point backwards."""
        new_owner = {folder: piece for piece, folders in move.taken.items() for folder in folders}
        weights = self._weights.copy()
        for piece, folders in move.taken.items():
            outgoing, incoming = self.survey.crossing(folders)
            for target, weight in outgoing.items():
                weights[piece, new_owner.get(target) or self._owner[target]] += weight
                weights[move.origin, self._owner[target]] -= weight
            for source, weight in incoming.items():
                if source not in new_owner:
                    weights[self._owner[source], piece] += weight
                    weights[self._owner[source], move.origin] -= weight
        weights = Counter({pair: weight for pair, weight in weights.items() if weight > 0 and pair[0] != pair[1]})
        against = _against(weights)
        between = sum(weight for pair, weight in weights.items() if not move.taken.keys().isdisjoint(pair))
        tolerated = max(_STRAY_SHARE * between, min(_STRAY_IMPORTS, between / 4))
        # The rest of the allowance is for imports of tests and of assets, which are not counted here.
        allowance = max((0.9 if is_pressed else 0.5) * MAX_AGAINST * len(self.survey.imports), _STRAY_IMPORTS)
        if against > max(self._against, min(allowance, self._against + (between / 3 if is_pressed else tolerated))):
            return False
        self._weights, self._against = weights, against
        self._owner |= new_owner
        self.pieces = self.pieces | move.taken | {move.origin: self.pieces[move.origin] - new_owner.keys()}
        return True

    def _count(self) -> int:
        return len(self.survey.suites) + sum(bool(piece != _ROOT and folders) for piece, folders in self.pieces.items())

    def _is_oversized(self, piece: Piece) -> bool:
        return self.survey.size(self.pieces[piece]) > MAX_SHARE * len(self.survey.files)

    def _find_moves(self, piece: Piece, is_main: bool) -> Iterator[_Move]:
        """Of the main body any fair-sized folder will do. Of packages that others use, only those that stand out."""
        survey = self.survey
        inside = survey.below[piece.folder]
        holds_packages = survey.holds_packages(piece.folder)
        if not is_main and not (holds_packages and survey.crossing(inside)[1].total() >= _IN_TOUCH * self._imports):
            return
        if is_main and piece != _ROOT and (roles := find_roles(survey, piece.folder)):
            yield _Move(_FIRST, piece, {Piece(piece.folder, role): folders for role, folders in roles.items()})
            # What has no role is a mixed lot, which may hold something that every role needs.
            for inner in (inner for child in survey.children(piece.folder) for inner in survey.children(child)):
                if basename(inner) not in roles and (used := self._traffic(inner, inside)[1]) >= _WELL_USED:
                    yield _Move(_worth(inner, used), piece, {Piece(inner): survey.below[inner]})
        for child in survey.children(piece.folder):
            folders = survey.below[child]
            share = survey.size(folders) / len(survey.code)
            uses, used = self._traffic(child, inside)
            is_in_touch = uses + used >= _IN_TOUCH
            if piece == _ROOT:
                is_worthy = survey.size(folders) >= _TOP_FOLDER * len(survey.files)
            elif holds_packages:
                is_group = is_main and survey.holds_packages(child) and share >= _INNER_FOLDER
                is_worthy = is_group or (share >= _LARGE_FOLDER and (is_in_touch or is_main))
            else:
                is_worthy = share >= _LARGE_FOLDER or (share >= _INNER_FOLDER and is_in_touch)
            if is_worthy or (used >= _WELL_USED and share >= _TOP_FOLDER):
                yield _Move(_worth(child, share + used), piece, {Piece(child): folders})

    def _traffic(self, folder: str, others: set[str]) -> list[float]:
        """The share of all imports that go from a folder to some others, and from those to it."""
        sides = self.survey.crossing(self.survey.below[folder])
        return [sum(weight for other, weight in side.items() if other in others) / self._imports for side in sides]


def _worth(folder: str, shares: float) -> float:
    """The nearer to the root, the better people know a folder."""
    return shares / 3.0 ** folder.count("/")


def _against(weights: Counter[tuple[Piece, Piece]]) -> int:
    named: dict[Pair, int] = {(repr(source), repr(target)): weight for (source, target), weight in weights.items()}
    return sum(map(named.__getitem__, backwards(importers_first(named), named)))
