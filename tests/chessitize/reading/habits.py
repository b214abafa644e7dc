"""What people do around a game, acted out for a `ClockReader` on any game's pictures.

Each habit begins with `n` plies pressed, and checks the reading that it leaves.
"""

import copy

import chess
import numpy as np

from chessitize.reading.clock_reader import ClockReader
from tracker.reading import SURE_ENDING, Ending
from tracker.unpressed import moves_of

PUBLISHED_FROM = 0.95
AFTER_PLIES, BEFORE_MATE = [], []


class Table:
    """`pictures[k]` shows the position after `k` of the moves. `blocked` shows nothing."""

    def __init__(self, moves, pictures, blocked, make_reader):
        self.moves, self.pictures, self.blocked = moves, pictures, blocked
        self.reader = ClockReader(chess.Board(), None, make_reader)
        self.reader.add(pictures[0])
        self.added, self.pressed_in = 1, {}

    def copy(self):
        """Tracks never change, so only what holds them is copied."""
        table = copy.copy(self)
        table.pressed_in, table.reader = dict(self.pressed_in), copy.copy(self.reader)
        table.reader._looks = copy.copy(self.reader._looks)
        table.reader._next_game = copy.copy(self.reader._next_game)
        return table

    def add(self, picture, **occasion):
        self.reader.add(picture, **occasion)
        self.added += 1

    def press(self, ply, picture):
        """By whoever made that ply, counted from 1."""
        self.pressed_in[ply] = self.added
        self.add(picture, mover=ply % 2 == 1)

    def play(self, first, last):
        for ply in range(first + 1, last + 1):
            self.press(ply, self.pictures[ply])
        return self

    def look(self, *plies):
        for ply in plies:
            self.add(self.pictures[ply], pressed=False)

    def reads(self, plies):
        reading = self.reader.finish()
        assert moves_of(reading) == self.moves[:plies], told(reading, plies)
        assert moves_of(self.reader.reading()) == self.moves[:plies], told(reading, plies)
        return reading

    def is_sure_of(self, plies):
        reading = self.reads(plies)
        assert is_sure(reading), told(reading, plies)
        return reading

    def holds(self, plies):
        reading = self.reads(plies)
        assert not is_sure(reading), told(reading, plies)
        return reading

    def is_right_or_unsure(self, plies):
        reading = self.reader.finish()
        assert moves_of(reading) == self.moves[:plies] or not is_sure(reading), told(reading, plies)

    def shows_mate(self):
        reading = self.is_sure_of(len(self.moves))
        assert reading.ending is Ending.CHECKMATE
        assert reading.ending_confidence >= SURE_ENDING
        assert reading.result == reading.board().result()


def is_sure(reading):
    return reading.complete and reading.confidence >= PUBLISHED_FROM and not reading.unpressed


def told(reading, plies):
    last = [(ply.san, round(ply.confidence, 2)) for ply in reading.plies[-3:]]
    return (
        f"{len(reading.plies)} of {plies} plies, {reading.confidence:.2f} sure, ending in {last}, "
        f"{len(reading.unpressed)} unpressed, {reading.ending}, {reading.problem}"
    )


def after(moves):
    board = chess.Board()
    for move in moves:
        board.push(move)
    return board


def noise(like):
    return np.random.default_rng(1).normal(18, 3, like.shape).clip(0, 255).astype(np.uint8)


def habit(*cases, of=AFTER_PLIES):
    def register(act):
        for case in cases or [None]:
            name = act.__name__ if case is None else f"{act.__name__}-{case}".replace(" ", "")
            of.append((name, act, () if case is None else (case,)))
        return act

    return register


@habit()
def each_move_is_seen_before_its_press(t, n):
    for ply in range(n + 1, n + 5):
        t.look(ply)
        t.play(ply - 1, ply)
    reading = t.is_sure_of(n + 4)
    assert [ply.picture for ply in reading.plies] == list(t.pressed_in.values())


@habit(1, 3, 12)
def presses_with_no_move(t, n, presses):
    before = t.reader.finish()
    for ply in range(n + 1, n + presses + 1):
        t.press(ply, t.pictures[n])
    assert t.reader.finish() == before
    t.play(n, n + 2).is_sure_of(n + 2)


@habit()
def the_last_move_is_not_pressed(t, n):
    t.look(n + 1, n + 1)
    assert t.is_sure_of(n + 1).plies[-1].picture == n + 1


