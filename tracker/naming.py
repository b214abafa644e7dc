"""Names pieces by their look: at first sight, and by their likeness to the rest of the set.

How far a look deserves belief varies with the set and the camera's angle. So each naming is tried
at several degrees of trust, and those that get the game's other pieces right count most.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tracker.evidence import Portrait
from tracker.trails import Trail

KINDS = 6
TRUSTS = np.array([0, 0.2, 0.45, 0.8, 1.2])
TRUST_ODDS = np.log([0.2, 0.2, 0.2, 0.2, 0.2])
FIRST_SIGHT = 0.7
LIKENESS = 5.0
UNMATCHED = 0.45
"""The likeness that stands in where the set has no other piece of a kind."""
MORE_SQUARES = 0.5
"""Portraits on n squares count as n to this power: they err alike."""
MISLED = 0.001
_MOST_PORTRAITS, _MOST_OF_A_PAWN = 7, 2
_CONFUSIONS = (
    ([0, 1, 2, 3, 4, 5], 0.0),
    ([0, 1, 2, 3, 5, 4], -5.0),
    ([0, 1, 4, 3, 2, 5], -7.0),
    ([0, 2, 1, 3, 4, 5], -7.0),
    ([0, 3, 2, 1, 4, 5], -7.0),
)
"""In some sets one kind has the look of another. The order of kinds then, and its log odds."""


class Gallery:
    """The pieces of which there are portraits. Kinds count from 0, the pawn."""

    def __init__(self, trails: Sequence[Trail]) -> None:
        self.trails = [trail for trail in trails if trail.portraits]
        pooled = [_pooled(trail) for trail in self.trails]
        self._sights = np.array([kinds for kinds, _, _ in pooled]).reshape(-1, KINDS)
        self._weights = np.array([weight for _, _, weight in pooled])[:, None]
        self._closeness = np.array([[a @ b for _, b, _ in pooled] for _, a, _ in pooled])
        self._others = ~np.eye(len(pooled), dtype=bool)

    @property
    def kinds(self) -> np.ndarray:
        """As the trails have them."""
        return np.array([trail.piece.piece_type - 1 for trail in self.trails], int)

    def at_first_sight(self, trust: float) -> np.ndarray:
        """For each piece and kind, a log likelihood ratio."""
        return _ratios(trust * self._weights * self._sights)

    def score(self, kinds: np.ndarray) -> float:
        """The log likelihood ratio of the pieces' being these. A kind of -1 is no piece."""
        if not self.trails:
            return 0.0
        rows = np.flatnonzero(kinds >= 0)
        ratios = self._table(kinds)[:, :, rows, kinds[rows]].sum(axis=2)
        return float(np.logaddexp.reduce(ratios + _ODDS, axis=None))

    def name(self, trail: Trail) -> np.ndarray:
        """The log likelihood of each kind for one piece, if the start's pieces are as stated."""
        row, kinds = self.trails.index(trail), self.kinds
        kinds[[each.origin is None or each is trail for each in self.trails]] = -1
        table, rows = self._table(kinds), np.flatnonzero(kinds >= 0)
        odds = table[:, :, rows, kinds[rows]].sum(axis=2) + _ODDS
        odds -= np.logaddexp.reduce(odds, axis=None)
        return np.logaddexp.reduce((odds[..., None] + table[:, :, row]).reshape(-1, KINDS))

    def _table(self, kinds: np.ndarray) -> np.ndarray:
        """Log likelihood ratios by confusion, trust, piece and kind."""
        members = (kinds[:, None] == np.arange(KINDS)) * self._weights
        counts = self._others @ members
        likeness = ((self._closeness * self._others) @ members + 0.3 * UNMATCHED) / (counts + 0.3)
        sights = np.array([self._sights[:, order] for order, _ in _CONFUSIONS])
        logits = self._weights * (FIRST_SIGHT * sights + LIKENESS * likeness)
        return _ratios(TRUSTS[:, None, None] * logits[:, None])


_ODDS = np.array([odds for _, odds in _CONFUSIONS])[:, None] + TRUST_ODDS


def _ratios(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.log(KINDS * odds / odds.sum(axis=-1, keepdims=True) + MISLED)


def _pooled(trail: Trail) -> tuple[np.ndarray, np.ndarray, float]:
    """A piece's mean log probabilities and features, and how many portraits they are worth."""
    portraits = trail.portraits
    is_pawn = trail.piece.piece_type == 1 and bool(trail.moves)
    most = min(len(portraits), _MOST_OF_A_PAWN if is_pawn else _MOST_PORTRAITS)
    by_square: dict[int, list[Portrait]] = defaultdict(list)
    # The first on each square comes before any second one.
    firsts = dict(reversed(portraits))
    for square, portrait in sorted(portraits, key=lambda each: firsts[each[0]] is not each[1])[
        :most
    ]:
        by_square[square].append(portrait)
    groups = [[portrait.likeness for portrait in group] for group in by_square.values()]
    kinds = np.mean([np.mean([each.kinds for each in group], axis=0) for group in groups], axis=0)
    features = sum(np.mean([each.features for each in group], axis=0) for group in groups)
    return kinds, features / np.linalg.norm(features), len(groups) ** MORE_SQUARES
