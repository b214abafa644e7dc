"""The shipped model: convolutions over the planes, then a score for each legal move."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tracker.prior import features
from training.moves.positions import Positions

_CHANNELS = 32
_WIDTH = 32
_BLOCKS = 2
_FORGETTING = 0.05
"""The share of positions shown without their history, as a board set up from a FEN is."""


class Network(nn.Module):
    """A move's logit is its source's score plus its target's score given that source."""

    def __init__(self, *, history: bool = True) -> None:
        super().__init__()
        self.history = history
        self.stem = nn.Conv2d(features.PLANES, _CHANNELS, 1)
        self.place = nn.Parameter(torch.zeros(1, _CHANNELS, 8, 8))
        self.blocks = nn.ModuleList(
            nn.Conv2d(_CHANNELS, _CHANNELS, 3, padding=1) for _ in range(_BLOCKS)
        )
        self.glance = nn.Linear(_CHANNELS * 64, 64)
        self.whole = nn.Linear(64, 2 * _WIDTH)
        self.as_source = nn.Linear(_CHANNELS, _WIDTH, bias=False)
        self.as_target = nn.Linear(_CHANNELS, _WIDTH, bias=False)
        self.traits = nn.EmbeddingBag(features.TRAITS, _WIDTH, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1)
        self.source_score = nn.Linear(_WIDTH, 1, bias=False)
        self.mix = nn.Linear(_WIDTH, _WIDTH)
        self.target_score = nn.Linear(_WIDTH, 1, bias=False)

    def squares(self, planes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """A row for each square, and one for each whole board."""
        x = functional.relu(self.stem(planes) + self.place)
        for block in self.blocks:
            x = x + functional.relu(block(x))
        x = x.permute(0, 2, 3, 1)
        whole = self.whole(functional.relu(self.glance(x.reshape(-1, 64 * _CHANNELS))))
        return x.reshape(-1, _CHANNELS), whole

    def score(
        self, source: torch.Tensor, target: torch.Tensor, traits: torch.Tensor, whole: torch.Tensor
    ) -> torch.Tensor:
        """Each argument has a row for each move."""
        source = self.as_source(source) + whole[:, :_WIDTH]
        x = functional.relu(source + self.as_target(target) + traits)
        x = x + functional.relu(self.mix(x) + whole[:, _WIDTH:])
        return self.source_score(functional.relu(source)) + self.target_score(x)

    def batches(self, positions: Positions, rng: np.random.Generator) -> list[np.ndarray]:
        return np.array_split(rng.permutation(len(positions)), len(positions) // 256 + 1)

    def forward(self, positions: Positions, chosen: np.ndarray) -> torch.Tensor:
        """The logits of each chosen position's moves, padded."""
        device = self.place.device
        bitboards = positions.planes[chosen]
        moves, owners, places = positions.moves_of(chosen)
        forgetting = _FORGETTING * self.training if self.history else 1
        forgotten = torch.rand(len(chosen)).numpy() < forgetting
        bitboards[forgotten, -features.HISTORY_PLANES :] = 0
        moves[forgotten[owners], -1] = 0
        planes = torch.from_numpy(features.unpack(bitboards)).to(device)
        rows, whole = self.squares(planes.to(torch.float32, memory_format=torch.channels_last))
        sources, targets = (torch.from_numpy(owners * 64 + moves[:, i]).to(device) for i in (0, 1))
        logits = self.score(
            rows.index_select(0, sources),
            rows.index_select(0, targets),
            self.traits(torch.from_numpy(features.traits(moves)).to(device)),
            whole.index_select(0, torch.from_numpy(owners).to(device)),
        )
        return padded(logits[:, 0], owners, places)


def padded(logits: torch.Tensor, owners: np.ndarray, places: np.ndarray) -> torch.Tensor:
    """A row for each position, in which only legal moves can win."""
    table = logits.new_full((int(owners[-1]) + 1, int(places.max()) + 1), -1e4)
    table[torch.from_numpy(owners), torch.from_numpy(places)] = logits
    return table


class _Exported(nn.Module):
    """OpenCV 4.6 cannot look rows up, so here they are picked by products with zeros and ones."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        planes: torch.Tensor,
        sources: torch.Tensor,
        targets: torch.Tensor,
        traits: torch.Tensor,
        ones: torch.Tensor,
    ) -> torch.Tensor:
        rows, whole = self.network.squares(planes)
        summed = traits @ self.network.traits.weight
        return self.network.score(sources @ rows, targets @ rows, summed, ones @ whole)


def export(network: Network, path: Path) -> None:
    moves = features.nothing_asked()
    planes = torch.zeros(1, features.PLANES, 8, 8)
    torch.onnx.export(
        _Exported(network).cpu().eval(),
        (planes, *map(torch.from_numpy, moves.values())),
        path,
        input_names=["planes", *moves],
        opset_version=11,
        dynamo=False,
    )
