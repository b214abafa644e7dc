"""Reading and correcting stored games, with or without the daemon.

The pictures, and so OpenCV, are used only when the stored reading will not do.
"""

from collections.abc import Mapping

import chess

from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal.events import Event
from chessitize.journal.record import RESULTS, Record
from chessitize.journal.store import StoredGame, Summary
from chessitize.journal.transcript import Transcript
from upload.game import Game


def pgn_of(game: StoredGame) -> str:
    """The PGN, or for a game in progress the moves so far. Writes nothing."""
    pgn = game.written_pgn()
    if pgn and game.summary().state != "in progress":
        return pgn
    record = game.record()
    return transcript_of(game, record).pgn(game.id, record)


def transcript_of(game: StoredGame, record: Record) -> Transcript:
    stored = Transcript.load(game)
    if stored and stored.reading_version == record.reading_version and record.end:
        return stored
    return _read_pictures(game, record)


def upload_of(game: StoredGame) -> Game:
    """A finished game as the outbox takes it."""
    record = _finished_record(game)
    if not game.is_written_up(record):
        write_up(game, record, transcript_of(game, record))
    return as_upload(game.summary(), pgn_of(game))


def as_upload(summary: Summary, pgn: str) -> Game:
    white, black = ("" if name == "?" else name for name in (summary.white, summary.black))
    return Game(
        summary.id, pgn, white, black, summary.confidence, summary.complete, summary.doubtful
    )


def write_up(game: StoredGame, record: Record, transcript: Transcript) -> None:
    transcript.save(game)
    game.write_up(transcript.summary(game.id, record), transcript.pgn(game.id, record))


def reread(game: StoredGame) -> None:
    """Read the pictures afresh, keeping the corrections, and store the outcome."""
    record = _finished_record(game)
    _need_pictures(game)
    write_up(game, record, _read_pictures(game, record))


def correct_move(game: StoredGame, ply: int, move: str) -> None:
    """Ply number `ply`, from 0, was `move` (SAN or UCI). The rest is read again."""
    record = _finished_record(game)
    _need_pictures(game)
    reading = transcript_of(game, record).reading
    if not 0 <= ply <= len(reading.plies):
        raise UsageError(f"game {game.id} has {len(reading.plies)} plies; choose one of them")
    board = chess.Board(reading.fen)
    for earlier in reading.plies[:ply]:
        board.push(earlier.move)
    _correct(game, {"kind": "fix", "ply": ply, "move": _parse_move(board, move).uci()})


def correct_details(
    game: StoredGame, tags: Mapping[str, str] | None = None, result: str | None = None
) -> None:
    """Change PGN tags, such as White and Black, or the result."""
    _finished_record(game)
    if result not in (None, *RESULTS):
        raise UsageError(f"{result!r} is not a result; give one of {', '.join(RESULTS)}")
    _correct(
        game, {"kind": "amend", "tags": {**(tags or {})}} | ({"result": result} if result else {})
    )


def _correct(game: StoredGame, event: Event) -> None:
    game.append(event)
    record = game.record()
    write_up(game, record, transcript_of(game, record))


def _parse_move(board: chess.Board, text: str) -> chess.Move:
    for parse in (board.parse_uci, board.parse_san):
        try:
            if move := parse(text):
                return move
        except ValueError:
            continue
    legal = ", ".join(map(board.san, board.legal_moves))
    raise UsageError(f"{text!r} is not a legal move there; choose from {legal}")


def _read_pictures(game: StoredGame, record: Record) -> Transcript:
    from chessitize.journal.album import Album
    from chessitize.reading.replay import Replay

    if game.written_summary():
        _need_pictures(game)  # Or an empty reading would take the place of a good one.
    return Replay.of_album(record, Album(game.pictures)).transcript(record, final=True)


def _finished_record(game: StoredGame) -> Record:
    record = game.record()
    if record.end is None:
        raise ChessitizeError(f"game {game.id} is in progress; `chessitize end` it first")
    return record


def _need_pictures(game: StoredGame) -> None:
    if not any(game.pictures.glob("*.jpg")):
        raise ChessitizeError(
            f"game {game.id} has no pictures left to read; edit a copy of {game.pgn_path}, "
            "and raise [storage] pictures_mb to keep pictures for longer"
        )
