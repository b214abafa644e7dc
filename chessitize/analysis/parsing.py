"""A PGN as people save or type it, made into games that an engine can safely be given."""

import io
import re
from dataclasses import dataclass
from typing import NoReturn

import chess
import chess.pgn

from chessitize.catalogue.pgnfile import PgnGame, read_games
from chessitize.errors import ChessitizeError
from upload import pgntext

MOST_BYTES, MOST_GAMES, MOST_PLIES = 2_000_000, 200, 1000

_CHESS = ("", "?", "standard", "chess", "classical", "normal", "from position", "fischer random")
_HARMLESS = chess.STATUS_INVALID_CASTLING_RIGHTS | chess.STATUS_INVALID_EP_SQUARE
_PLAIN = str.maketrans(
    dict(zip("♔♕♖♗♘♚♛♜♝♞\u2013\u2011\u00d7", "KQRBNKQRBN--x", strict=True))
    | {"♙": "", "♟": "", "…": "..."}
)
_PIECES = re.compile(r"(?P<comment>\{[^}]*\})|;(?P<aside>.*)|^%.*|(?P<word>[^\s(){;]+)", re.M)
_MOVE = r"[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[nbrqNBRQ])?|O-O(?:-O)?|--|Z0"
_WORD = re.compile(rf"[0-9.]*(?:{_MOVE})?(?:e\.p\.|ep|T?N)?[^A-Za-z]*", re.ASCII)
_WHOLE_FEN = re.compile(r"\S+ [wb] \S+ \S+ [0-9]+ [1-9][0-9]*")
_FORFEIT = re.compile(r"(?:^|\s)(?:0-0|[-+]/[-+])\Z")


@dataclass(frozen=True)
class Parsed:
    pgn: str
    """In export format."""
    board: chess.Board
    """The start position."""
    moves: tuple[chess.Move, ...]


class _Strict(chess.pgn.GameBuilder[chess.pgn.Game]):
    """python-chess would go on after an error, and log it."""

    def begin_parse_san(self, board: chess.Board, san: str) -> None:
        self._move = f"{board.fullmove_number}{'.' if board.turn else '...'} {san}"

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        if not move and board.is_check():
            raise ValueError(f"{self._move} passes while in check; correct that move")
        super().visit_move(board, move)

    def handle_error(self, error: Exception) -> NoReturn:
        fault = "ambiguous" if isinstance(error, chess.AmbiguousMoveError) else "illegal"
        raise ValueError(f"{self._move} is {fault}; correct that move, or one before it")


def games_in(name: str, data: bytes) -> list[PgnGame]:
    if len(data) > MOST_BYTES:
        raise ChessitizeError(f"{name} is larger than {MOST_BYTES // 10**6} MB; split it")
    games = read_games(name, data, typed=True)
    if len(games) > MOST_GAMES:
        raise ChessitizeError(f"{name} holds {len(games)} games; give at most {MOST_GAMES}")
    return games


def parse_stored(game_id: str, pgn: str) -> Parsed:
    name = f"game {game_id}"
    return parse(games_in(name, pgn.encode())[0], name)


def parse(game: PgnGame, name: str) -> Parsed:
    """Raises ChessitizeError, which calls the game by that name."""
    try:
        board = _start(game.tags)
        tags = dict(game.tags)
        if "FEN" in tags and not _WHOLE_FEN.fullmatch(tags["FEN"]):
            tags["FEN"] = board.fen()
        moves = game.moves
        if _FORFEIT.fullmatch(tags.get("Result", "")):  # 0-0 would be read as castling.
            moves = _FORFEIT.sub("", moves)
        start = {"FEN": board.fen(), "Variant": "Chess960" if board.chess960 else "Standard"}
        text = f"{pgntext.write_tags(start)}\n{_PIECES.sub(_plain, moves)} *"
        read = chess.pgn.read_game(io.StringIO(re.sub(r"\n\s*\n", "\n", text)), Visitor=_Strict)
        assert read
        line = tuple(read.mainline_moves())
        if len(line) > MOST_PLIES:
            raise ValueError(f"it has {len(line)} plies; give at most {MOST_PLIES}")
    except ValueError as error:
        raise ChessitizeError(f"{name} cannot be analysed: {error}") from None
    if tags.get("Result", "*") == "*":
        tags["Result"] = read.headers["Result"]
    movetext = read.accept(chess.pgn.StringExporter(headers=False, columns=None))
    return Parsed(f"{pgntext.write_tags(tags)}\n{movetext}\n", board, line)


def _start(tags: dict[str, str]) -> chess.Board:
    variant = tags.get("Variant", "")
    if variant.lower() not in _CHESS and not pgntext.is_chess960(tags):
        raise ValueError(f"it is {variant!r}; only chess and Chess960 can be")
    try:
        board = chess.Board(tags.get("FEN") or chess.STARTING_FEN)
    except ValueError:
        raise ValueError("its FEN tag is not a position; correct it") from None
    board.chess960 = chess.pgn.Headers(tags).is_chess960() or board.has_chess960_castling_rights()
    if not board.kings:
        raise ValueError("it has no kings, as in the pawn game; only chess and Chess960 can be")
    if faults := board.status() & ~_HARMLESS:
        named = ", ".join(str(each.name).lower().replace("_", " ") for each in chess.Status(faults))
        raise ValueError(f"its start position is impossible ({named}); correct the FEN")
    return chess.Board(board.fen(), chess960=board.chess960)


def _plain(piece: re.Match[str]) -> str:
    """python-chess skips what it does not know, so it would take the German Sf3 for f3."""
    if piece["aside"]:
        return "{" + piece["aside"].replace("}", "").strip() + "}"
    if not piece["word"]:
        return piece["comment"] or ""
    word = piece["word"].translate(_PLAIN).replace("o-o-o", "O-O-O").replace("o-o", "O-O")
    if not _WORD.fullmatch(word) or (not word.isascii() and any(map(str.isalpha, word))):
        raise ValueError(f"{word[:20]!r} is not a move; the pieces' letters are K, Q, R, B and N")
    return word
