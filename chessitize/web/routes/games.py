"""One stored game: its moves and pictures, corrections, sending and deleting."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import bottle
import chess

from chessitize import arguments, codec, repairing
from chessitize.analysis.giving_way import Play, play_on_clock
from chessitize.catalogue import index
from chessitize.changes import Changes
from chessitize.daemon.new_game import MAX_NAME
from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal.events import (
    FORFEITS,
    Amend,
    Change,
    Fix,
    Reread,
    Result,
    Send,
    Skip,
    Undo,
    encode,
)
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import StoredGame
from chessitize.journal.times import clock_times
from chessitize.journal.transcript import Transcript, is_start_sure
from chessitize.web import helper, holds, scoresheet
from chessitize.web.context import Context
from chessitize.web.routes import analysis, catalogue
from chessitize.web.routing import Reply, Routes, about, field, optional
from chessitize.web.scoresheet import Row
from upload import pgntext
from upload.errors import UploadError
from upload.players import clean_name

_WRITE_UP_SECONDS = 20

route = Routes()
route += catalogue.route
route += analysis.route


@route("GET", "/api/games/<game_id>")
def game(context: Context, game_id: str) -> Reply:
    if deleted := context.store.find_deleted(game_id):
        return {**codec.to_data(deleted), "state": "deleted"}
    stored = context.store.find(game_id)
    if (summary := stored.summary()).state == "unreadable":
        return summary.as_dict() | {"copies": codec.to_data(stored.copies())}
    is_unsettled = stored.is_unsettled  # First, or a write-up could end unseen.
    record, summary = stored.record(), stored.summary()
    details = summary.as_dict() | {"control": str(record.clock.control)}
    details["revision"] = record.pgn_version
    if record.end is None:
        return details | _sheet_in_play(context, stored, record)
    whole = Transcript.load(stored)
    transcript = whole and whole.cut(record.repairs.cut)
    sheet, pgn = _stored_sheet(stored, record, transcript), stored.written_pgn()
    server, outbox = context.site.config.lichess.url, context.queue.outbox
    is_behind = is_unsettled or summary.pgn_version != record.pgn_version or not pgn
    is_pawns = record.guided and record.guided.terms.pawns
    is_linked = not is_pawns and play_on_clock(context.site.state) is not Play.ONLINE
    return details | sheet | catalogue.tags_shown(stored.pgn_path) | {
        "working": context.site.has_clock and is_behind,
        **index.upload_of(stored.id, outbox),
        "held": _held(context, stored, record, transcript),
        "copies": [
            vars(copy) | {"differs": bool(pgn) and copy.differs_from(pgntext.digest(pgn or ""))}
            for copy in stored.copies()
        ],
        "fixed": sorted({ply for ply, _ in record.fixes}),
        "can_undo": record.repairs.before is not None,
        "has_pictures": stored.has_pictures,
        "guided": bool(record.guided),
        "links": pgn and (scoresheet.analysis_links(pgn, sheet, server) if is_linked else {}),
    }  # fmt: skip


def _held(
    context: Context, stored: StoredGame, record: Record, transcript: Transcript | None
) -> Reply | None:
    with suppress(OSError, UploadError):
        if (entry := context.queue.outbox.get(stored.id)) and entry.state == "held":
            doubtful = context.site.config.lichess.hold_doubtful
            return holds.describe(entry, record, transcript, hold_doubtful=doubtful)
    return None


def _stored_sheet(stored: StoredGame, record: Record, transcript: Transcript | None) -> Reply:
    if not transcript:
        damaged = (
            "This game's reading is damaged. “Read the pictures again”, under Repair, mends it."
        )
        unread = "This game's moves have not been read yet."
        return _sheet(stored, record.fen, [], damaged if stored.written(record) else unread)
    reading, shots = transcript.reading, transcript.ply_shots
    times, rows = clock_times(record, shots, transcript.first_mover), []
    for n, (ply, picture) in enumerate(zip(reading.plies, _pictures(stored, shots), strict=True)):
        others = {move.uci(): probability for move, probability in ply.alternatives}
        rows.append(Row(ply.move.uci(), ply.confidence, others, picture, times.get(n)))
    return _sheet(stored, reading.fen, rows, reading.problem) | {
        "start_in_doubt": not is_start_sure(reading),
        "unsure": [chess.square_name(square) for square in reading.unsure_squares],
    }


def _sheet_in_play(context: Context, stored: StoredGame, record: Record) -> Reply:
    reading = context.ask("reading")
    if record.guided:
        raise ChessitizeError("This game is being played. Watch it under Live.")
    if reading["game"] != stored.id or not record.clock.paused:
        raise ChessitizeError("This game is being played. Pause it to look through its moves.")
    shots = [Shot(*shot) for shot in reading["shots"]]
    start, moves = reading["start"] or chess.STARTING_FEN, reading["moves"]
    times = clock_times(record, shots, " w " in start)
    rows = [
        Row.of(move, picture, times.get(n))
        for n, (move, picture) in enumerate(zip(moves, _pictures(stored, shots), strict=True))
    ]
    working = (
        reading["reading_version"] != record.reading_version or reading["press"] < record.presses
    )
    return _sheet(stored, start, rows, reading["problem"]) | {"working": working}


def _sheet(stored: StoredGame, fen: str | None, rows: list[Row], problem: str | None) -> Reply:
    (first,) = _pictures(stored, [Shot(0)])
    return scoresheet.describe(fen, rows, first) | {"problem": problem}


def _pictures(stored: StoredGame, shots: Sequence[Shot]) -> list[str | None]:
    kept = {path.name for path in stored.pictures.glob("*.jpg")}
    folder = f"/api/games/{stored.id}/pictures"
    return [f"{folder}/{shot.name}" if shot.name in kept else None for shot in shots]


@route("GET", "/api/games/<game_id>/pictures/<name:re:[0-9-]+\\.jpg>")
def picture(context: Context, game_id: str, name: str) -> Any:
    return jpeg(context.store.find(game_id).pictures, name)


def jpeg(folder: Path, name: str) -> Any:
    headers = {"Cache-Control": "private, no-cache"}
    return bottle.static_file(name, folder, "image/jpeg", headers=headers)


@route("GET", "/api/games/<game_id>/pgn")
def pgn(context: Context, game_id: str) -> str:
    stored = context.store.find(game_id)
    deadline = time.monotonic() + _WRITE_UP_SECONDS * context.site.has_clock
    while not (written := stored.written(record := stored.record())) and record.end:
        if time.monotonic() >= deadline:  # What is stored lacks the latest correction.
            break
        time.sleep(0.1)
    return download(written.pgn if written else None, stored.id)


def download(pgn: str | None, game_id: str) -> str:
    if not pgn:
        raise ChessitizeError("This game has no PGN yet. Wait until it has ended and been read.")
    bottle.response.content_type = "application/x-chess-pgn; charset=utf-8"
    bottle.response.set_header("Content-Disposition", f'attachment; filename="game-{game_id}.pgn"')
    return pgn


@route("POST", "/api/games/<game_id>/move")
def correct_move(context: Context, game_id: str) -> None:
    ply, move, sheet = field("ply", int), field("move", str), _sheet_seen(context, game_id)
    if sheet["working"]:
        raise ChessitizeError("The game is being read again. Wait for that to finish.")
    if not context.store.find(game_id).has_pictures:
        raise ChessitizeError("The pictures are gone, so edit the downloaded PGN instead.")
    scoresheet.check_fix(sheet, ply, move)
    _change(context, sheet["id"], Fix(ply, move))


@route("POST", "/api/games/<game_id>/cut")
def cut(context: Context, game_id: str) -> None:
    _change(context, game_id, repairing.cut(_at_rest(context, game_id), field("plies", int)))


@route("POST", "/api/games/<game_id>/remove-move")
def remove_move(context: Context, game_id: str) -> None:
    _change(context, game_id, repairing.removal(_at_rest(context, game_id), field("ply", int)))


@route("POST", "/api/games/<game_id>/position")
def give_position(context: Context, game_id: str) -> None:
    stored = _at_rest(context, game_id)
    with about("fen"):
        position = repairing.position(stored, field("fen", str))
    _change(context, game_id, position)


@route("POST", "/api/games/<game_id>/split")
def split(context: Context, game_id: str) -> Reply:
    stored = _at_rest(context, game_id)
    return {"second": helper.run("games.split", context.site, stored, optional("plies", int))}


@route("POST", "/api/games/<game_id>/undo")
def undo(context: Context, game_id: str) -> None:
    _change(context, _at_rest(context, game_id).id, Undo())


def _at_rest(context: Context, game_id: str) -> StoredGame:
    """So that a repair is of the moves that its maker was looking at."""
    stored = context.store.find(game_id)
    if stored.record().end is None:
        raise ChessitizeError("This game is in progress. End it first.")
    if _sheet_seen(context, game_id)["working"]:
        raise ChessitizeError("The game is being read again. Wait for that to finish.")
    return stored


def _sheet_seen(context: Context, game_id: str) -> Reply:
    return game(context, _as_seen(context, game_id).id)


def _as_seen(context: Context, game_id: str) -> StoredGame:
    """With the `revision` that was on the screen, a request counts once, and for that form only."""
    stored, seen = context.store.find(game_id), optional("revision", int)
    if seen not in (None, stored.record().pgn_version):
        raise ChessitizeError("This game has changed meanwhile. Look at it again.")
    return stored


@route("POST", "/api/games/<game_id>/rewind")
def rewind(context: Context, game_id: str) -> None:
    ply, sheet = field("ply", int), _sheet_seen(context, game_id)
    if sheet["state"] != "in progress" or sheet["working"] or not 0 <= ply < len(sheet["plies"]):
        raise ChessitizeError("That move is not on the clock now. Choose it again.")
    context.ask("rewind", ply=ply, fen=sheet["plies"][ply]["fen"])


@route("POST", "/api/games/<game_id>/details")
def correct_details(context: Context, game_id: str) -> None:
    stored = context.store.find(game_id)
    if (record := stored.record()).end is None:
        raise ChessitizeError("This game is in progress. End it first.")
    tags, result = _names_given(), optional("result", str)
    result = result if result in FORFEITS else _result_given()
    numbers = []
    for name in ("round", "board"):
        with about(name):
            numbers.append(catalogue.parse_number(name, (optional(name, str) or "").strip()))
            if optional(name, str) is not None and numbers[-1] is None:
                tags[name.title()] = "?"
    with about("event"):
        tags |= repairing.event_tags(optional("event", str, MAX_NAME), *numbers)
    # What is unchanged is no correction, so a request that is made twice counts once.
    tags = {tag: text for tag, text in tags.items() if text != record.tags.get(tag, "?")}
    with about("result"):
        given = repairing.details(stored, tags, result, bool(optional("played", bool)))
    standing = stored.summary().result if stored.written(record) else record.result
    if given.result and (given.result, given.forfeit) != (standing, record.is_forfeit):
        _change(context, stored.id, given)
    elif tags:
        _change(context, stored.id, Amend(tags))


def details_given() -> tuple[dict[str, str], Result | None]:
    """Those of the names and the result that the request has."""
    return _names_given(), _result_given()


def _names_given() -> dict[str, str]:
    tags = {}
    for tag in ("White", "Black"):
        with about(tag.lower()):
            if (name := optional(tag.lower(), str, MAX_NAME)) is not None:
                tags[tag] = "?" if name.strip() in ("", "?") else clean_name(name)
    return tags


def _result_given() -> Result | None:
    with about("result"):
        result = optional("result", str)
        return None if result is None else arguments.parse_result(result)


def _change(context: Context, game_id: str, event: Change) -> None:
    if context.site.has_clock:
        context.ask("change", game=game_id, events=[encode(event)])
    else:
        helper.run("games.change", context.site, context.store.find(game_id), event)


@route("POST", "/api/games/<game_id>/last-move")
def name_last_move(context: Context, game_id: str) -> None:
    stored = _at_rest(context, game_id)
    record, whole = stored.record(), Transcript.load(stored)
    transcript = whole and whole.cut(record.repairs.cut)
    answers = holds.last_moves(record, transcript, stored.summary().result) if transcript else {}
    if (answer := answers.get(field("move", str))) is None:
        raise ChessitizeError("That is no longer asked. Look at the game again.")
    _change(context, stored.id, answer)


@route("POST", "/api/games/<game_id>/reread")
def reread(context: Context, game_id: str) -> None:
    _change(context, _at_rest(context, game_id).require_pictures().id, Reread())


@route("POST", "/api/games/<game_id>/send")
def send(context: Context, game_id: str) -> None:
    """Whoever names a revision vouches for its moves, so they must have been on the screen."""
    is_vouching = optional("revision", int) is not None
    _change(context, _at_rest(context, game_id).id if is_vouching else game_id, Send())


@route("POST", "/api/games/<game_id>/skip")
def skip(context: Context, game_id: str) -> None:
    _change(context, context.store.find(game_id).id, Skip(True))


@route("GET", "/api/games/<game_id>/bundle")
def bundle(context: Context, game_id: str) -> Iterator[bytes]:
    return catalogue.attachment(context, "application/zip", "bundle", context.store.find(game_id))


@route("POST", "/api/games/<game_id>/delete")
def delete(context: Context, game_id: str) -> None:
    """A number, or "last", may come to mean another game, so this takes the whole id again."""
    if field("id", str) == game_id and context.store.is_gone(game_id):
        return  # The reply to an earlier request was lost.
    stored, site = context.store.find(game_id), context.site
    if field("id", str) != stored.id:
        raise UsageError("That is another game's id. Open the game again.")
    if stored.summary().state == "in progress":
        raise ChessitizeError("This game is in progress. End it first.")
    Changes(site.state, site.config, site.environ).delete(stored)
