"""Fits a model to positions, and measures it."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from training.moves.network import Network
from training.moves.positions import Positions
from training.moves.sequence import Sequence

Model = Network | Sequence


class _Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised. Torch's own works in bfloat16, which most CPUs emulate slowly."""

    def __init__(self, weights: list[torch.Tensor], rate: float, decay: float) -> None:
        super().__init__(weights, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.05)
            x = weight.grad.lerp(momentum, 0.95).reshape(len(weight), -1)
            x = x / (x.norm() + 1e-7)
            for _ in range(4):
                square = x @ x.T
                x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
            weight.mul_(1 - group["lr"] * group["decay"])
            weight.sub_(x.reshape(weight.shape), alpha=group["lr"])


def _optimisers(model: Model) -> list[torch.optim.Optimizer]:
    layers = [m for m in model.modules() if isinstance(m, nn.Linear | nn.Conv2d)]
    matrices = [m.weight for m in layers if len(m.weight) > 1 and m.weight.numel() < 50_000]
    wide = [m.weight for m in layers if m.weight.numel() >= 50_000]
    rest = [p for p in model.parameters() if not any(p is other for other in matrices + wide)]
    groups = [{"params": rest}, {"params": wide, "lr": 5e-4, "weight_decay": 0.5}]
    adam = torch.optim.AdamW(groups, 1e-2, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    return [_Muon(matrices, 0.015, 0.05), adam]


def fit(model: Model, positions: Positions, epochs: float) -> None:
    """Uses a GPU if there is one."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model.to(device, memory_format=torch.channels_last).train()
    torch.set_flush_denormal(True)
    rng = np.random.default_rng(0)
    batches = model.batches(positions, rng)
    steps = max(1, round(epochs * len(batches)))
    while len(batches) < steps:
        batches += model.batches(positions, rng)
    optimisers = _optimisers(model)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda n: min((n + 1) / 30, 1, 1.3 * (1 - n / steps)))
        for o in optimisers
    ]
    mean = 3.0
    for chosen in (progress := tqdm(batches[:steps], mininterval=10)):
        played = torch.from_numpy(positions.played[chosen]).long().to(device)
        loss = functional.cross_entropy(model(positions, chosen), played)
        model.zero_grad()
        loss.backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        mean += 0.02 * (loss.item() - mean)
        progress.set_postfix(loss=f"{mean:.3f}", refresh=False)


@torch.no_grad()
def log_odds(model: Model, positions: Positions) -> torch.Tensor:
    """A padded row of log probabilities for each position."""
    model.eval()
    table = torch.full((len(positions), int(np.diff(positions.starts).max())), -1e4)
    for chosen in model.batches(positions, np.random.default_rng(0)):
        logits = model(positions, chosen).cpu()
        table[chosen, : logits.shape[1]] = logits.log_softmax(1)
    return table


def measure(logits: torch.Tensor, positions: Positions) -> tuple[float, float]:
    """How often the move played comes first, and the log loss."""
    played = torch.from_numpy(positions.played.astype(np.int64))
    named = (logits.argmax(1) == played).float().mean()
    return named.item(), functional.cross_entropy(logits, played).item()
