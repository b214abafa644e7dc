"""Which press completed each ply, and so what its mover's clock showed.

Usually ply n has press n. But a press is forgotten or repeated, a reply is on the board before the
press, and a move is seen by a look before it. So the two sequences are aligned as a whole.
"""

from collections.abc import Sequence
from typing import NamedTuple

from chessitize.journal.record import Record
from chessitize.journal.shots import Shot

_REACH = 4


class _Pairing(NamedTuple):
    score: float
    press: int
    ply: int = -1
    earlier: "_Pairing | None" = None


def pair_presses(
    record: Record, shots: Sequence[Shot], first: bool | None = None
) -> dict[int, int]:
    """{ply: press}, given the shot in which each ply was made. A ply may have no press.

    `first` made the first ply. By default it is the side that the record names.
    """
    first = record.first_mover if first is None else first
    chains = [_Pairing(0, 0)]
    for ply, shot in enumerate(shots):
        mover, due = first == (ply % 2 == 0), shot.press + bool(shot.look)
        for press in range(min(due + _REACH, record.presses_in_game), max(0, due - _REACH - 1), -1):
            pressed = record.pressed[press - 1]
            fit = (1.0 if pressed.switched else 0.7) - 0.2 * abs(press - due)
            earlier = [chain for chain in chains if chain.press < press]
            if fit > 0 and earlier and pressed.color == mover and not pressed.undone:
                best = max(earlier, key=_score)
                chains.append(_Pairing(best.score + fit, press, ply, best))
        out_of_reach = [chain for chain in chains if chain.press < due - _REACH]
        chains = sorted(out_of_reach, key=_score)[-1:] + [
            chain for chain in chains if chain.press >= due - _REACH
        ]
    pairs, chain = {}, max(chains, key=_score)
    while chain.earlier:
        pairs[chain.ply], chain = chain.press, chain.earlier
    return pairs


def _score(chain: _Pairing) -> float:
    return chain.score


def crossed_presses(record: Record, shots: Sequence[Shot], first: bool) -> int:
    """How many more plies were followed by the opponent's press than by the mover's."""
    due = [shot.press + bool(shot.look) for shot in shots]
    return sum(
        1 if record.pressed[press - 1].color != (first == (ply % 2 == 0)) else -1
        for ply, press in enumerate(due)
        if 0 < press <= record.presses_in_game
    )


def clock_times(
    record: Record, shots: Sequence[Shot], first: bool | None = None
) -> dict[int, float]:
    """{ply: seconds on the mover's clock just after pressing}."""
    if record.guided:
        return {n: ply.ms / 1000 for n, ply in enumerate(record.guided.plies)}
    return {
        ply: record.clock.after(press).ms(record.pressed[press - 1].color) / 1000
        for ply, press in pair_presses(record, shots, first).items()
    }
