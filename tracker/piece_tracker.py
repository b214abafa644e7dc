"""The tracker that the reader uses: it takes a start that nobody has stated for a hypothesis."""

import copy
import dataclasses
import functools

import chess

from tracker.evidence import Evidence
from tracker.irregularities import is_nonsense, start_squares
from tracker.prior.rescoring import Prior
from tracker.reading import Reading
from tracker.run import Picture, Run
from tracker.starts import anywhere, lined_up
from tracker.starts.contents import STILL_SETTING_UP
from tracker.starts.contest import Contest, Outcome, Proposer
from tracker.starts.unstated import Start, Unstated
from tracker.trails import odd_nodes
from tracker.unpressed import IN_QUESTION

_SURE = 0.99
"""A start this sure is weighed again only at a surprise, and at the end."""
_MANY_PORTRAITS = 5
_SURPRISES = 3
"""So many pictures in a row may each bring a contest. After that the fault lies elsewhere."""
_LATEST_SURPRISE = 100
_A_PIECE_OFF, _LATEST_SETTING_UP = -6.0, 12
"""As a game begins, a picture that fits this badly may show a piece put down or taken away."""
_MOST_WORK = 2500
"""How many pictures may be read again from other starts, in one game."""


class PieceTracker:
    """As `Tracker`. If `oriented`, it is known which side is White's."""

    def __init__(self, start: Start, prior: Prior | None = None, *, oriented: bool = False) -> None:
        board = start if isinstance(start, chess.Board) else chess.Board()
        self._outcome = Outcome(Run(board, 0, prior))
        self._propose = _proposer(start, oriented)
        self._is_lined_up = start in (Unstated.LINED_UP, Unstated.CHESS960)
        self._pictures: list[Picture] = []
        self._is_seen = False
        self._weighed_at = 0

    @property
    def start(self) -> chess.Board:
        """The likeliest start position."""
        return self._run.board

    @property
    def quarters(self) -> int:
        """By how many quarter turns White's side is not where the evidence has it."""
        return self._run.quarters

    @property
    def board(self) -> chess.Board:
        """The likeliest position now."""
        return self._run.tracker.board

    @property
    def prior(self) -> Prior:
        return self._run.tracker.prior

    @prior.setter
    def prior(self, prior: Prior) -> None:
        self._run.tracker.prior = prior

    @property
    def long_takebacks(self) -> bool:
        return self._run.tracker.long_takebacks

    @long_takebacks.setter
    def long_takebacks(self, allowed: bool) -> None:
        self._run.tracker.long_takebacks = allowed

    @property
    def _run(self) -> Run:
        return self._outcome.run

    def add(
        self, evidence: Evidence | None, *, mover: chess.Color | None = None, pressed: bool = True
    ) -> None:
        self._pictures.append(Picture(evidence, mover, pressed))
        self._run.add(self._pictures[-1])
        if evidence and self._propose:
            is_new = len(evidence.portraits) >= _MANY_PORTRAITS
            is_open = self._outcome.confidence < _SURE
            is_due = (is_new and is_open) or self._is_surprised()
            if not self._is_seen or (is_due and not self._is_nonsense(evidence)):
                self._weigh_starts()
            self._is_seen = True

    def fork(self) -> "PieceTracker":
        fork = copy.copy(self)
        fork._outcome = dataclasses.replace(self._outcome, run=self._run.fork())
        fork._pictures = list(self._pictures)
        return fork

    def reading(self) -> Reading:
        return self._with_start(self._run.tracker.reading())

    def finish(self, result: str | None = None) -> Reading:
        """Only now does a doubt about the start become one about the first ply."""
        if not self._outcome.is_settled and self._weighed_at < len(self._pictures):
            self._weigh_starts()
        reading = self._with_start(self._run.tracker.finish(result))
        if not reading.plies or reading.start_confidence >= reading.plies[0].confidence:
            return reading
        first = dataclasses.replace(reading.plies[0], confidence=reading.start_confidence)
        confidence = reading.confidence * reading.start_confidence
        return dataclasses.replace(
            reading, plies=(first, *reading.plies[1:]), confidence=confidence
        )

    def fix(self, ply: int, move: chess.Move) -> None:
        """A correction is made on the start as it stands, so that no longer changes."""
        self.finish()
        self._run.tracker.fix(ply, move)
        self._propose = None

    def differences(self, evidence: Evidence) -> tuple[chess.Square, ...]:
        return self._run.tracker.differences(self._run.turned(evidence))

    def rematch(self) -> "tuple[int, PieceTracker] | None":
        """If the pieces were set up again: in which picture, and a tracker that starts there."""
        if (first := self._run.tracker.set_up_again_in()) is None:
            return None
        pictures = self._pictures[first:]
        assert pictures[0].evidence is not None
        order = start_squares(pictures[0].evidence)
        tracker = PieceTracker(Unstated.LINED_UP, self.prior)
        for picture in pictures:
            evidence = picture.evidence and picture.evidence.reordered(order)
            tracker.add(evidence, mover=picture.mover, pressed=picture.pressed)
        return first, tracker

    def _is_nonsense(self, evidence: Evidence) -> bool:
        return is_nonsense(self._run.turned(evidence), self._run.tracker.leader.codes)

    def _is_surprised(self) -> bool:
        if len(self._pictures) > _LATEST_SURPRISE:
            return False
        leader = self._run.tracker.leader
        if not leader.steps or leader.kings or leader.line.ending:
            return False
        if leader.line.length <= STILL_SETTING_UP and leader.steps[0].fit < _A_PIECE_OFF:
            return len(self._pictures) <= _LATEST_SETTING_UP
        recent = [node for node, _ in zip(leader.ancestry(), range(12), strict=False)]
        odd = odd_nodes(recent, self._run.evidence)
        return leader in odd and not odd.issuperset(recent[: _SURPRISES + 1])

    def _weigh_starts(self) -> None:
        if self._propose:
            contest = Contest(self._outcome, self._pictures, self._propose, _MOST_WORK)
            self._outcome, self._weighed_at = contest.hold(), len(self._pictures)

    def _with_start(self, reading: Reading) -> Reading:
        confidence, unsure = self._outcome.confidence, self._outcome.unsure_squares
        if self._is_lined_up and lined_up.is_an_ending(self.start):
            confidence = min(confidence, IN_QUESTION)
        return dataclasses.replace(reading, start_confidence=confidence, unsure_squares=unsure)


def _proposer(start: Start, oriented: bool) -> Proposer | None:
    if start is Unstated.ANY:
        return functools.partial(anywhere.candidates, oriented=oriented)
    if isinstance(start, Unstated):
        return functools.partial(lined_up.candidates, chess960=start is Unstated.CHESS960)
    return None
