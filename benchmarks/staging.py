"""Acts out a game on a drawn board, with the things that happen at a real one."""

import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
import chess.pgn
import cv2
import numpy as np

from chessitize.mock.simulator.arms import Arm
from chessitize.mock.simulator.scene import Scene
from chessitize.mock.simulator.table import Table

# The chance of each event, at each ply.
RATES = {
    "arm": 0.05,
    "blocked": 0.004,
    "blurred": 0.004,
    "missing": 0.004,
    "reply": 0.02,
    "gap": 0.003,
    "no move": 0.01,
    "takeback": 0.005,
    "illegal": 0.003,
}
_NUDGE, _SHADOW, _RELIGHT, _KNOCK = 0.08, 0.05, 0.02, 0.008
_PEACE = 3
"""Plies with no event after each event, and at the game's end."""


def human_games(path: Path, plies: int = 80) -> Iterator[list[chess.Move]]:
    """Games of at least so many plies, from each fifth one: the prior never trained on those."""
    with lzma.open(path, "rt") as file:
        while all(chess.pgn.skip_game(file) for _ in range(4)):
            game = chess.pgn.read_game(file)
            if game and len(moves := _until_over(game)) >= plies:
                yield moves


def _until_over(game: chess.pgn.Game) -> list[chess.Move]:
    """Online games may go on after a fivefold repetition, which ends one at a board."""
    board = game.board()
    for move in game.mainline_moves():
        if board.halfmove_clock >= 16 and board.is_fivefold_repetition():
            break
        board.push(move)
    return board.move_stack


def order_shows(board: chess.Board, moves: Sequence[chess.Move]) -> bool:
    """Whether no other plies, as few or fewer, lead to the same position.

    If some do, pictures from before and after cannot tell them apart, and no reader could.
    """
    goal = board.copy(stack=False)
    for move in moves:
        goal.push(move)
    wanted = goal.piece_map()

    def routes(position: chess.Board, left: int) -> int:
        now = position.piece_map()
        wrong = [s for s in chess.SQUARES if now.get(s) != wanted.get(s)]
        count = int(not wrong and left % 2 == 0)
        if left and len(wrong) <= 2 * left + 2:
            for move in list(position.generate_legal_moves(chess.SquareSet(wrong).mask)):
                position.push(move)
                count += routes(position, left - 1)
                position.pop()
        return count

    sources = [move.from_square for move in moves]
    shuffled = any(board.piece_at(square) == goal.piece_at(square) for square in sources)
    return not shuffled and routes(board.copy(stack=False), len(moves)) == 1


