"""A reading as PGN."""

import unicodedata
from collections.abc import Mapping
from types import MappingProxyType

import chess
import chess.pgn

from tracker.fen import board_at
from tracker.reading import Ply, Reading, Sequel

_NOTHING: Mapping = MappingProxyType({})
_LONGEST_TAG = 200


def write_pgn(
    reading: Reading,
    tags: Mapping[str, str] = _NOTHING,
    clocks: Mapping[int, float] = _NOTHING,
    notes: Mapping[int, str] = _NOTHING,
) -> str:
    """`clocks` (the mover's seconds left) and `notes` (comments) are by index into the plies."""
    game = chess.pgn.Game()
    game.setup(board_at(reading.fen))
    game.headers["Result"] = reading.result
    for name, value in tags.items():
        game.headers[name] = _one_line(value)
    node: chess.pgn.GameNode = game
    board = game.board()
    for index, ply in enumerate(reading.plies):
        node = node.add_variation(ply.move)
        if index in clocks:
            node.set_clock(round(max(clocks[index], 0), 1))
        if index in notes:
            node.comments.append(notes[index])
        if ply.doubtful:
            node.comments.append(_doubt(ply, board))
        board.push(ply.move)
    if reading.problem:
        node.comments.append(reading.problem)
    node.comments += [_sequel(sequel) for sequel in reading.sequels if sequel.plies]
    return game.accept(chess.pgn.StringExporter(columns=80)) + "\n"


def _one_line(text: str) -> str:
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(plain.split())[:_LONGEST_TAG] or "?"


def _doubt(ply: Ply, board: chess.Board) -> str:
    text = f"Doubtful: {ply.confidence:.0%} sure"
    if ply.alternatives:
        move, probability = ply.alternatives[0]
        text += f", or {board.san(move)} ({probability:.0%})"
    return text + "."


def _sequel(sequel: Sequel) -> str:
    moves = board_at(sequel.fen).variation_san([ply.move for ply in sequel.plies])
    return f"Play went on from {sequel.fen} with {moves}"