@habit(0, -1, -3)
def an_unpressed_move_is_looked_back_from(t, n, to):
    t.look(n + 1, n + to)
    assert [ply.doubtful for ply in t.holds(n + 1).plies[-2:]] == [False, True]


@habit()
def an_unpressed_move_is_cleared_away(t, n):
    t.look(n + 1, 0)
    reading = t.holds(n + 1)
    assert reading.plies[-1].doubtful
    assert reading.ending is Ending.SET_UP


@habit((1, 2), (1, 2, 3, 4, 5), (2,), (2, 3, 5), (1, 2, 3, 0), (1, 2, 1), (-2, -1, 0, 1))
def a_line_is_tried(t, n, steps):
    t.look(*(n + step for step in steps))
    reading = t.holds(n)
    assert [ply.move for ply in reading.unpressed] == t.moves[n : n + max(steps)]


@habit((0, 2, 3, 5), (1,), (2,), (1, 2, 3, 4, 5), (5, 4, 3, 2, 1, 0), (4, 3), (3, 0, 1))
def the_players_look_back(t, n, steps):
    before = t.reader.finish()
    t.look(*(n - step for step in steps))
    assert t.reader.finish() == before


@habit((-1, 0), (-4, -2), (1, 0), (1, 2, 3, 0), (2,), (-5, -4, -3))
def play_goes_on_after_looks(t, n, steps):
    t.look(*(n + step for step in steps))
    t.play(n, n + 1).is_sure_of(n + 1)
    t.play(n + 1, n + 3).is_sure_of(n + 3)


@habit()
def the_pieces_are_set_up(t, n):
    t.look(n - 2, 0)
    assert t.is_sure_of(n).ending is Ending.SET_UP


@habit()
def the_game_is_gone_over_from_the_start(t, n):
    t.look(0, 1, 2, 3, 5)
    t.is_sure_of(n)


@habit()
def the_pieces_are_set_up_and_put_back(t, n):
    t.look(0, n)
    assert t.is_sure_of(n).ending is None
    t.play(n, n + 2).is_sure_of(n + 2)


@habit("look", "press", "nothing")
def the_next_game_is_pressed(t, n, first):
    if first != "nothing":
        t.add(t.pictures[0], mover=chess.BLACK, pressed=first == "press")
    t.play(0, n + 3)
    assert t.holds(n).problem


@habit(1, 2, 5)
def presses_are_forgotten(t, n, count):
    t.look(*range(n + 1, n + count + 1))
    t.play(n + count, n + count + 1).is_sure_of(n + count + 1)
    t.play(n + count + 1, n + count + 3).is_sure_of(n + count + 3)


@habit()
def a_press_is_forgotten_with_no_look(t, n):
    t.play(n + 1, n + 4).is_sure_of(n + 4)


TAKEBACKS = (1, 2, 3, 4, 5, 9)


def _plays_on(t, back):
    t.play(back, back + 1).is_right_or_unsure(back + 1)
    reading = t.play(back + 1, back + 3).is_sure_of(back + 3)
    assert reading.plies[-1].picture == t.added - 1


@habit(*TAKEBACKS)
def a_takeback_is_seen(t, n, plies):
    t.look(n - plies)
    t.is_sure_of(n)
    t.copy().play(n - plies, n - plies + 1).is_sure_of(n - plies + 1)
    _plays_on(t, n - plies)


@habit(*TAKEBACKS)
def a_takeback_is_not_seen(t, n, plies):
    _plays_on(t, n - plies)


@habit(*TAKEBACKS)
def a_takeback_is_seen_ply_by_ply(t, n, plies):
    t.look(*range(n - 1, n - plies - 1, -1), n - plies + 1)
    _plays_on(t, n - plies)


@habit(*TAKEBACKS)
def a_takeback_is_pressed(t, n, plies):
    t.press(n - plies, t.pictures[n - plies])
    t.holds(n)
    _plays_on(t, n - plies)


@habit(1, 2)
def pictures_are_missed(t, n, count):
    for ply in range(n + 1, n + count + 1):
        t.press(ply, None)
    t.is_right_or_unsure(n + count)
    t.play(n + count, n + count + 4).is_right_or_unsure(n + count + 4)
    assert t.reader.finish().board().epd() == after(t.moves[: n + count + 4]).epd()


