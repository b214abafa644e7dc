"""Takes a PGN file apart into its games, keeping each one's moves and comments as they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import charset_normalizer

from chessitize.errors import ChessitizeError
from upload import pgntext

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_QUOTE = '["\u201c\u201d]'
_TAG = rf"\[\s*(?P<name>\w+)\s*{_QUOTE}(?P<value>(?:\\.|[^\\\n]){{0,999}}?\\?){_QUOTE}\s*\]"
_RESULT = r"(?<![^\s})])(?:1[-\u2013]0|0[-\u2013]1|1/2[-\u2013]1/2|½[-\u2013]½|\*)(?![^\s\[{;])"
_TOKEN = re.compile(
    rf"(?P<tag>{_TAG})|(?P<aside>^%.*|;.*)|(?P<comment>{{[^}}]*}}?)|(?P<result>{_RESULT})"
    r"|(?P<word>[^\s\[{;]+|\[)",
    re.MULTILINE,
)
_MOVE = re.compile(r"[0-9]+\.+\s*(?:[KQRBN]?[a-h]?x?[a-h][1-8]|O-O)")
_TAG_START = re.compile(rf"\[\s*\w+\s*{_QUOTE}")
_FORFEITS = ("0-0", "+/-", "-/+", "-/-")


@dataclass
class PgnGame:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: str = ""
    """With the comments and the result."""

    @property
    def text(self) -> str:
        return f"{pgntext.write_tags(self.tags)}\n{self.moves}\n\n"


def read_games(name: str, data: bytes, *, typed: bool = False) -> list[PgnGame]:
    """Raises ChessitizeError, naming the file, if any game in it would be lost.

    What a person has `typed` may lack its tags and its result.
    """
    found = charset_normalizer.from_bytes(data, threshold=1, cp_isolation=_ENCODINGS).best()
    text = re.sub(r"\r+\n?", "\n", str(found or "")).replace("\ufeff", "").replace("\xa0", " ")
    if typed and _MOVE.search(text) and not _TAG_START.search(text):
        text = f'[Result "*"] {text}'
    try:
        games = [_game(text, line, tokens, typed) for line, tokens in _split(text)]
    except ValueError as error:
        raise ChessitizeError(f"{name}: {error}") from None
    if not games:
        wanted = "give moves such as 1. e4 e5, or" if typed else "choose a clock's export,"
        raise ChessitizeError(f"{name} holds no game in PGN; {wanted} a .pgn file")
    return games


def _split(text: str) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """Each game's first line and tokens. It begins with a tag after moves, or with one repeated."""
    tokens: list[re.Match[str]] = []
    names, has_moves, line, counted = set[str](), False, 1, 0
    for token in _TOKEN.finditer(text):
        if token["tag"] and (has_moves or token["name"] in names or not tokens):
            if tokens:
                yield line, tokens
            line += text.count("\n", counted, token.start())
            tokens, names, has_moves, counted = [], set(), False, token.start()
        if token["tag"]:
            names.add(token["name"])
        elif not tokens:
            if _is_move(text, token):
                raise ValueError("it starts with moves that have no tags; export it again")
            if token[0] == "[" and _TAG_START.match(text, token.start()):
                raise ValueError('its first tag is not like [Round "1"]; mend it')
            continue  # A title, or the first lines of a message.
        else:
            has_moves |= not token["aside"]
        tokens.append(token)
    if tokens:
        yield line, tokens


def _game(text: str, line: int, tokens: list[re.Match[str]], typed: bool) -> PgnGame:
    game = PgnGame(line)
    for token in tokens:
        if token["tag"]:
            game.tags[token["name"]] = re.sub(r'\\(["\\])', r"\1", token["value"])
    body = [token for token in tokens if not token["tag"]]
    where = f"the game at line {line}"
    for token in body:
        if token["comment"] and (token[0][-1] != "}" or re.search(r'\n\[\w+ "', token[0])):
            raise ValueError(f"{where} has a comment with no closing }}; export it again")
    last = next((n for n, token in enumerate(body) if token["result"]), None)
    kept, rest = (body, []) if last is None else (body[: last + 1], body[last + 1 :])
    if any(token[0] == "[" for token in kept):
        raise ValueError(f'{where} has a tag that is not like [Round "1"]; mend it')
    if any(token[0] == "[" or _is_move(text, token) for token in rest):
        raise ValueError(f"{where} goes on after its result; mend it, or export it again")
    moves = text[kept[0].start() : kept[-1].end()] if kept else ""
    game.moves = "\n".join(filter(None, map(str.strip, moves.split("\n"))))
    if last is not None:
        game.moves = game.moves[: -len(kept[-1][0])] + _plain_result(kept[-1][0])
    elif game.moves.rpartition(" ")[2] not in _FORFEITS:
        if "GameId" in game.tags or not (typed or "Result" in game.tags):  # The clock writes both.
            raise ValueError(f"{where} is cut short; export it again")
        ending = _plain_result(game.tags.get("Result", "*"))
        game.moves = f"{game.moves}\n{ending if re.fullmatch(_RESULT, ending) else '*'}".lstrip()
    if "Result" in game.tags:
        game.tags["Result"] = _plain_result(game.tags["Result"])
    return game


def _is_move(text: str, token: re.Match[str]) -> bool:
    return bool(token["word"] and _MOVE.match(text, token.start()))


def _plain_result(text: str) -> str:
    return text.replace("½", "1/2").replace("\u2013", "-")
