"""From the lattice to one game, with the doubt that remains about each ply."""

import bisect
import dataclasses
import math
from collections import defaultdict
from collections.abc import Collection, Sequence

import chess

from tracker import costs, promotions
from tracker.corrections import Shown
from tracker.gaps.hindsight import PLAY_GOES_ON, hindsight
from tracker.irregularities import CENTRE, clearing
from tracker.lattice import Node
from tracker.observation import Observation
from tracker.ply_odds import PlyOdds
from tracker.reading import DOUBTFUL_BELOW, Ending, Ply, Reading, Sequel
from tracker.ties import EQUAL, ties_between

_GUESS_BELOW = 0.3
"""A last ply less likely than this is left out."""
_CUT_SHORT = 0.5
"""The most confidence that the last ply before a problem can have."""
_CONTRADICTED = 0.6
_TIED = 0.8
"""The most confidence in a ply that no picture shows, if another fits as well."""
_UNKNOWN_PIECE = 0.5
"""The most confidence in a promotion, and in its ending, when the ending hangs on the piece."""
_UNSETTLED = 10
"""The last so many pictures may well be searched again."""
_NOT_SHOWN = "The pictures do not show the next move."


class BestGame:
    def __init__(
        self,
        nodes: list[Node],
        observations: Sequence[Observation],
        past: PlyOdds,
        *,
        over: bool = False,
        result: str | None = None,
    ) -> None:
        """`past` is that of an earlier game. It only saves time."""
        scores = {node: node.score + (_ending_odds(node, result) if over else 0) for node in nodes}
        self.best = max(scores, key=lambda node: scores[node])
        weights = {node: math.exp(score - scores[self.best]) for node, score in scores.items()}
        total = sum(weights.values())
        self._ends = {node: weight / total for node, weight in weights.items()}
        self._observations = observations
        self._promotion = (
            promotions.in_doubt(self.best.line, observations) if result in (None, "*") else None
        )
        self._longer = sum(
            p for n, p in self._ends.items() if n.line.length > self.best.line.length
        )
        """The probability that more was played than the best line holds."""
        self.past = past.settled(self._ends, self.best.picture - _UNSETTLED, observations)
        self._odds = self.past.extended(self._ends, self.best, observations)
        self._lines = self._odds.lines
        self.pictures = [ply.picture for ply in self._odds.plies]
        """The picture in which each ply of the best line was made."""

    def reading(self, forced: Collection[Shown] = ()) -> Reading:
        """`forced` are plies that only a correction speaks for."""
        plies = self._plies()
        for i, ply in enumerate(plies if forced else ()):
            if (ply.picture, ply.move) in forced:
                self._doubt(plies, i, _CONTRADICTED)
        ending = self._ending()
        problem = None if ending else self._unreadable()
        if not problem and self._hides_last_moves(ending):
            problem = _NOT_SHOWN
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
            fen=(self._lines[0].back(1) if self._lines else self.best.line).board.fen(),
            plies=tuple(plies),
            confidence=min(self._game_confidence(plies), _CUT_SHORT if problem else 1),
            problem=problem,
            sequels=sequels,
            ending=ending,
            ending_confidence=self._ending_confidence(ending),
            result=_result(self.best) if ending else "*",
        )

    def _plies(self) -> list[Ply]:
        plies = list(self._odds.plies)
        for picture in self._odds.contradicted:
            first = bisect.bisect_left(self.pictures, picture)
            stop = bisect.bisect_right(self.pictures, picture)
            for i in range(min(first, stop - 1), stop):
                self._doubt(plies, i, _CONTRADICTED)
        for index, equals in self._ties().items():
            if plies[index].confidence > _TIED and not self._lines[index].fixed:
                self._doubt(plies, index, _TIED)
                before = self._lines[index].back(1).board
                plies[index] = promotions.with_rivals(
                    plies[index], [*filter(before.is_legal, equals)]
                )
        beyond = sum(max(p, 0.0) for p in self._odds.odds.get(len(plies) + 1, {}).values())
        self._doubt(plies, len(plies) - 1, 1 - max(self._longer, beyond))
        if self._promotion:
            index, rivals = self._promotion
            self._doubt(plies, index, _UNKNOWN_PIECE)
            plies[index] = promotions.with_rivals(plies[index], rivals)
        return plies

    def _ties(self) -> dict[int, list[chess.Move]]:
        """The plies that no picture shows, each with the moves that fit as well."""
        best, lines = self.best, self._lines
        ties = list(best.ties)
        for node in self._ends:
            if node is not best and node.score - node.sense > best.score - best.sense - EQUAL:
                ties += ties_between(best.line, node.line)
        equals = defaultdict(list)
        is_corrected = bool(ties) and any(line.fixed for line in lines)
        for tie in dict.fromkeys(ties):
            if tie.ply < len(lines) and lines[tie.ply].move == tie.move:
                if is_corrected and not lines[tie.ply].back(1).board.is_legal(tie.rival):
                    continue  # A correction has since put the rival in its place.
                equals[tie.ply].append(tie.rival)
        return {ply: moves for ply, moves in equals.items() if not self._is_shown(ply, moves)}

    def _is_shown(self, index: int, rivals: list[chess.Move]) -> bool:
        """Whether this ply alone lies between two pictures, in which no arm is over the choice."""
        picture, moves = self.pictures[index], [self._lines[index].move, *rivals]
        if self.pictures.count(picture) > 1:
            return False
        squares = [square for move in moves for square in (move.from_square, move.to_square)]
        sights = [each.sight for each in self._observations[picture - 1 : picture + 1]]
        return all(sight and sight.evidence.hidden[squares].max() < 0.5 for sight in sights)

    def _doubt(self, plies: list[Ply], index: int, most: float) -> None:
        if index >= 0 and not self._lines[index].fixed and plies[index].confidence > most:
            plies[index] = dataclasses.replace(plies[index], confidence=max(most, 0.0))

    def _is_dropped(self, plies: list[Ply], ending: Ending | None) -> bool:
        """Whether the last of these is a mere guess, or the first king going to the centre."""
        line = self._lines[len(plies) - 1]
        if line.fixed or line.guessed:
            return False
        if ending is Ending.KINGS:
            by_king = line.board.piece_type_at(line.move.to_square) == chess.KING
            unpressed = not self._observations[plies[-1].picture].occasion.pressed
            with_them = plies[-1].picture >= self._kings_picture()
            return by_king and line.move.to_square in CENTRE and (unpressed or with_them)
        return self._odds.odds.get(line.length, {}).get(line.move, 0) < _GUESS_BELOW

    def _kings_picture(self) -> int:
        return min(node.picture for node in self.best.ancestry() if node.kings)

    def _trailing(self) -> range:
        """The last pictures, which the best hypothesis cannot explain."""
        return range(self.best.picture + 1 - self.best.unexplained, self.best.picture + 1)

    def _ending(self) -> Ending | None:
        if ending := self.best.line.ending:
            return ending
        if self.best.kings:
            return Ending.KINGS
        sights = [(n, sight) for n in self._trailing() if (sight := self._observations[n].sight)]
        pressed = 0
        for picture, sight in sights:
            if ending := clearing(sight.evidence, self.best.codes):
                return None if ending is Ending.SWEPT and self._play_goes_on(picture) else ending
            # Clearing up takes a picture or two. More presses than that mean that play went on.
            pressed += self._observations[picture].occasion.pressed
            if pressed > 2:
                break
        return None

    def _play_goes_on(self, picture: int) -> bool:
        """After a gap with many captures, the pieces can look as if they were being cleared."""
        later = []
        for observation in self._observations[picture:]:
            evidence = observation.evidence
            if evidence and clearing(evidence, self.best.codes) is Ending.SET_UP:
                break
            if evidence and observation.occasion.pressed:
                later.append(observation)
        starts = range(min(len(later), _UNSETTLED))
        return any(hindsight(later[n : n + _UNSETTLED]).moves >= PLAY_GOES_ON for n in starts)

    def _hides_last_moves(self, ending: Ending | None) -> bool:
        """Whether presses had no picture, and the pieces were then cleared, or hardly moved."""
        if ending in (Ending.SWEPT, Ending.SET_UP):
            for observation in self._observations[self._trailing()[0] :]:
                if self._shows_clearing(observation):
                    # As after a power cut, a press's picture can come too late to show its move.
                    return observation.occasion.mover == self.best.line.board.turn
                if observation.is_missed_press:
                    return True
            return False
        return not ending and self._presses_without_a_ply() > 1

    def _presses_without_a_ply(self) -> int:
        """Of those in the last gap in the pictures, how many are left over by the plies since."""
        missed, first = 0, len(self._observations)
        for picture in range(len(self._observations) - 1, 0, -1):
            observation, since = self._observations[picture], len(self._observations) - picture
            if observation.is_missed_press:
                missed, first = missed + 1, picture
            elif observation.sight and self._lines and (missed or since > _UNSETTLED):
                break
        return missed - len(self.pictures) + bisect.bisect_left(self.pictures, first)

    def _shows_clearing(self, observation: Observation) -> bool:
        return bool(observation.sight and clearing(observation.sight.evidence, self.best.codes))

    def _unreadable(self) -> str | None:
        last = self.pictures[-1] if self.pictures else 0
        pictures = [
            n for n in self._trailing() if n > last and self._observations[n].occasion.pressed
        ]
        if not pictures and self._longer > 0.5:
            return _NOT_SHOWN
        if not pictures and self.best.unexplained < 3:
            return None
        if not pictures and not any(self._observations[n].sight for n in self._trailing()):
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
        agreed = sum(p for node, p in self._ends.items() if _result(node) == _result(self.best))
        hangs = self._promotion and self.best.line.ending
        return min(agreed, _UNKNOWN_PIECE) if hangs else agreed

    def _game_confidence(self, plies: list[Ply]) -> float:
        """Doubtful plies in a row are mostly one doubt, so only the worst of them counts."""
        confidence, run = 1.0, 1.0
        for ply in plies:
            if ply.confidence < DOUBTFUL_BELOW:
                run = min(run, ply.confidence)
            else:
                confidence, run = confidence * run * ply.confidence, 1.0
        return confidence * run


def _result(node: Node) -> str:
    return node.kings.result if node.kings and not node.line.ending else node.line.result


def _ending_odds(node: Node, result: str | None) -> float:
    if _result(node) == "*":
        return 0.0
    odds = costs.GAME_OVER if node.line.ending else 0.0
    if result in (None, "*"):
        return odds
    if _result(node) != result:
        return costs.RESULT_DISAGREES
    if node.line.ending is Ending.CHECKMATE and promotions.rivals(node.line):
        odds += costs.MATING_KNIGHT
    return odds + costs.RESULT_AGREES
