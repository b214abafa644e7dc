"""How a reading that takes in looks stands to the game that was pressed."""

import dataclasses
import math

import chess

from tracker.fen import board_at
from tracker.reading import SURE_ENDING, Ending, Ply, Reading

CLEARED = (Ending.SWEPT, Ending.SET_UP)
IN_QUESTION = 0.5
"""The most confidence in what only the players can tell."""


def moves_of(reading: Reading) -> list[chess.Move]:
    return [ply.move for ply in reading.plies]


def follows(reading: Reading, game: Reading, plies: int) -> bool:
    """Whether `reading` begins with that many of the game's plies."""
    return moves_of(reading)[:plies] == moves_of(game)[:plies]


def made_after(reading: Reading, picture: int) -> int:
    """How many plies were made in later pictures than this."""
    return sum(ply.picture > picture for ply in reading.plies)


def is_over(reading: Reading) -> bool:
    """Whether the rules or the kings have surely ended the game."""
    return reading.ending not in (None, *CLEARED) and reading.ending_confidence >= SURE_ENDING


def last_mover(reading: Reading) -> chess.Color:
    return board_at(reading.fen).turn == (len(reading.plies) % 2 == 1)


def stood_before(reading: Reading, game: Reading) -> bool:
    """Whether the pieces stand as they did at some time in the game, whoever was to move."""
    now, board = reading.board(), board_at(game.fen)
    for ply in game.plies:
        if board.occupied == now.occupied and board.board_fen() == now.board_fen():
            return True
        board.push(ply.move)
    return board.board_fen() == now.board_fen()


def joined(game: Reading, seen: Reading, firm: int, pressed: int, *, sure: bool) -> Reading:
    """The game with what looks saw after its `firm` plies, of which `pressed` in all are its own.

    One further ply is part of the game, and doubtful unless it is `sure`.
    """
    own = game.plies if game.complete and game.fen == seen.fen else seen.plies
    plies = own[:firm] + seen.plies[firm:]
    whole = dataclasses.replace(seen, plies=plies, confidence=_confidence(game, plies, firm))
    if len(plies) > pressed and not sure and not is_over(seen):
        whole = dataclasses.replace(whole, ending=None, ending_confidence=0.0, result="*")
        return in_question(whole, len(plies) - 1)
    return whole


def in_question(reading: Reading, index: int) -> Reading:
    """With that ply, if it has it, left for the players to confirm."""
    plies = tuple(
        dataclasses.replace(ply, confidence=min(ply.confidence, IN_QUESTION)) if i == index else ply
        for i, ply in enumerate(reading.plies)
    )
    confidence = min(reading.confidence, IN_QUESTION)
    return dataclasses.replace(reading, plies=plies, confidence=confidence)


def set_apart(game: Reading, seen: Reading, firm: int, pressed: int) -> Reading:
    """As `joined`, with all the plies that were not pressed left out of the game."""
    if pressed > firm or game.fen != seen.fen:
        plies = joined(game, seen, firm, pressed, sure=True).plies[:pressed]
        game = Reading(
            seen.fen,
            plies,
            _confidence(game, plies, firm),
            start_confidence=seen.start_confidence,
            unsure_squares=seen.unsure_squares,
        )
    return dataclasses.replace(game, unpressed=seen.plies[pressed:])


def _confidence(game: Reading, plies: tuple[Ply, ...], firm: int) -> float:
    if game.complete and len(game.plies) == firm:
        return game.confidence * math.prod(ply.confidence for ply in plies[firm:])
    return math.prod(ply.confidence for ply in plies)