class Staging:
    """The pictures of one game. None is a missing picture."""

    def __init__(self, scene: Scene, moves: Sequence[chess.Move], eventful: bool = True) -> None:
        self._rng = np.random.default_rng([scene.seed, 7])
        self._moves, self._eventful = moves, eventful
        self._board = chess.Board()
        self._table = Table(scene, self._board, self._rng)
        self._knock: np.ndarray | None = None
        self.events: list[tuple[int, str]] = []
        """What happened, each with the number of plies played before it."""

    def __iter__(self) -> Iterator[np.ndarray | None]:
        yield self._picture()
        calm_until = 1
        while (ply := len(self._board.move_stack)) < len(self._moves):
            event = self._event() if calm_until <= ply < len(self._moves) - 4 - _PEACE else None
            yield from self._act(event, ply)
            if event:
                self.events.append((ply, event))
                calm_until = len(self._board.move_stack) + _PEACE
        if self._eventful:
            yield from self._ending()

    def _event(self) -> str | None:
        chances = [*RATES.values(), 1 - sum(RATES.values())]
        event = [*RATES, None][self._rng.choice(len(chances), p=chances)]
        return event if self._eventful else None

    def _act(self, event: str | None, ply: int) -> Iterator[np.ndarray | None]:
        rng, board = self._rng, self._board
        if event == "no move":
            yield self._picture()
        elif event == "takeback":
            yield from self._false_start()
        elif event == "illegal":
            yield from self._retracted_illegal_move()
        plies = {"reply": 2, "gap": int(rng.integers(3, 5))}.get(event or "", 1)
        unseen = event in ("blocked", "missing", "blurred", "arm")
        if (plies > 1 or unseen) and not order_shows(
            board, self._moves[ply : ply + plies + unseen]
        ):
            plies, event = 1, None
        for move in self._moves[ply : ply + plies]:
            self._play(move)
        arm = None
        if event == "arm":
            x, y = board.peek().to_square % 8 + 0.5, board.peek().to_square // 8 + 0.5
            bearing = (90 if board.turn == chess.WHITE else 270) + rng.normal(0, 20)
            arm = Arm((x, y), bearing, int(rng.integers(10**6)))
        picture = self._picture(arm)
        if event == "blocked":
            picture = cv2.resize(rng.integers(20, 90, (3, 4, 3), np.uint8), picture.shape[1::-1])
        elif event == "blurred":
            picture = cv2.blur(picture, (picture.shape[1] // 20, picture.shape[1] // 60))
        yield None if event == "missing" else picture

    def _play(self, move: chess.Move) -> None:
        self._board.push(move)
        self._table.show(self._board)

    def _false_start(self) -> Iterator[np.ndarray]:
        """One to four other plies are played, and taken back."""
        board, start = self._board, len(self._board.move_stack)
        for _ in range(self._rng.integers(1, 5)):
            options = [m for m in board.legal_moves if m != self._moves[start]]
            if options and not board.is_game_over():
                self._play(options[self._rng.integers(len(options))])
                yield self._picture()
        while len(board.move_stack) > start:
            board.pop()
        self._table.show(board)
        if self._rng.random() < 0.5:
            yield self._picture()

    def _retracted_illegal_move(self) -> Iterator[np.ndarray]:
        board = self._board
        sources = list(chess.SquareSet(board.occupied_co[board.turn]))
        targets = list(chess.SquareSet(~board.occupied))
        move = chess.Move(int(self._rng.choice(sources)), int(self._rng.choice(targets)))
        if not any(m.uci()[:4] == move.uci() for m in board.legal_moves):
            wrong = board.copy(stack=False)
            wrong.set_piece_at(move.to_square, wrong.remove_piece_at(move.from_square))
            self._table.show(wrong)
            yield self._picture()
            self._table.show(board)

    def _ending(self) -> Iterator[np.ndarray]:
        ending = self._rng.choice(["none", "kings", "swept", "set up"], p=[0.55, 0.15, 0.15, 0.15])
        self.events.append((len(self._moves), str(ending)))
        board: chess.BaseBoard = chess.BaseBoard() if ending == "set up" else chess.BaseBoard(None)
        if ending == "kings":
            pieces = self._board.piece_map()
            board.set_piece_map({s: p for s, p in pieces.items() if p.piece_type != chess.KING})
            squares = self._rng.choice([chess.D4, chess.E4, chess.D5, chess.E5], 2, replace=False)
            for square, colour in zip(squares.tolist(), chess.COLORS, strict=True):
                board.set_piece_at(square, chess.Piece(chess.KING, colour))
        if ending != "none":
            self._table.show(board)
            yield self._picture()

    def _picture(self, arm: Arm | None = None) -> np.ndarray:
        rng, table = self._rng, self._table
        if not self._eventful or not self._board.move_stack:
            return table.picture(arm)
        if table.men and rng.random() < _NUDGE:
            table.nudge(int(rng.choice(list(table.men))))
        if rng.random() < _RELIGHT:
            table.scene.relight()
        picture = table.picture(arm, rng.uniform(0.1, 0.4) if rng.random() < _SHADOW else 0)
        height, width = picture.shape[:2]
        if rng.random() < _KNOCK:
            self._knock = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-2, 2), 1)
            self._knock[:, 2] += rng.uniform(-0.025, 0.025, 2) * height
        if self._knock is None:
            return picture
        return cv2.warpAffine(
            picture, self._knock, (width, height), borderMode=cv2.BORDER_REPLICATE
        )
