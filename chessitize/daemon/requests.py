"""The requests that take more than one step. Their arguments have the types that they name."""

from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Literal, cast

from chessitize.corners import checked_corners
from chessitize.daemon import messages, reports, system
from chessitize.daemon.guided_start import require_engine
from chessitize.daemon.new_game import SCAN, NewGame, parse_new_game, parse_terms
from chessitize.daemon.page import zone
from chessitize.daemon.page.wifi import Wifi
from chessitize.daemon.parts import Parts
from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal.events import FORFEITS, Cause, Change, Forfeit, Result, Rewind, decode
from chessitize.journal.record import is_fen
from chessitize.journal.shots import Shot
from chessitize.journal.splitting import undone_parts
from chessitize.journal.times import pair_presses
from clock.control import PRESETS
from clock.guidance import Wish
from clock.keys import Key

CAMERA_START_SECONDS = 15.0
SCOUT_SECONDS = 10.0
SCAN_SECONDS = 20.0
ANSWER_SECONDS = 10.0
PICTURE_SECONDS = 3.0
WRITE_UP_SECONDS = 5.0
_YEARS_2020_TO_2200 = range(1_577_836_800, 7_258_118_400)


def new(
    daemon: Parts,
    time: str | None = None,
    white: str = "",
    black: str = "",
    fen: str | None = None,
    corners: str | None = None,
    chess960: str | None = None,
    computer: int | None = None,
    colour: Literal["white", "black", "none"] | None = None,
    pawns: int | None = None,
) -> reports.Report:
    choices = daemon.panel.choices
    terms = parse_terms(computer, colour, pawns)
    if not (white or black or terms) and daemon.seating.is_seated(daemon.panel):
        white, black = choices.white_name, choices.black_name
    game = parse_new_game(
        str(choices.control) if time is None else time, white, black, fen, corners, chess960
    )
    game = replace(game, terms=terms)
    if pawns and (game.fen or game.scan):
        raise UsageError("the pawn game has its own start; leave out the position")
    require_engine(game.terms, daemon.core.config.engine)
    daemon.wait(lambda state: state.in_play or state.camera.name, CAMERA_START_SECONDS)
    if not daemon.core.state.in_play:
        daemon.loop.call(lambda: _scout_for(daemon, game))
        daemon.wait(lambda state: state.board_state != "looking", SCOUT_SECONDS)
    game = replace(game, white_side=daemon.panel.white_side, freeze=choices.freeze)
    daemon.do(lambda at: daemon.core.start(game, at))
    daemon.wait(lambda state: state.pictured >= 0, PICTURE_SECONDS)
    return reports.status(daemon)


def _scout_for(daemon: Parts, game: NewGame) -> None:
    """The board may have been turned since it was last looked at."""
    plan = daemon.core.state.plan
    if not daemon.core.state.in_play:
        daemon.core.planner.plan(corners=game.corners or plan.corners)
        if game.fen or game.scan:
            daemon.core.planner.plan_start(game.fen, game.chess960, game.scan)
        daemon.core.planner.scout()


def ask(daemon: Parts, wish: Wish) -> reports.Report:
    """It waits a little for the opponent's answer."""
    daemon.do(partial(daemon.core.guide.ask, wish))
    if wish == "hint":
        daemon.wait(lambda state: state.talk.hint, ANSWER_SECONDS)
    elif wish == "draw" and not daemon.core.guide.is_online:
        daemon.wait(lambda state: state.talk.remark or state.talk.ended, ANSWER_SECONDS)
    daemon.do(daemon.core.advance)
    return reports.status(daemon)


def say_move(daemon: Parts, move: str | None) -> reports.Report:
    daemon.do(partial(daemon.core.guide.say_move, move))
    return reports.status(daemon)


def pause(daemon: Parts) -> None:
    """It returns once the last look has been taken, so that the pieces may be moved."""
    was_running = daemon.core.state.stage == "running"
    daemon.do(daemon.core.pause)
    at = record.last_at if (record := daemon.core.state.record) else None
    if was_running:
        daemon.wait(lambda state: state.pause_pictured == at, PICTURE_SECONDS)


