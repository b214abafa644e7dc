"""Named opening lines.

Replaying a whole table takes seconds on a Pi. So lines are filed by their moves' text in any
order, which finds most transpositions, and only the few that match are replayed.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import chess

_Key = tuple[str, str]
_ENTRY = re.compile(r'^\[ECO "([A-E]\d\d)[^"]*"\]((?:\s*\[\w+ ".*"\])*)([^\[]*)', re.MULTILINE)
_NAME = re.compile(r'\[(?:Opening|Variation|SubVariation) "(.+)"\]')
_SAN = re.compile(r"O-O-O|O-O|[NBRQK]?[a-h]?[1-8]?x?[a-h][1-8](?:=[NBRQ])?")


@dataclass(frozen=True)
class Opening:
    eco: str
    name: str
    sans: tuple[str, ...]


def parse_eco(text: str) -> Iterator[Opening]:
    """The lines of a PGN file with ECO, Opening and Variation tags."""
    for eco, tags, moves in _ENTRY.findall(text):
        names, sans = _NAME.findall(tags), _SAN.findall(re.sub(r"\{[^}]*\}", "", moves))
        if names and sans:
            yield Opening(eco, ": ".join(names), tuple(sans))


class Openings:
    def __init__(self, lines: Iterable[Opening]) -> None:
        self._named: dict[_Key, list[Opening]] = defaultdict(list)
        self.longest = 0
        for line in lines:
            self._named[_key(line.sans)].append(line)
            self.longest = max(self.longest, len(line.sans))

    def knows(self, sans: Sequence[str]) -> bool:
        """Whether some line begins with these plies, in any order."""
        return _key(sans) in self._beginnings

    def name(self, sans: Sequence[str]) -> Opening | None:
        """The last named position of a game from the usual start."""
        for length in range(min(len(sans), self.longest), 0, -1):
            for line in self._named.get(_key(sans[:length]), ()):
                if _position(line.sans) == _position(sans[:length]) is not None:
                    return line
        return None

    @functools.cached_property
    def _beginnings(self) -> set[_Key]:
        lines = [line.sans for named in self._named.values() for line in named]
        return set(map(_key, {sans[:n] for sans in lines for n in range(len(sans) + 1)}))


def _key(sans: Sequence[str]) -> _Key:
    plain = list(map(_plain, sans))
    return " ".join(sorted(plain[::2])), " ".join(sorted(plain[1::2]))


@functools.cache
def _plain(san: str) -> str:
    """Without what depends on the order of moves: checks, and which of two pieces it was."""
    san = san.rstrip("+#")
    return san[0] + san[-2:] if san[0] in "NBRQK" else san


def _position(sans: Sequence[str]) -> str | None:
    board = chess.Board()
    try:
        for san in sans:
            board.push_san(san)
    except ValueError:
        return None
    return board.board_fen()
