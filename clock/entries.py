"""What the menu offers in each state of the game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from clock import guided_entries, lobby, opponents, orders
from clock.custom import time_entry
from clock.faces import color_name, long_time
from clock.guidance import Terms
from clock.keys import Side
from clock.pages import (
    HOME,
    ArrayPage,
    Context,
    Entry,
    NumberPage,
    Step,
    confirmed,
    open_extra,
    submenu,
)
from clock.timing import BLACK, WHITE, Clock, Correct, Penalty
from clock.view import View

_SHUT_DOWN = confirmed("Shut down", orders.ShutDown())
_RESULTS = {"1-0": "White won", "0-1": "Black won", "1/2-1/2": "Draw", "*": "No result"}
_FORFEITS = [
    Entry(f"{who} forfeit{'s' * (who != 'Both')}", Step(orders.Forfeit(result), back=HOME))
    for who, result in (("White", "-/+"), ("Black", "+/-"), ("Both", "0-0"))
]
_FORFEIT = submenu("Forfeit", lambda _: _FORFEITS, index=3)
_NEXT_SIDE = {None: Side.LEFT, Side.LEFT: Side.RIGHT, Side.RIGHT: None}


def idle(context: Context) -> list[Entry]:
    choices = context.choices
    is_seated = {choices.white_name, choices.black_name} == set(context.view.pairing or ())
    side = Step(choices=replace(choices, white_side=_NEXT_SIDE[choices.white_side]))
    freeze = Step(choices=replace(choices, freeze=not choices.freeze))
    return [
        time_entry(choices),
        *_next_round(context.view),
        *([] if is_seated else _pairing(context.view)),
        submenu("Players", _seats),
        *opponents.entries(choices),
        lobby.entry(context.view.lobby),
        Entry(f"White: {choices.white_side or 'by camera'}", side),
        Entry(f"At flag: {'freeze' if choices.freeze else 'play on'}", freeze),
        *_starts(context.view),
        submenu("Round and board", _event),
        _FORFEIT,
        *_extras(context.view),
        _SHUT_DOWN,
    ]


def _next_round(view: View) -> list[Entry]:
    step = Step(orders.SetEvent("round", view.round + 1))
    return [Entry(f"Next round: {view.round + 1}", step)] * (0 < view.round < 999)


def _pairing(view: View) -> list[Entry]:
    return [Entry(f"Next: {_versus(view.pairing)}", Step(orders.Seat()))] if view.pairing else []


def _versus(names: tuple[str, str]) -> str:
    """By surname, where the pairing shows which that is."""
    return "-".join(name.partition(",")[0] for name in names)


def _event(context: Context) -> list[Entry]:
    def entry(key: Literal["round", "board"], number: int) -> Entry:
        page = NumberPage(key.title(), "999", number, lambda n: Step(orders.SetEvent(key, n)))
        return Entry(f"{key.title()}: {number or 'none'}", Step(opens=page))

    return [entry("round", context.view.round), entry("board", context.view.board_number)]


def _starts(view: View) -> list[Entry]:
    draw = Entry("Chess960", Step(orders.DrawArray(), ArrayPage()))
    if view.array is not None:
        draw = Entry(f"Chess960: {view.array}", Step(opens=ArrayPage()))
    usual = Entry("Usual start", Step(orders.Scan(False)))
    scan = Entry("Scan position", Step(orders.Scan()))
    return [draw, usual] if view.scan else [draw, scan, usual] if view.given else [draw, scan]


def _extras(view: View) -> list[Entry]:
    return [Entry(extra.label, open_extra(extra)) for extra in view.extras if extra.is_listed]


def running(context: Context) -> list[Entry]:
    """As a game begins, what is left over from the last. Select on the first entry pauses."""
    view = context.view
    label = "Pairing? Press +" if view.may_be_paired else "Rematch? Press +"
    label = "Last game: who won?" if view.last_result_due else label
    results = _last_results(context) if view.last_result_due else []
    return [Entry(label, Step(orders.Pause())), *results, *_rematch(view)]


def _last_results(context: Context) -> list[Entry]:
    return [
        Entry(f"Last: {label}", Step(orders.LastResult(result), back=HOME))
        for result, label in _RESULTS.items()
        if result != "*"
    ]


def _rematch(view: View) -> list[Entry]:
    names = "-".join("guest" if name == "?" else name for name in view.rematch or ())
    entries = [Entry(f"Rematch: {names}", Step(orders.Rematch()))] if view.rematch else []
    if view.pairing and view.may_be_paired:
        entries.insert(0, Entry(f"This is {_versus(view.pairing)}", Step(orders.NameGame())))
    return entries


def _left_over(view: View) -> list[Entry]:
    return [submenu("Last game's result", _last_results, index=3)] * view.last_result_due


def question(context: Context) -> list[Entry]:
    """It opens on the entry that changes nothing, so that a hasty press does no harm."""
    answers = context.view.question.answers if context.view.question else ()
    return [Entry(label or "Not sure", Step(orders.Answer(label))) for label in (None, *answers)]


def paused(context: Context) -> list[Entry]:
    return [
        Entry("Resume", Step(orders.Resume())),
        submenu("Resign", _resignations, index=2),
        confirmed("Agree a draw", orders.End("1/2-1/2", "agreement")),
        submenu("Correct", _corrections),
        submenu("Penalty", _penalties),
        submenu("Give a result", _results, index=4),
        _FORFEIT,
        _upload(context.view),
        *_left_over(context.view),
        *_rematch(context.view),
        *_extras(context.view),
        _SHUT_DOWN,
    ]


def guided_paused(context: Context) -> list[Entry]:
    view = context.view
    terms = view.guidance.terms if view.guidance else Terms()
    leave = confirmed("End, no result", orders.End("*", "declared"))
    return [
        Entry("Resume", Step(orders.Resume())),
        *guided_entries.wishes(context),
        leave if terms.opponent else submenu("Give a result", _results, index=4),
        *[_upload(view)] * (not terms.pawns),
        *_extras(view),
        _SHUT_DOWN,
    ]


def asking(context: Context) -> list[Entry]:
    return [Entry("Still playing", Step(orders.PlayOn())), *_results(context)]


def finished(context: Context) -> list[Entry]:
    view, choices = context.view, context.choices
    rematch = replace(
        choices,
        control=(view.clock.control if view.clock else choices.control).swapped(),
        white_side=choices.white_side and choices.white_side.other,
        white_name=view.black_name,
        black_name=view.white_name,
    )
    # The next two players must not find their game in these players' accounts.
    strangers = replace(choices, white_name="", black_name="")
    again = [Entry("Rematch", Step(orders.Dismiss(), choices=rematch))] * (view.reason != "forfeit")
    terms = view.guidance.terms if view.guidance else None
    if terms:
        again = [Entry("Play again", _play_again(terms, context))]
    stays = terms and (terms.pawns or terms.lichess)
    first, *others = *again, Entry("New game", Step(orders.Dismiss(), choices=strangers))
    return [
        *_pairing(view),
        first,
        *_next_round(view),
        *others,
        *([] if view.uploaded or stays else [_upload(view)]),
        *_left_over(view),
        *_extras(view),
        _SHUT_DOWN,
    ]


def _play_again(terms: Terms, context: Context) -> Step:
    """It leads to the last page before the start, since the pieces have yet to be set up."""
    view, choices = context.view, context.choices
    if terms.lichess:
        return Step(orders.Dismiss(), then=lobby.first_page(view.lobby, terms.player))
    same = replace(
        choices,
        control=view.clock.control if view.clock else choices.control,
        white_name="" if WHITE in terms.opponent else view.white_name,
        black_name="" if BLACK in terms.opponent else view.black_name,
    )
    return Step(orders.Dismiss(), choices=same, then=opponents.last_page(terms, choices))


def _upload(view: View) -> Entry:
    label = "Upload: skipped" if view.skip_upload else "Upload: yes"
    return Entry(label, Step(orders.SkipUpload(not view.skip_upload)))


def _seats(context: Context) -> list[Entry]:
    choices = context.choices
    names = ["", *context.view.players]
    entries = [
        submenu(
            f"{color_name(color)}: {name or 'guest'}",
            partial(_names, color),
            names.index(name) if name in names else 0,
            title=color_name(color),
        )
        for color, name in ((WHITE, choices.white_name), (BLACK, choices.black_name))
    ]
    swapped = replace(choices, white_name=choices.black_name, black_name=choices.white_name)
    return [*entries, Entry("Swap colours", Step(choices=swapped))]


def _names(color: bool, context: Context) -> list[Entry]:
    choices = context.choices
    other = choices.black_name if color else choices.white_name

    def seat(name: str) -> Step:
        opponent = "" if other == name else other
        white, black = (name, opponent) if color else (opponent, name)
        return Step(choices=replace(choices, white_name=white, black_name=black), back=1)

    guest = Entry("Guest", seat(""), ("Add names with", "chessitize players"))
    return [guest, *(Entry(name, seat(name)) for name in context.view.players)]


def _resignations(context: Context) -> list[Entry]:
    return [
        Entry(f"{color_name(color)} resigns", Step(orders.End(result, "resignation"), back=HOME))
        for color, result in ((WHITE, "0-1"), (BLACK, "1-0"))
    ]


def _results(context: Context) -> list[Entry]:
    return [
        Entry(label, Step(orders.End(result, "declared"), back=HOME))
        for result, label in _RESULTS.items()
    ]


def _penalties(context: Context) -> list[Entry]:
    def entry(offender: bool, ms: int) -> Entry:
        page = NumberPage.for_time(
            f"{color_name(not offender)} gains",
            ms,
            lambda given: Step(Penalty(0, offender, given), back=HOME),
        )
        hint = f"{color_name(not offender)} gains {long_time(ms)}, or the time that you set."
        return Entry(f"Against {color_name(offender)}", Step(opens=page), (hint,))

    clock = context.view.clock
    return [entry(color, clock.control.penalty) for color in (WHITE, BLACK)] if clock else []


def _corrections(context: Context) -> list[Entry]:
    clock = context.view.clock
    if clock is None:
        return []
    white, black = (_player_corrections(clock, color) for color in (WHITE, BLACK))
    turn = Entry(f"To move: {color_name(clock.turn)}", Step(Correct(0, turn=not clock.turn)))
    return [white[0], black[0], *white[1:], *black[1:], turn]


def _player_corrections(clock: Clock, color: bool) -> list[Entry]:
    player, name = clock.player(color), color_name(color)

    def correct(field: str) -> Callable[[Any], Step]:
        return lambda value: Step(Correct(0, **{f"{name.lower()}_{field}": value}))

    time = NumberPage.for_time(f"{name}'s time", player.ms, correct("ms"))
    moves = NumberPage(f"{name}'s moves", "999", player.moves, correct("moves"))
    entries = [
        Entry(f"{name} {long_time(player.ms)}", Step(opens=time)),
        Entry(f"{name} moves: {player.moves}", Step(opens=moves)),
    ]
    count = len(clock.control.periods(color))
    if count > 1:
        periods = [
            Entry(f"Period {n + 1}", replace(correct("period")(n), back=1)) for n in range(count)
        ]
        label = f"{name} period: {player.period + 1}"
        entries.append(submenu(label, lambda _: periods, player.period, title=f"{name}'s period"))
    return entries