def press(daemon: Parts, color: Literal["white", "black"]) -> None:
    record = daemon.core.state.shown
    if color == "white" and not record:
        remedy = "start one with `chessitize new`, or with Black's press"
        raise ChessitizeError(f"no game is in progress; {remedy}")
    is_set_up = not record or (record.end and daemon.core.state.board.white_side)
    white = record.start.white_side if record and not is_set_up else daemon.panel.white_side
    button(daemon, (white if color == "white" else white.other).key)


def button(daemon: Parts, key: Key) -> None:
    daemon.tap(key)
    daemon.do(lambda at: None)  # Jobs run in order, so this one follows the press.


def forfeit(daemon: Parts, result: str, at: int) -> None:
    """On the loop."""
    daemon.panel.notice_game()
    chosen, side = daemon.panel.choices, daemon.panel.white_side
    new = NewGame(chosen.control, side, white=chosen.white_name, black=chosen.black_name)
    daemon.core.forfeit(FORFEITS[result], new, at)


def end(daemon: Parts, result: Literal[Result, Forfeit]) -> reports.Report:
    if result in FORFEITS:
        daemon.do(partial(forfeit, daemon, result))
    else:
        daemon.do(partial(daemon.core.end, cast(Result, result), Cause.DECLARED))
    daemon.wait(lambda state: state.game not in state.unsettled, WRITE_UP_SECONDS)
    return reports.status(daemon)


def rewind(daemon: Parts, ply: int, fen: str) -> None:
    """Keep so many plies, which lead to that position."""
    state, fen = daemon.core.state, _checked(fen)
    record, shots = state.in_play, state.progress.shots
    if record is None or state.backlog or not 0 <= ply <= len(shots):
        raise ChessitizeError("That move is not on the clock now. Choose it again.")
    paired = pair_presses(record, shots, state.first_mover)
    kept = max((n for each, n in paired.items() if each < ply), default=0)
    shot = shots[ply - 1] if ply else Shot(0)
    daemon.do(lambda at: daemon.core.rewind(Rewind(at, kept, ply, shot)))
    if daemon.renders:
        pose(daemon, fen)


def change(daemon: Parts, game: str, events: list[dict[str, Any]]) -> None:
    try:
        changes = [each for each in map(decode, events) if isinstance(each, Change)]
    except ValueError as error:
        raise UsageError(f"change: {error}") from None
    if len(changes) < len(events):
        raise UsageError("change: play goes through the buttons")
    stored = daemon.store.find(game)
    for part in undone_parts(stored.check(changes), changes):
        forget(daemon, part)
    daemon.housekeeping.change(stored.id, *changes)


def forget(daemon: Parts, game: str) -> None:
    """Before `games delete`. It waits for no write, so it works when the disk is full."""
    daemon.wait(lambda state: game not in state.unsettled, WRITE_UP_SECONDS)
    daemon.loop.call(lambda: drop(daemon, game))


def drop(daemon: Parts, game: str) -> None:
    """On the loop."""
    daemon.core.forget(game)
    daemon.seating.forget(game)


def date(daemon: Parts, unix_time: str) -> None:
    """The time by a phone, for a Pi that has not been online since it booted."""
    if not (unix_time.isdecimal() and int(unix_time[:20]) in _YEARS_2020_TO_2200):
        raise UsageError("give the time as whole seconds since 1970")
    daemon.calendar.tell(int(unix_time))
    daemon.housekeeping.put(daemon.housekeeping.date_games, daemon.calendar, key="dates")


