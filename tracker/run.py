"""A game as it is read from one start position, with each promotion going by the piece's look."""

import copy
import dataclasses
from dataclasses import dataclass

import chess
import numpy as np

from tracker.evidence import TURNS, Evidence
from tracker.naming import Gallery
from tracker.prior.rescoring import Prior
from tracker.trails import Trails
from tracker.tree import Tracker

_CLARITIES, _SUSPICIONS = (0.5, 0.85), (-1.3, 0.7)
"""Where pieces are hard to tell, a queen is given the benefit of the doubt. Where they are easy,
one that does not plainly look like a queen is doubted."""
_AS_A_QUEEN = {chess.QUEEN: 0.0, chess.PAWN: np.log(0.1), chess.ROOK: np.log(0.002)}
"""The pawn may be left standing for a queen. So may a rook, which no look alone makes sure of."""
_MOST_PORTRAITS = 4
"""Of a promoted piece. Later ones would come too late to change the leader."""
_SAME_AGAIN = 16
"""After so many plies the rivals of a promotion have settled."""


@dataclass(frozen=True)
class Picture:
    evidence: Evidence | None
    mover: chess.Color | None = None
    pressed: bool = True


@dataclass(frozen=True)
class Opening:
    """A start position, on a board that stands so many quarter turns from the evidence's."""

    fen: str
    quarters: int = 0


class Run:
    def __init__(self, board: chess.Board, quarters: int, prior: Prior | None) -> None:
        self.tracker = Tracker(board, prior)
        self.board, self.quarters = self.tracker.board, quarters
        self.evidence: list[Evidence | None] = []
        """Of each picture, turned."""
        self._told: dict[tuple[chess.Color, int], np.ndarray] = {}
        """What the tracker has been told of each side's first promoted piece, and so on."""

    @property
    def opening(self) -> Opening:
        return Opening(self.board.fen(), self.quarters)

    def fork(self) -> "Run":
        fork = copy.copy(self)
        fork.tracker, fork.evidence = self.tracker.fork(), list(self.evidence)
        fork._told = dict(self._told)
        return fork

    def turned(self, evidence: Evidence) -> Evidence:
        return evidence.reordered(TURNS[self.quarters]) if self.quarters else evidence

    def trails(self) -> Trails:
        return Trails(self.tracker.leader, self.evidence)

    def add(self, picture: Picture) -> None:
        evidence = picture.evidence and self.turned(picture.evidence)
        self.evidence.append(evidence)
        before = self.tracker.fork() if evidence and self._may_promote(evidence) else None
        self.tracker.add(evidence, mover=picture.mover, pressed=picture.pressed)
        if before and evidence and self._has_promoted() and (news := self._news(evidence)):
            self.tracker = before
            evidence = dataclasses.replace(evidence, promoted=news)
            self.tracker.add(evidence, mover=picture.mover, pressed=picture.pressed)

    def _may_promote(self, evidence: Evidence) -> bool:
        board = self.tracker.leader.line.board
        near = board.occupied_co[chess.WHITE] & (chess.BB_RANK_6 | chess.BB_RANK_7)
        near |= board.occupied_co[chess.BLACK] & (chess.BB_RANK_2 | chess.BB_RANK_3)
        return bool(evidence.portraits) and (bool(near & board.pawns) or self._has_promoted())

    def _has_promoted(self) -> bool:
        line = self.tracker.leader.line
        return any(ply.move.promotion for ply in line.last(min(line.length, _SAME_AGAIN)))

    def _news(self, evidence: Evidence) -> dict[chess.Square, np.ndarray]:
        """What this picture adds to the likelihood of each kind, for pieces that were pawns."""
        trails, news = self.trails(), {}
        standing = trails.standing(self.tracker.leader.line)
        new = [trail for trail in trails.pieces if trail.origin is None]
        for square, trail in standing.items():
            if trail.origin is not None or square not in evidence.portraits:
                continue
            portrait = square, evidence.portraits[square]
            if portrait not in trail.portraits:
                trail.portraits.append(portrait)
            if len(trail.portraits) > _MOST_PORTRAITS:
                continue
            gallery = Gallery(trails.pieces)
            likelihoods = _as_promotion(gallery.name(trail), gallery.clarity())
            colour = trail.piece.color
            key = colour, [each for each in new if each.piece.color == colour].index(trail)
            told = self._told.get(key, 0) if len(trail.portraits) > 1 else 0
            self._told[key] = likelihoods
            news[square] = likelihoods - told
        return news


def _as_promotion(kinds: np.ndarray, clarity: float) -> np.ndarray:
    """From the log likelihoods of pawn to king, those of a promotion to knight to queen."""
    queen = np.logaddexp.reduce([kinds[kind - 1] + odds for kind, odds in _AS_A_QUEEN.items()])
    others = kinds[chess.KNIGHT - 1 : chess.QUEEN - 1] - queen
    return np.append(others + np.interp(clarity, _CLARITIES, _SUSPICIONS), 0)
