"""From the lattice to one game, with the doubt that remains about each ply."""

import bisect
import dataclasses
import functools
import math
from collections import defaultdict
from collections.abc import Sequence

import chess

from tracker import habits
from tracker.audit import contradicted_pictures
from tracker.lattice import Node, step_probabilities
from tracker.line import Line
from tracker.oddities import CENTRE, clearing
from tracker.reading import Ending, Ply, Reading, Sequel
from tracker.shot import Shot

_GUESS_BELOW = 0.3
"""A last ply less likely than this is left out."""
_CUT_SHORT = 0.5
"""The most confidence that the last ply before a problem can have."""
_CONTRADICTED = 0.6
_WORTH_NAMING = 0.005
_NOT_SHOWN = "The pictures do not show the next move."


class Verdict:
    def __init__(
        self, nodes: list[Node], shots: Sequence[Shot], *, over: bool, result: str | None
    ) -> None:
        scores = {node: node.score + (_ending_odds(node, result) if over else 0) for node in nodes}
        self.best = max(scores, key=lambda node: scores[node])
        weights = {node: math.exp(score - scores[self.best]) for node, score in scores.items()}
        total = sum(weights.values())
        self._ends = {node: weight / total for node, weight in weights.items()}
        self._shots = shots
        self._longer = sum(
            p for n, p in self._ends.items() if n.line.length > self.best.line.length
        )
        """The probability that more was played than the best line holds."""
        self._lines = list(self.best.line.last(self.best.line.length))[::-1]
        self.pictures = self._ply_pictures()
        """The picture in which each ply of the best line was made."""

    def reading(self) -> Reading:
        plies = self._plies()
        ending, since = self._ending()
        problem = None if ending else self._unreadable()
        while plies and self._is_dropped(plies, ending):
            plies.pop()
            if ending is not Ending.KINGS:
                ending, problem = None, _NOT_SHOWN
        breaks = [i for i, line in enumerate(self._lines[: len(plies)]) if not line.legal]
        sequels = tuple(
            Sequel(self._lines[start].board.fen(), tuple(plies[start + 1 : stop]))
            for start, stop in zip(breaks, [*breaks[1:], len(plies)], strict=False)
        )
        if breaks:
            move, picture = self._lines[breaks[0]].move, self.pictures[breaks[0]]
            squares = "-".join(map(chess.square_name, (move.from_square, move.to_square)))
            problem = f"Picture {picture} shows an illegal move, {squares}, which stood."
            del plies[breaks[0] :]
        if problem:
            self._doubt(plies, len(plies) - 1, _CUT_SHORT)
        return Reading(
            fen=self.best.line.back(self.best.line.length).board.fen(),
            plies=tuple(plies),
            confidence=min(self._game_confidence(plies), _CUT_SHORT if problem else 1),
            problem=problem,
            sequels=sequels,
            ending=ending,
            ending_confidence=self._ending_confidence(ending),
            result=_result(self.best) if ending else "*",
            ending_picture=since if ending else None,
        )

    def _ply_pictures(self) -> list[int]:
        pictures: list[int] = []
        for node in list(self.best.ancestry())[-2::-1]:
            step = node.steps[0]
            del pictures[len(pictures) - step.undone :]
            # Plies that only show now were made at the presses that showed nothing, if any.
            first = node.picture - min(step.source.unexplained, max(step.played - 1, 0))
            pictures += [min(first + i, node.picture) for i in range(step.played)]
        return pictures

    @functools.cached_property
    def _odds(self) -> dict[int, dict[chess.Move, float]]:
        """The probability of each move, by the length of the line that it ends."""
        odds: dict[int, dict[chess.Move, float]] = defaultdict(lambda: defaultdict(float))
        for step, probability in step_probabilities(self._ends):
            for line in step.source.line.last(step.undone):
                odds[line.length][line.move] -= probability
            for line in step.line.last(step.played):
                odds[line.length][line.move] += probability
        return odds

    def _plies(self) -> list[Ply]:
        odds = self._odds
        plies = [
            _ply(line, picture, odds[line.length])
            for line, picture in zip(self._lines, self.pictures, strict=True)
        ]
        for picture in contradicted_pictures(list(self.best.ancestry())[::-1], self._shots):
            made = [i for i, ply in enumerate(plies) if ply.picture == picture]
            for i in made or [bisect.bisect(self.pictures, picture) - 1]:
                self._doubt(plies, i, _CONTRADICTED)
        beyond = sum(max(p, 0.0) for p in odds[len(plies) + 1].values())
        self._doubt(plies, len(plies) - 1, 1 - max(self._longer, beyond))
        return plies

    def _doubt(self, plies: list[Ply], index: int, most: float) -> None:
        if index >= 0 and not self._lines[index].fixed and plies[index].confidence > most:
            plies[index] = dataclasses.replace(plies[index], confidence=max(most, 0.0))

    def _is_dropped(self, plies: list[Ply], ending: Ending | None) -> bool:
        """Whether the last of these is a mere guess, or the first king going to the centre."""
        line = self._lines[len(plies) - 1]
        if line.fixed:
            return False
        if ending is Ending.KINGS:
            by_king = line.board.piece_type_at(line.move.to_square) == chess.KING
            unpressed = not self._shots[plies[-1].picture].occasion.pressed
            with_them = plies[-1].picture >= self._kings_picture()
            return by_king and line.move.to_square in CENTRE and (unpressed or with_them)
        return self._odds[line.length][line.move] < _GUESS_BELOW

    def _kings_picture(self) -> int:
        return min(node.picture for node in self.best.ancestry() if node.kings)

    def _trailing(self) -> range:
        """The last pictures, which the best hypothesis cannot explain."""
        return range(self.best.picture + 1 - self.best.unexplained, self.best.picture + 1)

    def _ending(self) -> tuple[Ending | None, int]:
        if ending := self.best.line.ending:
            return ending, self.pictures[-1] if self.pictures else 0
        if self.best.kings:
            return Ending.KINGS, self._kings_picture()
        sights = [(n, sight) for n in self._trailing() if (sight := self._shots[n].sight)]
        pressed = 0
        for picture, sight in sights:
            if ending := clearing(sight.evidence, self.best.codes):
                return ending, picture
            # Clearing up takes a picture or two. More presses than that mean that play went on.
            pressed += self._shots[picture].occasion.pressed
            if pressed > 2:
                break
        return None, 0

    def _unreadable(self) -> str | None:
        last = self.pictures[-1] if self.pictures else 0
        pictures = [n for n in self._trailing() if n > last and self._shots[n].occasion.pressed]
        if not pictures and self._longer > 0.5:
            return _NOT_SHOWN
        if not pictures and self.best.unexplained < 3:
            return None
        if not pictures and not any(self._shots[n].sight for n in self._trailing()):
            return None
        board = self.best.line.board
        side = chess.COLOR_NAMES[board.turn].title()
        return (
            f"The game is unreadable from {side}'s move {board.fullmove_number} "
            f"(picture {self._trailing()[0]})."
        )

    def _ending_confidence(self, ending: Ending | None) -> float:
        if ending is None:
            return 0.0
        if ending in (Ending.SWEPT, Ending.SET_UP):
            return sum(p for node, p in self._ends.items() if node.unexplained)
        return sum(p for node, p in self._ends.items() if _result(node) == _result(self.best))

    def _game_confidence(self, plies: list[Ply]) -> float:
        """Doubtful plies in a row are mostly one doubt, so only the worst of them counts."""
        confidence, run = 1.0, 1.0
        for ply in plies:
            if ply.doubtful:
                run = min(run, ply.confidence)
            else:
                confidence, run = confidence * run * ply.confidence, 1.0
        return confidence * run


def _ply(line: Line, picture: int, odds: dict[chess.Move, float]) -> Ply:
    before = line.back(1).board
    others = [(m, min(p, 1.0)) for m, p in odds.items() if m != line.move and p > _WORTH_NAMING]
    others = sorted((pair for pair in others if before.is_legal(pair[0])), key=lambda p: -p[1])
    # A rival that joins the best line later with more plies also plays this move, further on.
    rivals = sum(max(p, 0.0) for move, p in odds.items() if move != line.move)
    confidence = 1.0 if line.fixed else max(min(odds[line.move], 1 - rivals), 0.0)
    return Ply(line.move, line.san, confidence, picture, tuple(others[:5]))


def _result(node: Node) -> str:
    return node.kings.result if node.kings and not node.line.ending else node.line.result


def _ending_odds(node: Node, result: str | None) -> float:
    if _result(node) == "*":
        return 0.0
    odds = habits.GAME_OVER if node.line.ending else 0.0
    if result in (None, "*"):
        return odds
    return odds + habits.RESULT_AGREES if _result(node) == result else habits.RESULT_DISAGREES
