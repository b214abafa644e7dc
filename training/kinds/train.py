"""Train the network that reads portraits, and export it as ONNX."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from training.fitting import Fitting, parse_flags, write_onnx
from training.kinds import network
from vision.portraits import HEIGHT, KINDS, PLANES, WEIGHTS, WIDTH, inputs

_SETS, _EACH = 6, 16
"""A batch has so many portraits of each of so many sets."""
_SHARPNESS = 8.0
_DECAY = 0.04


class Batches:
    def __init__(self, folder: Path, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        files = [dict(np.load(path)) for path in sorted(folder.glob("*.npz"))]
        self.columns = {name: np.concatenate([file[name] for file in files]) for name in files[0]}
        sets = self.columns["set"]
        groups = np.split(np.arange(len(sets)), np.flatnonzero(np.diff(sets)) + 1)
        self.groups = [group for group in groups if len(group) >= _EACH]
        self.noise = self.rng.standard_normal((512, HEIGHT, WIDTH, 3), np.float32)

    def batch(self) -> tuple[torch.Tensor, torch.Tensor]:
        groups = self.rng.choice(len(self.groups), _SETS, replace=False)
        rows = np.array([self.rng.choice(self.groups[i], _EACH, replace=False) for i in groups])
        pixels = np.concatenate([self._filmed(self.columns["pixels"][each]) for each in rows])
        steepness, is_white, kinds = (
            self.columns[name][rows.ravel()] for name in ("steepness", "is_white", "kind")
        )
        steepness = steepness + self.rng.normal(0, 0.02, len(steepness))
        planes = inputs(pixels, steepness, is_white ^ (self.rng.random(len(kinds)) < 0.02))
        return torch.from_numpy(planes), torch.from_numpy(kinds)

    def _filmed(self, portraits: np.ndarray) -> np.ndarray:
        """As one camera might give them: soft, tinted, noisy, and not quite where it was aimed."""
        rng, count = self.rng, len(portraits)
        shades = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.2))
        shades = (shades * rng.uniform(150, 290) * rng.normal(1, 0.07, 3)).clip(0, 255)
        curve = shades.astype(np.uint8)[:, None]
        stretch = np.diag(np.exp(rng.normal(0, 0.04, 2)))
        softness, pictures = rng.uniform(0.3, 1.0), []
        foot = np.array([WIDTH / 2 - 0.5, HEIGHT * 0.85])
        for portrait in portraits:
            matrix = stretch + rng.normal(0, [[0.02, 0.025], [0.03, 0.015]])
            matrix[0] *= rng.choice([-1, 1])
            warp = np.column_stack([matrix, foot - matrix @ foot + rng.normal(0, 0.5, 2)])
            picture = cv2.warpAffine(portrait, warp, None, borderMode=cv2.BORDER_REPLICATE)
            picture = cv2.GaussianBlur(picture, (5, 5), softness * rng.uniform(0.7, 1.3))
            pictures.append(cv2.LUT(picture, curve))
        noise = self.noise[rng.integers(len(self.noise), size=count)] * rng.uniform(0.5, 5)
        filmed = (np.array(pictures) + noise).clip(0, 255)
        return filmed[..., rng.permutation(3)] if rng.random() < 0.25 else filmed


class Muon(torch.optim.Optimizer):
    """Steps along orthogonalised momentum. Torch's own takes no filters, and is slow on a CPU."""

    def __init__(self, filters: list[torch.Tensor], rate: float) -> None:
        super().__init__(filters, {"lr": rate})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            step = weights.grad.lerp(momentum.lerp_(weights.grad, 0.1), 0.9).flatten(1)
            step /= step.norm() + 1e-9
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            weights.lerp_(-step.view(weights.shape) / _DECAY, group["lr"] * _DECAY)


def losses(outputs: torch.Tensor, kinds: torch.Tensor) -> torch.Tensor:
    """Of naming a kind at first sight, and of naming it by the other portraits of its set."""
    outputs = outputs.flatten(1)
    features = functional.normalize(outputs[:, KINDS:]).view(_SETS, _EACH, -1)
    others = ~torch.eye(_EACH, dtype=torch.bool, device=outputs.device)
    closeness = (_SHARPNESS * features @ features.transpose(1, 2)).masked_fill(~others, -1e4)
    same = (kinds.view(_SETS, _EACH, 1) == kinds.view(_SETS, 1, _EACH)) & others
    matched = closeness.logsumexp(2) - closeness.masked_fill(~same, -1e4).logsumexp(2)
    named = functional.cross_entropy(outputs[:, :KINDS], kinds)
    return torch.stack([named, matched[same.any(2)].mean()])


def export(model: torch.nn.Module, path: Path) -> None:
    write_onnx(model, torch.zeros(2, PLANES, HEIGHT, WIDTH), path)


def main() -> None:
    flags = parse_flags(__doc__, steps=24_000, rate=0.01, out=WEIGHTS)
    batches, fitting = Batches(flags.folder, flags.steps), Fitting(network.build, flags)
    *filters, last = (each for each in fitting.model.parameters() if each.ndim == 4)
    rest = [last, *(each for each in fitting.model.parameters() if each.ndim < 4)]
    optimisers = Muon(filters, flags.rate), torch.optim.AdamW(rest, flags.rate / 4, fused=True)
    fitting.run(batches.batch, losses, optimisers, lambda step: 1 - step / flags.steps, export)


if __name__ == "__main__":
    main()
