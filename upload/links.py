"""Addresses that need no account and no request."""

from urllib.parse import quote, urlencode

from upload import dialect, pgntext

SCOPES = ("study:read", "study:write")
"""What studies and broadcasts need. An import needs none."""
PLAY_SCOPE = "board:play"

_LONGEST_ANALYSIS = 5000  # Characters. lichess drops the rest.


def analysis_link(pgn: str, server: str, moves: list[str] | None = None) -> str | None:
    """The game on lichess's analysis board, or None if it is too long for an address.

    Giving the `moves` in SAN saves loading the PGN parser.
    """
    moves = pgntext.mainline(pgn) if moves is None else moves
    tags = pgntext.read_tags(pgn)
    tags |= dialect.start_tags(tags)
    start = [f'[{name} "{tags[name]}"]' for name in ("Variant", "FEN") if name in tags]
    # lichess reads both "_" and "+" as a space, so checks are left unmarked.
    text = "_".join(start + moves).replace("+", "").replace(" ", "_")
    if len(text) > _LONGEST_ANALYSIS:
        return None
    return f"{server.rstrip('/')}/analysis" + (f"/pgn/{quote(text, safe='')}" if text else "")


def chess_com_link(pgn: str, moves: list[str] | None = None) -> str:
    """The game on chess.com's analysis board, without clock times, to keep the address short."""
    tags = pgntext.read_tags(pgn)
    kept = ("Event", "Date", "White", "Black", "Result", "Variant", "SetUp", "FEN")
    head = pgntext.write_tags({name: tags[name] for name in kept if name in tags})
    moves = _numbered(pgntext.mainline(pgn) if moves is None else moves, pgntext.first_ply(pgn))
    text = head + "\n" + " ".join([*moves, tags.get("Result", "*")])
    return f"https://www.chess.com/analysis?pgn={quote(text, safe='')}"


def scopes_to_ask(*, owner: bool) -> tuple[str, ...]:
    return (*SCOPES, PLAY_SCOPE) if owner else (PLAY_SCOPE,)


def token_link(server: str, *, owner: bool = True) -> str:
    """The form that makes a token, filled in."""
    scopes = [("scopes[]", scope) for scope in scopes_to_ask(owner=owner)]
    fields = [*scopes, ("description", "Chess clock")]
    return f"{server.rstrip('/')}/account/oauth/token/create?{urlencode(fields, safe='[]:')}"


def _numbered(moves: list[str], first: int) -> list[str]:
    words = [f"{first // 2 + 1}..."] if first % 2 and moves else []
    for ply, san in enumerate(moves, first):
        words.append(san if ply % 2 else f"{ply // 2 + 1}. {san}")
    return words
