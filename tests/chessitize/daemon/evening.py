"""What players do around a game on the rig, and what they see of it."""

from tests.chessitize.rig import read_pgn, sans
from tests.chessitize.toy import FOOLS_MATE, OPENING, after

OTHER = ("d4", "d5", "c4", "e6")


def stored(rig):
    """Each game's moves, result and why it is held, oldest first."""
    games = [game for game in rig.store.newest_first() if game.written_pgn()][::-1]
    return [(sans(read_pgn(g.written_pgn())), g.summary().result, g.summary().hold) for g in games]


def shuffle(rig, *plies):
    for count in plies:
        rig.show(after(OPENING[:count]))
        rig.wait(3)


def shown(rig):
    return repr(rig.screen)


def mate(rig):
    rig.play(FOOLS_MATE)
    return FOOLS_MATE, "0-1", ""


def unpressed_mate(rig):
    rig.play(FOOLS_MATE[:3])
    rig.move(FOOLS_MATE[3])
    rig.wait(3)
    return FOOLS_MATE, "0-1", ""


def flag(rig):
    rig.play(OPENING[:5])
    rig.wait(30, step=5)
    return OPENING[:5], "1-0", ""


def resignation(rig):
    rig.play(OPENING[:5])
    rig.end("0-1")
    return OPENING[:5], "0-1", ""


def handshake(rig):
    rig.play(OPENING[:5])
    return OPENING[:5], "*", "it has no result"
