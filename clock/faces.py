"""The screens that show times: before, during and after a game."""

from dataclasses import replace

from clock.arrays import back_rank
from clock.control import SECOND, Method
from clock.keys import Side
from clock.screen import Code, Face, Listing, Note, Panel, Screen
from clock.timing import Clock
from clock.view import Choices, Question, View

TENTHS_BELOW = 20 * SECOND
_MOST_SQUARES = 4
_SHORT_WORDS = 34
"""So many letters leave room for the time, which a game must always show."""
_ROW = 21
_BEEPS = (10, 5, 4, 3, 2, 1)
_BOARD_WORDS = {
    "ready": "Board ready",
    "looking": "Looking for board",
    "no board": "No board in view",
    "out of view": "Board partly hidden",
    "wrong position": "Set up the pieces",
    "no camera": "No camera",
}


def color_name(color: bool) -> str:
    return "White" if color else "Black"


def long_time(ms: int) -> str:
    minutes, seconds = divmod(-(-ms // SECOND), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def short_time(ms: int, *, counts_up: bool = False) -> str:
    """Time left is rounded up, so that zero shows only when the flag falls."""
    tenths = -(-ms // 100)
    if counts_up:
        ms -= ms % SECOND
    elif tenths * 100 < TENTHS_BELOW:
        return f"{tenths // 10}.{tenths % 10}"
    return long_time(ms).removeprefix("0:0" if ms <= 599 * SECOND else "0:")


def idle_screen(view: View, choices: Choices, menu: str) -> Screen:
    white_side = choices.white_side or view.white_side
    clock = Clock.start(choices.control, 0)
    faces = []
    for side in Side:
        color = side is (white_side or Side.LEFT)
        name = choices.white_name if color else choices.black_name
        title = color_name(color) + ("" if white_side else "?") + (name and f" {name}")
        faces.append(Face(_time(clock, color), title))
    words = _board_words(view)
    place = f"Round {view.round}" + f", board {view.board_number}" * bool(view.board_number)
    detail = view.notice_detail or place * bool(view.round)
    if detail and len(words) <= _ROW:  # A third row would take the time's place.
        words = f"{_one_row(detail)}\n{words}"
    return _screen(faces, view, menu, words)


def _one_row(detail: str) -> str:
    """A key says more than the section before it."""
    return detail if len(detail) <= _ROW else detail.rpartition("] ")[2][:_ROW]


def _board_words(view: View) -> str:
    if view.array is not None and view.board in ("ready", "wrong position"):
        todo = _check(view.off_array) if view.off_array else f"Array {view.array}, a to h:"
        return f"{todo} {back_rank(view.array)}"
    if view.board == "ready" and view.scan:
        return "Scan: press if your opponent is to move"
    return (view.board == "ready" and view.start_words) or _BOARD_WORDS[view.board]


def _check(squares: tuple[str, ...]) -> str:
    more = f" +{len(squares) - _MOST_SQUARES}" * (len(squares) > _MOST_SQUARES)
    return f"Check {' '.join(squares[:_MOST_SQUARES])}{more}"


def game_screen(view: View, clock: Clock, menu: str) -> Screen:
    white_side = view.white_side or Side.LEFT
    faces = [_face(view, clock, side is white_side) for side in Side]
    faces[1] = replace(faces[1], blind=view.board not in ("ready", "looking"))
    status = f"Paused, {color_name(clock.turn)} to move" if view.state == "paused" else ""
    if view.state == "paused" and view.set_up:
        status = "New game? Move, press"
    elif view.state == "running" and view.differences:
        status = _check(view.differences)
    elif view.state == "running" and view.either_may_move:
        status = "Either side may move"
    elif view.state == "running" and not clock.presses:
        status = view.start_words if len(view.start_words) <= _SHORT_WORDS else "Unusual start"
    screen = _screen(faces, view, menu, "Game over? Who won?" if view.ask_result else status)
    lit = white_side if clock.turn else white_side.other
    return replace(screen, lit=lit if view.state == "running" else None, countdown=_beep(clock))


def finished_screen(view: View, menu: str) -> Screen:
    heading = {"1/2-1/2": "Draw", "*": "No result"}.get(view.result, view.result)
    online = view.guidance if view.guidance and view.guidance.terms.lichess else None
    reason = view.reason.capitalize() or (online.remark if online else "")
    result = Note((view.notice or reason,), heading, menu)
    unsent = "Not sent" if view.skip_upload or view.private else "Saved"
    caption = ["On lichess" if view.uploaded else "Held for review" if view.held else unsent]
    if online:
        caption = ["Played on lichess"]
    elif view.guidance and view.guidance.terms.pawns:
        caption = ["Saved"]
    if view.waiting:
        caption.append(f"{view.waiting} waiting")
    return Screen(result, Code(view.link, tuple(caption)) if view.link else Note(tuple(caption)))


def question_screen(question: Question, answers: Panel) -> Screen:
    answers = (
        replace(answers, title="-/+, then Select") if isinstance(answers, Listing) else answers
    )
    return Screen(answers, Note((question.text,)))


def _screen(faces: list[Face], view: View, menu: str, status: str) -> Screen:
    """The menu is always on the left, the display that a single OLED answers as."""
    left, right = faces
    return Screen(
        replace(left, footer=menu, footer_is_menu=bool(menu)),
        replace(right, footer=status, title=view.notice or right.title),
    )


def _time(clock: Clock, color: bool) -> str:
    return short_time(clock.ms(color), counts_up=clock.period(color).method is Method.UP)


def _face(view: View, clock: Clock, color: bool) -> Face:
    player = clock.player(color)
    running = view.state == "running" and clock.turn == color and not clock.held
    details = [f"#{player.moves}"]
    if player.period:
        details.insert(0, f"P{player.period + 1}")
    if clock.turn == color and clock.delay_left:
        details.insert(0, f"delay {-(-clock.delay_left // SECOND)}")
    name = (view.white_name if color else view.black_name) or color_name(color)
    return Face(
        _time(clock, color), name, " ".join(details), running=running, flag=clock.flag == color
    )


def _beep(clock: Clock) -> int | None:
    if clock.flag is not None:
        return 0
    due = clock.flag_due()
    seconds = None if due is None else -(-(due - clock.now) // SECOND)
    return seconds if seconds in _BEEPS else None
