"""Requests and replies, and the PGN that they carry."""

import html
import io
import json
import re
import secrets
import string
from contextlib import suppress
from dataclasses import dataclass, field

import chess.pgn

from chessitize.mock.lichess.streams import Stream
from upload import pgntext


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    fields: dict[str, str]
    """From the query and from a form or JSON body."""
    body: str
    token: str | None


@dataclass(frozen=True)
class Reply:
    status: int = 204
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    stream: Stream | None = None


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.message = message
        self.reply = as_json({"error": message}, status)


def as_json(value: object, status: int = 200) -> Reply:
    return Reply(status, json.dumps(value), {"Content-Type": "application/json"})


def as_stream(stream: Stream) -> Reply:
    return Reply(200, "", {"Content-Type": "application/x-ndjson"}, stream)


def as_pgn(games: list[str]) -> Reply:
    text = "".join(f"{game.strip()}\n\n\n" for game in games)
    return Reply(200, text, {"Content-Type": "application/x-chess-pgn"})


def as_page(title: str, markup: str, status: int = 200) -> Reply:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    title = html.escape(title)
    body = f"<!doctype html>{head}<title>{title}</title><h1>{title}</h1>{markup}"
    return Reply(status, body, {"Content-Type": "text/html; charset=utf-8"})


def as_games_page(games: list[str]) -> Reply:
    shown = (f'<pre style="white-space: pre-wrap">{html.escape(game)}</pre>' for game in games)
    return as_page("The lichess stand-in", "".join(shown))


def text_field(request: Request, name: str, shortest: int, longest: int) -> str:
    value = request.fields.get(name, "").strip()
    if not shortest <= len(value) <= longest:
        raise Refusal(400, f"{name} must have {shortest} to {longest} characters")
    return value


def choice_field(request: Request, name: str, choices: str, default: str = "") -> str:
    value = request.fields.get(name, default)
    if value not in choices.split():
        raise Refusal(400, f"{name} must be one of: {choices}")
    return value


def number_field(request: Request, name: str, least: int, most: int) -> int:
    value = request.fields.get(name, "")
    if not (value.isdecimal() and least <= int(value[:9]) <= most):
        raise Refusal(400, f"{name} must be from {least} to {most}")
    return int(value)


def new_id(length: int = 8) -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(length))


class _QuietBuilder(chess.pgn.GameBuilder[chess.pgn.Game]):
    def handle_error(self, error: Exception) -> None:
        self.game.errors.append(error)


def parse_game(pgn: str, variant: str | None = None) -> chess.pgn.Game:
    """The game as far as it is legal. Its `errors` say whether it was cut short.

    `variant` is a form's, and is taken to outrank the tag.
    """
    text = pgntext.with_tags(pgn, _start_tags(pgntext.read_tags(pgn), variant))
    game = chess.pgn.read_game(io.StringIO(text), Visitor=_QuietBuilder)
    if game is None or not (game.variations or pgn.lstrip().startswith("[")):
        raise Refusal(400, "Invalid PGN")
    return game


def _start_tags(tags: dict[str, str], variant: str | None) -> dict[str, str]:
    """Where lichess takes the start otherwise than python-chess would."""
    if variant == "chess960" if variant else pgntext.is_chess960(tags):
        drawn = chess.Board.from_chess960_pos(secrets.randbelow(960))
        return {"Variant": "Chess960", "FEN": tags.get("FEN") or drawn.fen()}
    ordinary = {"Variant": "Standard"} if pgntext.is_chess960(tags) else {}
    with suppress(KeyError, ValueError):
        ordinary["FEN"] = chess.Board(tags["FEN"]).fen()  # Without Chess960's castling.
    return ordinary


def split_games(pgn: str) -> list[str]:
    return re.split(r"\n{2,}(?=\[)", pgn.replace("\r\n", "\n").strip())
