"""One player at a drawn board, with the real reader, against an opponent whose moves are given."""

from dataclasses import replace
from functools import cache, lru_cache

import chess

from chessitize.daemon import guidance
from chessitize.daemon.new_game import parse_new_game, parse_terms
from chessitize.daemon.worker.game_reading import Readers
from chessitize.mock.simulator.scene import Scene
from chessitize.opponents.opponent import Played
from chessitize.opponents.pawn_game import board_for
from tests.chessitize.rig import Rig

scene = cache(Scene.demo)


@lru_cache(maxsize=40)
def picture_of(placement):
    return scene().render(chess.BaseBoard(placement))


class Scripted:
    """Replies with the next of `replies`, if there is one."""

    def __init__(self, replies, say):
        self.replies, self.say, self.wishes = replies, say, []

    def follow(self, standing):
        board = board_for(standing.terms, standing.fen, standing.moves)
        if self.replies and board.turn in standing.terms.opponent:
            move = board.parse_san(self.replies.pop(0)).uci()
            self.say(Played(standing.game, (*standing.moves, move)))

    def ask(self, standing, wish):
        self.wishes.append(wish)

    def close(self):
        pass


class Table(Rig):
    def __init__(self, folder, replies=(), board=None, **options):
        self.replies, board = list(replies), board or chess.Board()
        options.setdefault("computer", lambda say: Scripted(self.replies, say))
        frame = picture_of(board.board_fen())
        super().__init__(folder, board=board, frame=frame, readers=Readers(), **options)

    def begin(self, time="5+3", computer=1, colour="white", pawns=None, **options):
        terms = parse_terms(computer, colour, pawns)
        self.core.start(replace(parse_new_game(time, **options), terms=terms), self.now)
        self.settle()

    def show(self, board, mark=None):
        self.board, self.camera.frame = board, picture_of(board.board_fen())

    def put(self, *moves):
        """Pieces go from square to square, legally or not, and stay in view for a second."""
        board = self.board.copy()
        for move in map(chess.Move.from_uci, moves):
            board.set_piece_at(move.to_square, board.remove_piece_at(move.from_square))
        self.camera.frame = picture_of(board.board_fen())
        self.wait(1)

    def own(self, san):
        self.move(san)
        self.press(not self.board.turn)

    def make_reply(self):
        self.move(self.guidance.awaited.san)
        self.wait(1)

    def exchange(self, *sans):
        for san in sans:
            self.own(san)
            self.make_reply()

    def ask(self, wish):
        self.do(lambda at: self.core.guide.ask(wish, at))

    @property
    def guidance(self):
        return guidance.of(self.state)

    @property
    def wrong(self):
        return {each.square: each.piece for each in self.guidance.wrong}

    def after_a_power_cut(self):
        self.writer.write_waiting()
        return Table(self.folder, self.replies, self.board, now=5000, boot="second")