@habit("before", "after")
def a_look_shows_a_blocked_press(t, n, when):
    t.look(*[n + 1] * (when == "before"))
    t.press(n + 1, t.blocked)
    t.look(*[n + 1] * (when == "after"))
    assert t.is_sure_of(n + 1).plies[-1].picture == t.pressed_in[n + 1]
    t.copy().play(n + 1, n + 3).is_sure_of(n + 3)
    t.look(n, n - 2)
    t.is_sure_of(n + 1)


@habit()
def only_looks_show_the_moves(t, n):
    for ply in range(n + 1, n + 7):
        t.press(ply, t.blocked)
        t.look(ply)
    t.is_sure_of(n + 6)


@habit()
def looks_are_blocked_or_undone(t, n):
    for picture in (t.blocked, None, t.blocked, None, None, t.blocked):
        t.add(picture, pressed=False)
    t.is_sure_of(n)
    assert t.play(n, n + 1).is_sure_of(n + 1).plies[-1].picture == t.added - 1


@habit()
def ten_blocked_moves_are_typed_in(t, n):
    for ply in range(n + 1, n + 11):
        t.press(ply, t.blocked)
    t.play(n + 10, n + 13)
    for ply in range(n, n + 10):
        t.is_right_or_unsure(n + 13)
        reading = t.reader.finish("1-0")
        plain = reading.complete and not any(each.doubtful for each in reading.plies)
        assert moves_of(reading) == t.moves[: n + 13] or not plain, told(reading, n + 13)
        t.reader.fix(ply, t.moves[ply])
    t.is_sure_of(n + 13)


@habit(1, 4)
def a_wrong_correction_is_corrected(t, n, back):
    board = t.reader.reading().board()
    for _ in range(back + 1):
        right = board.pop()
    wrong = next(move for move in board.legal_moves if move != right)
    t.reader.fix(n - back - 1, wrong)
    reading = t.reader.finish()
    assert moves_of(reading)[: n - back] == [*t.moves[: n - back - 1], wrong]
    assert not is_sure(reading), told(reading, n)
    t.reader.fix(n - back - 1, right)
    t.is_sure_of(n)


@habit()
def a_doubtful_unpressed_move_is_confirmed(t, n):
    t.look(n + 1, 0)
    t.reader.fix(n, t.moves[n])
    t.is_sure_of(n + 1)


@habit()
def unpressed_moves_are_confirmed(t, n):
    t.look(n + 1, n + 2, n + 3)
    t.reader.fix(n + 2, t.moves[n + 2])
    t.is_sure_of(n + 3)


@habit()
def a_position_is_compared(t, n):
    assert t.reader.differences(t.pictures[n]) == ()
    move = t.moves[n]
    assert {move.from_square, move.to_square} <= set(t.reader.differences(t.pictures[n + 1]))
    assert t.reader.differences(t.blocked) is None
    t.look(n - 3)
    assert t.reader.differences(t.pictures[n]) == ()
    assert t.reader.differences(t.pictures[n - 3])


@habit((), (0,), (-1, -2, -4), (-2, -3, -2), (-2, 0, 1, 2), (-6, -5, -4), of=BEFORE_MATE)
def the_mate_is_not_pressed(t, n, then):
    t.look(-1, *then)
    t.shows_mate()


@habit((0,), (-2, -4), (-3, -2), of=BEFORE_MATE)
def the_mate_is_pressed(t, n, then):
    t.play(n, n + 1).look(*then)
    t.shows_mate()


@habit(-1, -2, 0, of=BEFORE_MATE)
def the_loser_presses_after_the_mate(t, n, position):
    t.look(-1, position)
    t.press(n + 2, t.pictures[position])
    t.shows_mate()


@habit(True, False, of=BEFORE_MATE)
def the_mate_is_taken_back(t, n, pressed):
    t.add(t.pictures[-1], mover=n % 2 == 0, pressed=pressed)
    t.look(n - 3)
    assert t.play(n - 3, n - 1).is_sure_of(n - 1).ending is None


@habit(True, False, of=BEFORE_MATE)
def the_next_game_follows_the_mate(t, n, pressed):
    t.add(t.pictures[-1], mover=n % 2 == 0, pressed=pressed)
    t.look(0)
    t.press(0, t.pictures[0])
    assert t.play(0, 6).holds(n + 1).problem
