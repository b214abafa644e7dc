"""Stored games: the list, a game's moves and pictures, and corrections."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import bottle
import chess

from chessitize import arguments, repairing
from chessitize.daemon.new_game import MAX_NAME
from chessitize.errors import ChessitizeError
from chessitize.journal.events import Amend, Change, Fix, Result, Send, Undo, encode
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import StoredGame
from chessitize.journal.times import clock_times
from chessitize.journal.transcript import Transcript, is_start_sure
from chessitize.web import helper, scoresheet
from chessitize.web.context import Context
from chessitize.web.routing import Reply, Routes, field, optional
from chessitize.web.scoresheet import Row
from upload import status
from upload.errors import UploadError

PAGE_SIZE = 30

route = Routes()


@route("GET", "/api/games")
def games(context: Context) -> Reply:
    before = bottle.request.query.get("before") or "~"
    ids = [each for each in reversed(context.store.ids()) if each < before]
    listed = [
        context.store.game(each).summary().as_dict() | {"upload": _upload(context, each)}
        for each in ids[:PAGE_SIZE]
    ]
    return {"games": listed, "more": len(ids) > PAGE_SIZE}


@route("GET", "/api/games/<game_id>")
def game(context: Context, game_id: str) -> Reply:
    stored = context.store.find(game_id)
    record, summary = stored.record(), stored.summary()
    details = summary.as_dict() | {"control": str(record.clock.control)}
    if record.end is None:
        return details | _sheet_in_play(context, stored, record)
    sheet, pgn = _stored_sheet(stored, record), stored.written_pgn()
    server = context.site.config.lichess.url
    return details | sheet | {
        "working": context.site.has_clock and (stored.is_unsettled or not stored.written(record)),
        "upload": _upload(context, stored.id),
        "fixed": sorted({ply for ply, _ in record.fixes}),
        "can_undo": record.repairs.before is not None,
        "links": pgn and scoresheet.analysis_links(pgn, sheet, server),
    }  # fmt: skip


def _stored_sheet(stored: StoredGame, record: Record) -> Reply:
    if not (transcript := Transcript.load(stored)):
        damaged = f"This game's reading is damaged. `chessitize games reread {stored.id}` mends it."
        unread = "This game's moves have not been read yet."
        return _sheet(stored, record.fen, [], damaged if stored.written(record) else unread)
    transcript = transcript.cut(record.repairs.cut)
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


def _upload(context: Context, game_id: str) -> status.GameStatus | None:
    with suppress(OSError, UploadError):
        if entry := context.queue.outbox.get(game_id):
            return status.describe(entry)
    return None


@route("GET", "/api/games/<game_id>/pictures/<name:re:[0-9-]+\\.jpg>")
def picture(context: Context, game_id: str, name: str) -> Any:
    return jpeg(context.store.find(game_id).pictures, name)


def jpeg(folder: Path, name: str) -> Any:
    headers = {"Cache-Control": "private, no-cache"}
    return bottle.static_file(name, folder, "image/jpeg", headers=headers)


@route("GET", "/api/games/<game_id>/pgn")
def pgn(context: Context, game_id: str) -> str:
    stored = context.store.find(game_id)
    return download(stored.written_pgn(), stored.id)


def download(pgn: str | None, game_id: str) -> str:
    if not pgn:
        raise ChessitizeError("This game has no PGN yet. Wait until it has ended and been read.")
    bottle.response.content_type = "application/x-chess-pgn; charset=utf-8"
    bottle.response.set_header("Content-Disposition", f'attachment; filename="game-{game_id}.pgn"')
    return pgn


@route("POST", "/api/games/<game_id>/move")
def correct_move(context: Context, game_id: str) -> None:
    ply, move, sheet = field("ply", int), field("move", str), game(context, game_id)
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
    _change(context, game_id, repairing.position(_at_rest(context, game_id), field("fen", str)))


@route("POST", "/api/games/<game_id>/split")
def split(context: Context, game_id: str) -> Reply:
    stored = _at_rest(context, game_id)
    return {"second": helper.run("games.split", context.site, stored, field("plies", int))}


@route("POST", "/api/games/<game_id>/undo")
def undo(context: Context, game_id: str) -> None:
    _change(context, _at_rest(context, game_id).id, Undo())


def _at_rest(context: Context, game_id: str) -> StoredGame:
    """So that a repair is of the moves that its maker was looking at."""
    stored = context.store.find(game_id)
    if stored.record().end is None:
        raise ChessitizeError("This game is in progress. End it first.")
    if game(context, game_id)["working"]:
        raise ChessitizeError("The game is being read again. Wait for that to finish.")
    return stored


@route("POST", "/api/games/<game_id>/rewind")
def rewind(context: Context, game_id: str) -> None:
    ply, sheet = field("ply", int), game(context, game_id)
    if sheet["state"] != "in progress" or sheet["working"] or not 0 <= ply < len(sheet["plies"]):
        raise ChessitizeError("That move is not on the clock now. Choose it again.")
    context.ask("rewind", ply=ply, fen=sheet["plies"][ply]["fen"])


@route("POST", "/api/games/<game_id>/details")
def correct_details(context: Context, game_id: str) -> None:
    stored, (tags, result) = context.store.find(game_id), details_given()
    if stored.record().end is None:
        raise ChessitizeError("This game is in progress. End it first.")
    _change(context, stored.id, Amend(tags, None if result == stored.summary().result else result))


def details_given() -> tuple[dict[str, str], Result | None]:
    tags = {tag: field(tag.lower(), str, MAX_NAME).strip() or "?" for tag in ("White", "Black")}
    result = optional("result", str)
    return tags, None if result is None else arguments.parse_result(result)


def _change(context: Context, game_id: str, event: Change) -> None:
    if context.site.has_clock:
        context.ask("change", game=game_id, events=[encode(event)])
    else:
        helper.run("games.change", context.site, context.store.find(game_id), event)


@route("POST", "/api/games/<game_id>/send")
def send(context: Context, game_id: str) -> None:
    _change(context, game_id, Send())
