"""Tells the plies that a correction lets the pictures show from those that it forces on them."""

import itertools
import statistics
from collections.abc import Iterator, Sequence

import chess

from tracker.audit import differing_squares
from tracker.lattice import Node
from tracker.observation import Observation
from tracker.ply_odds import pictures_of

Shown = tuple[int, chess.Move]
"""A move, with the picture in which it was made."""

_CONTRADICTS = 8.0
"""A correction that costs the best game this much is one that the pictures speak against."""
_WORSE = 2.0
"""About what a picture loses by two squares that were already wrong in the one before."""
_MOST_IN_A_PICTURE = 2
"""One ply by each side has only one order."""


def forced_plies(
    before: Node, after: Node, forced: frozenset[Shown], observations: Sequence[Observation]
) -> frozenset[Shown]:
    """The plies in doubt once a correction has turned the best game from `before` into `after`.

    `forced` were in doubt before it. A ply that is new is in doubt if the pictures fit far worse
    for the correction, if its own picture fits badly, or if it only bridges the way to a picture.
    One that is not new is in doubt if its picture now fits badly, and did not before.
    """
    old, plies = dict(_plies(before)), list(_plies(after))
    contradicted = after.score < before.score - _CONTRADICTS
    usual = statistics.median(_fit(node) for _, node in plies) if plies else 0.0

    def is_forced(ply: Shown, node: Node) -> bool:
        if ply in old and ply not in forced:
            return contradicted and _fit(node) < _fit(old[ply]) - _WORSE
        # After a gap even the true position may fit badly, but no square then plainly differs.
        misfits = _fit(node) < usual - _CONTRADICTS and differs(node, observations)
        return contradicted or misfits or _is_bridge(node, observations)

    return frozenset(ply for ply, node in plies if is_forced(ply, node))


def _fit(node: Node) -> float:
    return node.steps[0].fit


def differs(node: Node, observations: Sequence[Observation]) -> bool:
    """Whether the node's picture is missing, or plainly shows another position."""
    sight, before = observations[node.picture].sight, node.steps[0].source
    return not sight or bool(
        differing_squares(sight.evidence, node.line.board, before, observations)
    )


def _plies(last: Node) -> Iterator[tuple[Shown, Node]]:
    """Each ply of the line, with the node that first held it."""
    steps = [(node, node.steps[0]) for node in last.ancestry() if node.steps][::-1]
    nodes: list[Node] = []
    for node, step in steps:
        nodes[len(nodes) - step.undone :] = [node] * step.played
    moves = [line.move for line in last.line.last(last.line.length)][::-1]
    return zip(zip(pictures_of([], steps), moves, strict=True), nodes, strict=True)


def _is_bridge(node: Node, observations: Sequence[Observation]) -> bool:
    """Whether the plies that lead to this node are too many to be sure of, or not one a press."""
    step = node.steps[0]
    unread = itertools.islice(node.ancestry(), step.source.unexplained + 1)
    presses = sum(observations[each.picture].occasion.pressed for each in unread)
    return bool(step.undone) or step.played > _MOST_IN_A_PICTURE or step.played != max(presses, 1)
