"""Reads each ply of real games as a guided game does: as a pressed move, and as a reply.

python -m benchmarks.guided FOLDER...
"""

import json
import sys
from collections import Counter
from pathlib import Path

import chess

from chessitize.mock.lichess.messages import parse_game
from chessitize.reading.guided import GuidedReader, Seen
from tracker.evidence import contents_of
from vision.pictures import list_pictures, load_picture

FAULTS = "a wrong move taken", "a move taken for an illegal one", "a wrong reply passed"


class Without(chess.Board):
    """A position in which the move that was made is illegal."""

    made = chess.Move.null()

    def generate_legal_moves(self, *masks: int, **named: int):  # type: ignore[no-untyped-def]
        squares = self.made.from_square, self.made.to_square
        moves = super().generate_legal_moves(*masks, **named)
        return (move for move in moves if (move.from_square, move.to_square) != squares)


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def judge(seen: Seen, board: chess.Board, move: chess.Move) -> list[str]:
    comparison = seen.comparison
    choice, made = comparison.choose(board), after(board, move)
    if choice.is_sure:
        found = ["sure" if choice.ranked[0] == move else FAULTS[0]]
    else:
        found = ["asked" if choice.is_move or not seen.is_clear else "refused"]
    without = Without(board.fen(), chess960=board.chess960)
    without.made = move
    found += [FAULTS[1]] * comparison.choose(without).is_sure
    if not seen.is_clear:  # The clock would wait for another look.
        return [*found, "plies"]
    found += ["reply seen"] * comparison.shows(made)
    others = (after(board, other) for other in board.legal_moves)
    unlike = (other for other in others if (contents_of(other) != contents_of(made)).any())
    return [*found, "plies", *[FAULTS[2]] * any(map(comparison.shows, unlike))]


def read(folder: Path) -> Counter[str]:
    game = parse_game((folder / "game.pgn").read_text("utf-8"))
    board, reader, counts = game.board(), GuidedReader(None), Counter[str]()
    one_each = range(game.end().ply() - game.ply() + 1)
    plies = json.loads((folder / "meta.json").read_text("utf-8")).get("plies", one_each)
    if len(plies) != len(paths := list_pictures([folder])):
        return counts  # It is not known which ply each picture shows.
    (_, first), *pictures = zip(plies, paths, strict=True)
    reader.find(load_picture(first), board)
    for ply, move in enumerate(game.mainline_moves(), 1):
        path = dict(pictures).get(ply)
        seen = reader.see(load_picture(path), board) if path else None
        if path:
            counts.update(judge(seen, board, move) if seen else ["plies", "asked"])
        board = after(board, move)
        if seen and not seen.comparison.wrong(board):
            reader.trust(seen, board)
    return counts


def main() -> int:
    total = Counter[str]()
    for path in sorted(each for folder in sys.argv[1:] for each in Path(folder).rglob("game.pgn")):
        if any(path.parent.glob("*.jpg")) and (counts := read(path.parent)):
            print(f"{path.parent.name:18}{dict(sorted(counts.items()))}", flush=True)
            total += counts
    if not total:
        sys.exit("Give a folder of games, each with its game.pgn, meta.json and photos.")
    for name in ("sure", "asked", "refused", "reply seen", *FAULTS):
        print(f"{name}: {total[name]} of {total['plies']}")
    return int(any(total[name] for name in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
