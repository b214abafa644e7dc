"""Trains the shipped model, and compares ways of using the moves before.

The network with the last plies is shipped. Blending in the LSTM gained less than the sampling
error, and would need a state carried along every hypothesis.
"""

import itertools
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import torch

from training.moves.fitting import Model, fit, log_odds, measure
from training.moves.games import Part
from training.moves.network import Network, export
from training.moves.positions import Positions
from training.moves.sequence import Sequence

Parts = Mapping[Part, Positions]
_HELD: tuple[Part, Part] = ("validation", "test")
_RIVALS: dict[str, tuple[Callable[[], Model], float]] = {
    "Network, board only": (lambda: Network(history=False), 0.5),
    "Network, with the last plies": (Network, 0.5),
    "LSTM": (Sequence, 2),
}
"""Each with its epochs, chosen so that all train for about as long."""


def train(parts: Parts, epochs: float, out: Path) -> Network:
    torch.manual_seed(0)
    network = Network()
    fit(network, parts["training"], epochs)
    for name in _HELD:
        if len(parts[name]):
            named, loss = measure(log_odds(network, parts[name]), parts[name])
            print(f"{name.title()}: names {named:.1%} of moves, log loss {loss:.3f}", flush=True)
    unfinished = out.with_suffix(".part")
    export(network, unfinished)
    unfinished.replace(out)
    return network


def compare(parts: Parts) -> None:
    """Prints a table for the test games. Blends are weighted on the validation games."""
    if not all(len(parts[name]) for name in _HELD):
        raise SystemExit("Too few games to compare on: give more, or a larger --share.")
    print("| Model | Names the move | Log loss | Weights | Training |\n|---|---|---|---|---|")
    odds = {}
    for name, (make, epochs) in _RIVALS.items():
        torch.manual_seed(0)
        model, start = make(), time.process_time()
        fit(model, parts["training"], epochs)
        cost = (
            f"{sum(p.numel() for p in model.parameters()):,} | {time.process_time() - start:.0f} s"
        )
        odds[name] = [log_odds(model, parts[held]) for held in _HELD]
        _row(name, odds[name][1], parts["test"], cost)
    lstm = odds.pop("LSTM")
    for name, own in odds.items():
        first, second = _blend(own[0], lstm[0], parts["validation"])
        title = f"{first:.2f} × {name} + {second:.2f} × LSTM"
        _row(title, first * own[1] + second * lstm[1], parts["test"], " | ")


def _blend(first: torch.Tensor, second: torch.Tensor, positions: Positions) -> tuple[float, float]:
    weights = itertools.product(np.arange(0.7, 1.06, 0.05).tolist(), (0, 0.05, 0.1, 0.2, 0.3, 0.4))
    return min(weights, key=lambda w: measure(w[0] * first + w[1] * second, positions)[1])


def _row(name: str, logits: torch.Tensor, positions: Positions, cost: str) -> None:
    named, loss = measure(logits, positions)
    print(f"| {name} | {named:.1%} | {loss:.3f} | {cost} |", flush=True)