def choose(daemon: Parts, time: str, white: str, black: str, fen: str | None) -> None:
    """`fen` may also be "scan". An array that was drawn stays one while it is unchanged."""
    game, panel = parse_new_game(time, white, black), daemon.panel
    start = _checked(fen) if fen and fen != SCAN else None

    def take() -> None:
        plan = daemon.core.state.plan
        daemon.core.planner.plan_start(
            start, plan.chess960 if start == plan.fen else None, fen == SCAN
        )
        choices = replace(panel.choices, white_name=game.white, black_name=game.black)
        usual = replace(choices, control=game.control)
        panel.choose(usual if game.control in PRESETS else choices.with_custom(game.control))

    daemon.loop.call(take)


def draw_array(daemon: Parts) -> reports.Report:
    daemon.loop.call(daemon.core.planner.plan_chess960)
    return reports.choices(daemon)


def scan(daemon: Parts) -> reports.Report:
    """The position in view, for a person to correct."""
    if daemon.core.state.in_play:
        raise ChessitizeError("A game is in progress. Finish it first.")
    before = daemon.core.state.scanned
    daemon.supervisor.send(messages.Scan())
    daemon.wait(lambda state: state.scanned is not before, SCAN_SECONDS)
    seen = daemon.core.state.scanned
    if seen is None or seen is before:
        raise ChessitizeError("The camera is busy. Try again in a moment.")
    if seen.trouble:
        raise ChessitizeError(seen.trouble)
    return asdict(seen)


def place_corners(daemon: Parts, corners: list[list[float]] | None) -> None:
    checked = None if corners is None else checked_corners(corners)
    daemon.loop.call(lambda: daemon.core.planner.plan(corners=checked))


def pose(daemon: Parts, fen: str) -> None:
    _checked(fen)
    if not daemon.renders:
        raise ChessitizeError("This clock has a camera. Move the real pieces.")
    daemon.loop.call(lambda: daemon.core.planner.pose(fen))


def pair(
    daemon: Parts, code: str, time_zone: str = "", utc_minutes: int | None = None
) -> reports.Report:
    """Tells whether this phone is likely to be setting the clock up."""
    daemon.page.pairing.redeem(code)
    if daemon.calendar.on_pi and not daemon.calendar.zone and zone.is_system_unset():
        with suppress(ChessitizeError):  # Settings offers it again.
            set_zone(daemon, time_zone, utc_minutes)
    if not (network := daemon.page.wifi):
        return {"setting_up": False}
    has_moved, network.has_moved = network.has_moved, False
    return {"setting_up": has_moved or bool(network.radio.hotspot and not network.radio.known)}


def place(daemon: Parts) -> reports.Report:
    """Where the clock takes itself to be."""
    calendar, country = daemon.calendar, daemon.page.wifi and daemon.page.wifi.country
    offset = datetime.now(UTC).astimezone(calendar.zone).utcoffset() or timedelta()
    return {
        "country": country.code if country else "",
        "countries": country.names if country else {},
        "zone": str(calendar.zone or ""),
        "utc_minutes": offset // timedelta(minutes=1),
        "date": calendar.date_of(system.now_ms()),
    }


def set_country(daemon: Parts, code: str) -> None:
    wifi(daemon).set_country(code)


def set_zone(daemon: Parts, time_zone: str, utc_minutes: int | None) -> None:
    daemon.calendar.zone = zone.store(daemon.folder, time_zone, utc_minutes)


def add_network(daemon: Parts, ssid: str, password: str) -> None:
    wifi(daemon).add(ssid, password)


def forget_network(daemon: Parts, name: str) -> None:
    wifi(daemon).forget(name)


def wifi(daemon: Parts) -> Wifi:
    if daemon.page.wifi is None:
        raise ChessitizeError("This computer's networks are not the clock's to change.")
    return daemon.page.wifi


def shut_down(daemon: Parts, at: int) -> None:
    """On the loop."""
    daemon.core.halt(at)
    daemon.housekeeping.put(daemon.writer.write_waiting)
    daemon.housekeeping.put(daemon.loop.stop if daemon.mock else system.power_off)


def _checked(fen: str) -> str:
    if not is_fen(fen):
        raise UsageError("give the position as a FEN of six fields")
    return fen
