"""The player at the other end, when no test plays that part. They look one move ahead."""

import random
from collections.abc import Callable

import chess

from chessitize.mock.lichess.accounts import Accounts
from chessitize.mock.lichess.live_game import LiveGame
from chessitize.mock.lichess.pairing import Pairing
from chessitize.mock.lichess.play import Play

NAME = "rival"
_VALUES = (0, 1, 3, 3, 5, 9, 0)
_DRAWS_FROM_PLY = 20


class Rival:
    """Acts for lichess's computer, and for every account that has no token."""

    def __init__(
        self, accounts: Accounts, pairing: Pairing, play: Play, now: Callable[[], float]
    ) -> None:
        self.delay: float | None = 1.5
        """Seconds before each answer. With None they do nothing."""
        self._accounts, self._pairing, self._play, self._now = accounts, pairing, play, now
        self._random = random.Random(0)

    def tick(self) -> None:
        if self.delay is None:
            return
        due = self._now() - self.delay
        present = {grant.user for grant in self._accounts.tokens.values()}
        for proposal in self._pairing.waiting:
            if proposal.to not in present and proposal.at <= due:
                self._pairing.pair(proposal, proposal.to or NAME)
        for game in self._play.games.values():
            for color, user in game.users.items():
                if game.is_going and user not in present and game.moved_at <= due:
                    self._act(game, color)

    def _act(self, game: LiveGame, color: bool) -> None:
        if ("takeback", not color) in game.offers:
            game.takeback(color, True)
        elif ("draw", not color) in game.offers:
            game.draw(color, game.board.ply() >= _DRAWS_FROM_PLY)
        elif game.board.turn == color:
            move = max(game.board.legal_moves, key=lambda move: self._worth(game.board, move))
            game.move(color, move.uci())

    def _worth(self, board: chess.Board, move: chess.Move) -> float:
        after = board.copy(stack=False)
        after.push(move)
        won = _VALUES[board.piece_type_at(move.to_square) or 0] * board.is_capture(move)
        is_exposed = after.is_attacked_by(after.turn, move.to_square)
        risked = _VALUES[board.piece_type_at(move.from_square) or 0] * is_exposed
        return 100 * after.is_checkmate() + won - risked + self._random.random()
