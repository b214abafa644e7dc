"""Other plies between the same two positions, where pictures are missing or partly hidden.

Under an arm many lines fit equally, and the search keeps only some. Once a clear picture has shown
where the game went, the few that lead there can all be tried.
"""

import itertools
from collections.abc import Iterator, Sequence

import chess
import numpy as np

from tracker.fit import Fit, score
from tracker.lattice import Node
from tracker.line import CONTENT_OF_CODE, Line
from tracker.observation import Observation
from tracker.ties import EQUAL, Tie, ties_between

_LEAST_PLIES = 3
"""One ply by each side has only one order."""
_WINDOW = 4
_MOST_PICTURES = 8


def unseen_ties(
    node: Node, layer: list[Node], observations: Sequence[Observation]
) -> tuple[Tie, ...]:
    """Among the plies since the clear picture before this node's. `layer` holds its rivals."""
    path = [node]
    for earlier in itertools.islice(node.ancestry(), 1, _MOST_PICTURES + 1):
        if path[-1].steps[0].undone:
            break
        path.append(earlier)
        if observations[earlier.picture].is_clear and not earlier.unexplained:
            break
    plies = node.line.length - path[-1].line.length
    if plies < _LEAST_PLIES or not observations[node.picture].is_clear:
        return ()
    size = min(plies, _WINDOW)
    ties: list[Tie] = []
    for end in node.line.last(plies - size + 1):
        if all(ply.legal and not ply.guessed for ply in end.last(size)):
            changes = np.array([ply.codes != ply.back(1).codes for ply in end.last(size)])
            touched = int(chess.SquareSet(np.flatnonzero(changes.any(axis=0)).tolist()))
            for rival in _routes(end.back(size), end, touched, int(changes.sum()) - 2 * size):
                # The same squares may hold other kinds. If that line was kept, later moves choose.
                is_lost = end is node.line and all(rival.key != each.line.key for each in layer)
                is_open = is_lost or rival.key == end.key
                if is_open and _loss(end, rival, size, path[:-1], observations) < EQUAL:
                    ties += ties_between(end, rival)
    return tuple(dict.fromkeys(ties))


def _routes(line: Line, end: Line, sources: chess.Bitboard, spare: int) -> Iterator[Line]:
    """Each way to what looks like `end` in as many plies, by the pieces on `sources`."""
    left = end.length - line.length - 1
    if left < 0:
        yield line
        return
    moves, positions = line.successors(sources)
    # A ply changes two squares, or up to four by castling or en passant.
    reach = 2 * left + (spare if left else 0)
    differences = (CONTENT_OF_CODE[positions] != CONTENT_OF_CODE[end.codes]).sum(axis=1)
    for i in np.flatnonzero(differences <= reach).tolist():
        target = chess.BB_SQUARES[moves[i].to_square]
        yield from _routes(line.then(moves[i], positions[i]), end, sources | target, spare)


def _loss(
    end: Line, rival: Line, size: int, nodes: list[Node], observations: Sequence[Observation]
) -> float:
    """How much worse the pictures of these nodes fit the rival."""
    loss = 0.0
    for node in nodes:
        sight, back = observations[node.picture].sight, end.length - node.line.length
        if sight and not node.unexplained and 0 <= back < size:
            since, source = sight.evidence.since, node.steps[0].source
            table = Fit(sight, source.codes).table(source.seen(since - 1) if since else None)
            # A picture that is partly hidden does not tell how many plies came before it.
            stages = [rival] if node is nodes[0] else [*rival.last(size), rival.back(size)]
            loss += score(table, node.codes) - max(score(table, each.codes) for each in stages)
    return loss
