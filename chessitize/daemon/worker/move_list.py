"""The moves as plain data, renewed only from where a reading differs from the one before."""

from typing import Any

from chessitize.journal.shots import Shot
from chessitize.journal.transcript import Transcript
from chessitize.reading.game import ReadMove
from chessitize.start_words import start_words
from tracker.fen import board_at
from tracker.reading import Ply


class MoveList:
    """An unchanged move stays the same object, so that the channel need not send it again."""

    def __init__(self, fen: str) -> None:
        self._begin(fen)

    def _begin(self, fen: str) -> None:
        self._fen, self.board = fen, board_at(fen)
        self.start_words = start_words(self.board)
        self.moves: list[dict[str, Any]] = []
        self.shots: list[Shot] = []
        self._transcript: Transcript | None = None

    def update(self, transcript: Transcript) -> None:
        if transcript.reading.fen != self._fen:
            self._begin(transcript.reading.fen)
        before, plies = self._transcript, transcript.reading.plies
        same_shots = before and transcript.shots[: len(before.shots)] == before.shots
        old = before.reading.plies if before and same_shots else ()
        changed = [n for n, (a, b) in enumerate(zip(old, plies, strict=False)) if a is not b]
        both = min(len(old), len(plies))
        kept = next((n for n in changed if old[n].move != plies[n].move), both)
        self.moves, self.shots, self._transcript = self.moves[:kept], self.shots[:kept], transcript
        while len(self.board.move_stack) > kept:
            self.board.pop()
        for n in changed:
            if n < kept and old[n] != plies[n]:
                self.shots[n] = transcript.shots[plies[n].picture]
                self.moves[n] = _describe(plies[n], self.shots[n])
        for ply in plies[kept:]:
            self.board.push(ply.move)
            self.shots.append(transcript.shots[ply.picture])
            self.moves.append(_describe(ply, self.shots[-1]))


def _describe(ply: Ply, shot: Shot) -> dict[str, Any]:
    move = ReadMove(ply.move, ply.san, ply.confidence, ply.doubtful, shot.press, ply.alternatives)
    return move.as_dict()
