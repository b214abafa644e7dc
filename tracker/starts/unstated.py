"""What is known of a start position that nobody has typed."""

import enum

import chess


class Unstated(enum.Enum):
    LINED_UP = "lined up"
    """Each army stands on its own two ranks: the usual start, odds, swapped pieces or Chess960."""
    CHESS960 = "chess960"
    ANY = "scan"


Start = chess.Board | Unstated
"""A board is taken as a fact."""
