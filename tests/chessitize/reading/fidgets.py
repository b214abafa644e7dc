"""A game played by people with every habit at once, in an order that a seed chooses."""

import chess

from chessitize.reading.clock_reader import ClockReader


class Fidgets:
    """`draw(board, mark)` gives a picture, with a "hand" over the board if so marked."""

    def __init__(self, rng, draw, make_reader):
        self.rng, self._draw, self.board = rng, draw, chess.Board()
        self.reader = ClockReader(chess.Board(), None, make_reader)
        self.reader.add(draw(self.board, None))
        self.told = []

    def play(self, moves, rate):
        """The last two moves are plainly pressed, and then the game is over."""
        habits = (self.look_back, self.analyse, self.take_back, self.press_idly)
        for left, move in zip(range(len(moves), 0, -1), moves, strict=True):
            if len(self.board.move_stack) > 5 and left > 1 and self.rng.random() < rate:
                self.rng.choice(habits)()
            self.move(move, rate if left > 2 else 0)
        self.rng.choice((self.look_back, self.set_up, self.sweep, self.press_idly))()

    def move(self, move, rate):
        self.board.push(move)
        if self.rng.random() < 0.3:
            self.look(self.board)
        if self.rng.random() >= rate:
            self.press()
        elif mishap := self.rng.choice((None, "hand", "missed")):
            self.press(mishap)

    def look_back(self):
        board = self.board.copy()
        for _ in range(self.rng.randrange(1, 4)):
            for _ in range(min(self.rng.randrange(1, 4), len(board.move_stack) - 1)):
                board.pop()
            self.look(board)
        self._perhaps_look()

    def analyse(self):
        board = self.board.copy()
        for move in self._line():
            board.push(move)
            self.look(board)
        self._perhaps_look()

    def take_back(self):
        line = self._line()
        for move in line:
            self.move(move, 0)
        for _ in line:
            self.board.pop()
            if self.rng.random() < 0.2:
                self.look(self.board)
        self._perhaps_look()
        if self.rng.random() < 0.3:
            self.press()

    def press_idly(self):
        for side in self.rng.choice(([self.board.turn], [self.board.turn, not self.board.turn])):
            self.press(mover=side)

    def set_up(self):
        self.look(chess.Board())

    def sweep(self):
        self.look(chess.Board(None))

    def look(self, board):
        self.told.append(f"({_last(board)})")
        self.reader.add(self._draw(board, None), pressed=False)

    def press(self, mark=None, mover=None):
        self.told.append(_last(self.board) + (f"[{mark}]" if mark else ""))
        picture = None if mark == "missed" else self._draw(self.board, mark)
        self.reader.add(picture, mover=not self.board.turn if mover is None else mover)

    def _perhaps_look(self):
        if self.rng.random() < 0.5:
            self.look(self.board)

    def _line(self):
        board = self.board.copy(stack=False)
        for _ in range(self.rng.choice((1, 1, 2, 2, 3, 4, 7))):
            if moves := list(board.legal_moves):
                board.push(self.rng.choice(moves))
        return board.move_stack


def _last(board):
    return f"{len(board.move_stack)}:{board.peek()}" if board.move_stack else "cleared"
