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
_TRUSTS = np.array([0, 0.2, 0.45, 0.8, 1.2])
_FIRST_SIGHT, _LIKENESS = 0.45, 13.0
"""The weights of the network's own naming, and of likeness to the pieces of a kind."""
_UNMATCHED, _UNMATCHED_WEIGHT = 0.6, 0.3
"""What stands in where a kind has no other piece: so far from unlike pieces to the same."""
_MORE_SQUARES = 0.4
"""Portraits on n squares count as n to this power: they err alike."""
_MISLED = 0.0004
"""No look makes a kind less likely than this."""
_ABSENT = 0.8
"""No piece scores this share of what the other pieces do."""
_STEEPNESS, _WORTH = (0.78, 0.92), (1.0, 0.4)
"""From above, heights do not show, and pieces on squares of one colour look alike."""
_MOST_PORTRAITS, _MOST_OF_A_PAWN = 7, 2
_GROUP_WEIGHT, _GROUP_SHARPNESS, _GROUP_MISLED = 0.7, 1.3, 0.03
"""For all the pieces of a kind together: in some sets one kind has the look of another."""


class Gallery:
    """The pieces of which there are portraits. Kinds count from 0, the pawn."""

    def __init__(self, trails: Sequence[Trail]) -> None:
        self.trails = [trail for trail in trails if trail.portraits]
        pooled = [_pooled(trail) for trail in self.trails]
        self._sights = np.array([kinds for kinds, _, _ in pooled]).reshape(-1, KINDS)
        self._weights = np.array([weight for _, _, weight in pooled])[:, None]
        self._closeness = np.array([[a @ b for _, b, _ in pooled] for _, a, _ in pooled])
        unlike = np.quantile(self._closeness, 0.25) if pooled else 0
        self._unmatched = unlike + (1 - unlike) * _UNMATCHED
        steepness = [trail.portraits[0][1].steepness for trail in self.trails]
        self._worth = np.interp(np.median(steepness or 0), _STEEPNESS, _WORTH)
        self._others = ~np.eye(len(pooled), dtype=bool)

    def at_first_sight(self, trust: float) -> np.ndarray:
        """For each piece and kind, a log likelihood ratio."""
        return _ratios(trust * self._weights * self._sights)

    def score(self, kinds: np.ndarray) -> float:
        """The log likelihood ratio of the pieces' being these. A kind of -1 is no piece."""
        rows = np.flatnonzero(kinds >= 0)
        if not rows.size:
            return 0.0
        table = self._table(kinds)[:, rows, kinds[rows]]
        # Pawns are easily told, which says little of how well the rest are told apart.
        pawns, ratios = (table[:, (kinds[rows] == 0) == each].sum(axis=1) for each in (True, False))
        # Likeness only sorts the pieces into groups. What each group is, first sight must say.
        members, present = (
            (kinds[:, None] == np.arange(KINDS)) * self._weights,
            np.unique(kinds[rows]),
        )
        sights = (members.T @ self._sights)[present] / members.sum(axis=0)[present, None]
        groups = _ratios(_GROUP_SHARPNESS * _TRUSTS[:, None, None] * sights, _GROUP_MISLED)
        ratios += _GROUP_WEIGHT * groups[:, np.arange(len(present)), present].sum(axis=1)
        totals = np.logaddexp.reduce([pawns, ratios], axis=1) - np.log(len(_TRUSTS))
        # A portrait of an empty square looks like something too, which is no reason to fill it.
        absent = _ABSENT * (len(kinds) - len(rows)) * max(float(table.mean(axis=1).max()), 0)
        return float(self._worth * (totals.sum() + absent))

    def clarity(self) -> float:
        """From 0, if the start's pieces other than pawns are named by chance, to 1 if for sure."""
        kinds = self._known()
        rows = np.flatnonzero(kinds > 0)
        ratios = self._table(kinds)[:, rows, kinds[rows]].sum(axis=1)
        return float(ratios.max() / np.log(KINDS) / max(len(rows), 1))

    def name(self, trail: Trail) -> np.ndarray:
        """The log likelihood of each kind for one piece, if the start's others are as stated."""
        row, kinds = self.trails.index(trail), self._known()
        kinds[row] = -1
        table, rows = self._table(kinds), np.flatnonzero(kinds >= 0)
        trusts = table[:, rows, kinds[rows]].sum(axis=1)
        return np.logaddexp.reduce((trusts - np.logaddexp.reduce(trusts))[:, None] + table[:, row])

    def _known(self) -> np.ndarray:
        return np.array([-1 if t.origin is None else t.piece.piece_type - 1 for t in self.trails])

    def _table(self, kinds: np.ndarray) -> np.ndarray:
        """Log likelihood ratios by trust, piece and kind, given the kinds of the other pieces."""
        members = (kinds[:, None] == np.arange(KINDS)) * self._weights
        likeness = (self._closeness * self._others) @ members + _UNMATCHED_WEIGHT * self._unmatched
        likeness /= self._others @ members + _UNMATCHED_WEIGHT
        logits = self._weights * (_FIRST_SIGHT * self._sights + _LIKENESS * likeness)
        return _ratios(_TRUSTS[:, None, None] * logits)


def _ratios(logits: np.ndarray, least: float = _MISLED) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.log(KINDS * odds / odds.sum(axis=-1, keepdims=True) + least)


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
    return kinds, features / np.linalg.norm(features), len(groups) ** _MORE_SQUARES
