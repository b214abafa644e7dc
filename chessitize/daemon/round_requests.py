"""The organiser's requests: the club's settings, pairings, and what spectators may take away."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from chessitize import evening, overrides
from chessitize.daemon import requests
from chessitize.daemon.forfeits import may_be_forfeited, record_to_forfeit
from chessitize.daemon.parts import Parts
from chessitize.daemon.reports import Report
from chessitize.errors import ChessitizeError
from chessitize.journal.events import Forfeit
from chessitize.journal.times import clock_times
from chessitize.pairing_sheet import first_round
from chessitize.pairings import Pairing
from clock.buttons import PinError
from upload.errors import UploadError
from upload.namesakes import may_be_unpublished


def configure(daemon: Parts, values: dict[str, dict[str, Any]]) -> Report:
    """Set some of the club's settings, by section and key. Gives all of them."""
    if values:
        overrides.refuse_if_newer(daemon.folder)
        daemon.settings.look()
        buzzer = overrides.checked(values, daemon.core.config).get("clock", {}).get("buzzer")
        try:
            if buzzer is not None:
                daemon.signals.use_buzzer(buzzer)
        except PinError as error:
            raise ChessitizeError(f"the buzzer cannot be used: {error}") from None
        daemon.do(lambda at: take_settings(daemon, values, at))
    chosen, in_force = daemon.panel.choices, overrides.club_values(daemon.core.config)
    in_force["clock"] |= {"time": str(chosen.control), "freeze": chosen.freeze}
    return in_force


def take_settings(daemon: Parts, values: Mapping[str, Mapping[str, Any]], at: int) -> None:
    """On the loop."""
    daemon.organiser.configure(daemon.panel, values, daemon.settings.saved)
    daemon.seating.follow(daemon.panel, at)


def give_pairings(daemon: Parts, pairings: list[Pairing]) -> None:
    def take(at: int) -> None:
        daemon.seating.give(pairings)
        if number := first_round(pairings, daemon.core.config.event):
            take_settings(daemon, {"event": {"round": number}}, at)
        daemon.seating.follow(daemon.panel, at)

    daemon.do(take)


def seat(daemon: Parts) -> None:
    daemon.do(lambda at: daemon.seating.seat(daemon.panel, at))


def name_game(daemon: Parts, game: str) -> None:
    def name(at: int) -> None:
        if daemon.seating.in_question != game:
            raise ChessitizeError("The game or the pairing has changed meanwhile. Check again.")
        daemon.seating.name_game(daemon.panel)

    daemon.do(name)


def forfeit_as_shown(
    daemon: Parts, result: Forfeit, game: str | None, names: list[str] | None, round: int | None
) -> None:
    """Only of the game in play that was shown, if any, and of the names and round that were."""

    def record(at: int) -> None:
        daemon.panel.notice_game()
        state, here = daemon.core.state, daemon.core.config.event.round
        if game != (state.game if state.in_play else None):
            raise ChessitizeError(
                "A game has begun or ended meanwhile. Check whose forfeit this is."
            )
        is_theirs = names is None or [name or "?" for name in names] == _forfeiters(daemon)
        if not (is_theirs and (game or round in (None, here))):
            raise ChessitizeError(
                "The round or the names have changed. Check whose forfeit this is."
            )
        requests.forfeit(daemon, result, at)

    daemon.do(record)
    daemon.wait(lambda state: state.game not in state.unsettled, requests.WRITE_UP_SECONDS)


def _forfeiters(daemon: Parts) -> list[str] | None:
    """The White and Black that a forfeit would be given to. None if it would be refused."""
    white, black = daemon.panel.choices.white_name, daemon.panel.choices.black_name
    state = daemon.core.state
    if not (record := record_to_forfeit(state, daemon.core.config.event, white, black)):
        return [white or "?", black or "?"]
    names = [record.tags.get(side, "?") for side in ("White", "Black")]
    return names if may_be_forfeited(state, record) else None


def round_report(daemon: Parts) -> Report:
    state, chosen, uploads = daemon.core.state, daemon.panel.choices, daemon.uploads
    tags = state.in_play.tags if state.in_play else {}
    report = evening.describe(daemon.core.config, daemon.seating.sheet, uploads)
    return report | {
        "next": [chosen.white_name, chosen.black_name],
        "forfeiters": daemon.loop.call(lambda: _forfeiters(daemon)),
        "in_question": daemon.seating.in_question,
        "seated": daemon.seating.is_seated(daemon.panel),
        "playing": state.in_play
        and {"game": state.game, **{k.lower(): tags.get(k) for k in ("White", "Black", "Round")}},
        "live_pgn": daemon.page.address("live.pgn") or None,
    }


def live_game(daemon: Parts) -> Report:
    """The game in play, or else the last one, without its doubts. Nothing if it is not for all."""
    state = daemon.core.state
    record, progress = state.record, state.progress
    if not record or record.guided or record.publication.private or record.publication.skipped:
        return {}
    with suppress(OSError, UploadError):  # If the list cannot be read, anyone may be on it.
        if not may_be_unpublished(record.names, daemon.uploads.players.roster()):
            result, reason = state.outcome if record.end else ("*", "")
            return {
                "tags": {**record.tags, **record.clock.control.pgn_tags(), "GameId": state.game},
                "result": result,
                "reason": reason,
                "start": state.start,
                "chess960": record.start.chess960 is not None,
                "moves": [move["san"] for move in progress.moves],
                "clocks": list(clock_times(record, progress.shots, state.first_mover).items()),
            }
    return {}
