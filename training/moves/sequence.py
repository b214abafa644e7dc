"""An LSTM over piece-from-to tokens. It sees no board, only which moves are legal."""

import numpy as np
import torch
from torch import nn

from training.moves.network import padded
from training.moves.positions import Positions

_WIDTH = 96
_TOKEN = 48
_GAMES = 16


class Tokens(nn.Module):
    """A token is the sum of piece-from, piece-to and from-to, so that rare ones are learnt too."""

    def __init__(self) -> None:
        super().__init__()
        self.parts = nn.EmbeddingBag(2 * 6 * 64 + 64 * 64, _TOKEN, mode="sum")
        nn.init.normal_(self.parts.weight, std=0.1)

    def forward(self, moves: np.ndarray) -> torch.Tensor:
        source, target, piece = moves[:, :3].astype(np.int64).T
        parts = [piece * 64 + source, 384 + piece * 64 + target, 768 + source * 64 + target]
        return self.parts(torch.from_numpy(np.stack(parts, 1)).to(self.parts.weight.device))


class Sequence(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.heard, self.offered = Tokens(), Tokens()
        self.memory = nn.LSTM(_TOKEN, _WIDTH, batch_first=True)
        self.wish = nn.Linear(_WIDTH, _TOKEN)

    def batches(self, positions: Positions, rng: np.random.Generator) -> list[np.ndarray]:
        """Whole games, of like length so that little is padding."""
        bounds = positions.games
        order = np.argsort(np.diff(bounds) + rng.normal(0, 8, len(bounds) - 1))
        groups = np.array_split(order, len(order) // _GAMES + 1)
        return [
            np.concatenate([np.arange(bounds[game], bounds[game + 1]) for game in groups[i]])
            for i in rng.permutation(len(groups))
        ]

    def forward(self, positions: Positions, chosen: np.ndarray) -> torch.Tensor:
        """The logits of each chosen position's moves. `chosen` must be whole games."""
        plies = chosen - positions.games[np.searchsorted(positions.games, chosen, "right") - 1]
        games = np.cumsum(plies == 0) - 1
        tokens = self.heard(positions.moves[positions.starts[chosen] + positions.played[chosen]])
        said = tokens.new_zeros(int(games[-1]) + 1, int(plies.max()) + 2, _TOKEN)
        said[games, plies + 1] = tokens
        wishes = self.wish(self.memory(said)[0][games, plies])
        moves, owners, places = positions.moves_of(chosen)
        wishes = wishes.index_select(0, torch.from_numpy(owners).to(wishes.device))
        return padded((wishes * self.offered(moves)).sum(1), owners, places)
