"""The result, the PGN and the summary that follow from a game's record and its transcript."""

import io
from dataclasses import replace

import chess
import chess.pgn

from chessitize.errors import ChessitizeError
from chessitize.journal import gate
from chessitize.journal.events import Cause, result_tags
from chessitize.journal.guided_transcript import guided_transcript
from chessitize.journal.questions import question_on
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import StoredGame, Summary, WriteUp
from chessitize.journal.times import clock_times
from chessitize.journal.transcript import Transcript
from chessitize.reading.prior.eco import opening_tags
from tracker.dead import cannot_win
from tracker.fen import position_of
from tracker.pgn import write_pgn
from tracker.reading import Ply, Reading

_REASONS = {
    Cause.DECLARED: "",
    Cause.CLAIM: "time",
    Cause.CLEARED: "pieces cleared",
    Cause.LEFT: "",
}


def write_up(game_id: str, record: Record, transcript: Transcript) -> WriteUp:
    if record.is_forfeit and not (record.presses_in_game or transcript.reading.plies):
        transcript = _unplayed(record)
    whole, transcript = transcript, transcript.cut(record.repairs.cut)
    reading = transcript.reading
    result, reason = _outcome(record, reading)
    hold = gate.reason_to_hold(record, transcript, result) if record.end else ""
    is_live_online = record.start.terms and record.start.terms.lichess and not record.end
    tags = {
        **record.tags,
        **record.clock.control.pgn_tags(),
        **result_tags(result, reason),
        **(_array_tags(record, reading) or ({} if is_live_online else opening_tags(reading))),
        "GameId": game_id,
    }
    summary = Summary.of(
        game_id,
        "finished" if record.end else "in progress",
        record,
        result=result,
        reason=reason,
        plies=len(reading.plies),
        confidence=float(reading.confidence),
        complete=reading.complete,
        doubtful=any(ply.doubtful for ply in reading.plies),
        hold=hold if record.end else record.publication.hold,
    )
    pgn = write_pgn(
        reading, tags, clock_times(record, transcript.ply_shots, transcript.first_mover)
    )
    question = question_on(record, transcript, result) if hold else None
    return WriteUp(summary, pgn, whole.to_bytes() if record.end else b"", question)


def _unplayed(record: Record) -> Transcript:
    """Whatever the camera saw, or did not."""
    reading = Reading(record.fen or chess.STARTING_FEN)
    return Transcript(reading, (Shot(0),), reading_version=record.reading_version)


def _array_tags(record: Record, reading: Reading) -> dict[str, str]:
    """Array 518 is the usual one, so only the record knows that the game was Chess960."""
    if record.start.chess960 is None or reading.fen != record.start.fen:
        return {}
    return {"Variant": "Chess960", "SetUp": "1", "FEN": reading.fen}


def _outcome(record: Record, reading: Reading) -> tuple[str, str]:
    """The result and the reason. Only a player's word outranks a mate on the board."""
    if record.end is None:
        return record.result, ""
    if record.is_forfeit:
        return record.result, Cause.FORFEIT.value
    result, cause = record.result, Cause.DECLARED if record.repairs.result else record.end.cause
    if record.stays_here:  # The laws of chess do not apply, or lichess has applied them.
        by_board = reading.ending.value if reading.ending else ""
        return result, by_board if cause is Cause.BOARD else _REASONS.get(cause, cause.value)
    gives_way = result in ("*", reading.result) or cause in (Cause.TIME, Cause.BOARD)
    if reading.ending and gate.is_decided(reading) and gives_way:
        return reading.result, reading.ending.value
    if cause is Cause.BOARD:
        return "*", ""  # The final pass took back the ending.
    winner = (
        gate.WINNERS.get(result) if cause in (Cause.TIME, Cause.CLAIM, Cause.RESIGNATION) else None
    )
    if winner is not None and reading.complete and cannot_win(reading.board(), winner):
        return "1/2-1/2", _REASONS.get(cause, cause.value)
    return result, _REASONS.get(cause, cause.value)


def stored_transcript(game: StoredGame, record: Record) -> Transcript | None:
    """With the pictures gone, what is left stands, or an empty reading would take its place."""
    if record.guided:
        return guided_transcript(record)[0]
    stored, pgn = Transcript.load(game), game.written_pgn()
    if game.has_pictures or not (stored or pgn):
        return stored
    parsed, summary = chess.pgn.read_game(io.StringIO(pgn or "")), game.written_summary()
    if stored is None:
        if not (parsed and summary):
            raise ChessitizeError(f"game {game.id} has only its PGN left; edit {game.pgn_path}")
        nodes = list(parsed.mainline())
        board = position_of(parsed.board())
        fen, sans = board.fen(), [node.san() for node in nodes]
        plies = tuple(Ply(board.push_san(san), san, 1.0, n) for n, san in enumerate(sans, 1))
        problem = None if summary.complete else "The game was not read to its end."
        reading = Reading(fen, plies, summary.confidence, problem)
        stored = Transcript(reading, tuple(map(Shot, range(len(nodes) + 1))))
    return replace(stored, reading_version=record.reading_version)


def from_disk(game: StoredGame, record: Record, *, keep_pictures: bool = False) -> WriteUp:
    """The pictures, and so OpenCV, are used only if the transcript will not do.

    It writes nothing but, with `keep_pictures`, those that were in the game it was split from.
    """
    transcript = stored_transcript(game, record) if record.end or record.guided else None
    if not (transcript and transcript.reading_version == record.reading_version):
        from chessitize.journal.album import Album
        from chessitize.reading.replay import Replay

        album = Album.of(game, record)
        if keep_pictures:
            album.save()
        transcript = Replay.of_album(record, album).transcript(record, final=True)
    return write_up(game.id, record, transcript)
