"""Train the network that reads squares on drawn pictures, and export it as ONNX."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from training import network
from training.fitting import Fitting, parse_flags, write_onnx
from vision.network import CHANGED, CONTENT, HIDDEN, KIND, WEIGHTS
from vision.view import SIDE, levels

BATCH = 16


class Pairs:
    """Random pairs of views of one scene, from every batch that `training.draw` has finished."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.runs = []
        for path in sorted(folder.glob("*.labels.npy")):
            views = np.load(path.with_name(path.name.replace("labels", "views")))
            self.runs += list(zip(views, np.load(path), strict=True))
        if not self.runs:
            raise SystemExit(f"No pictures in {folder}: run `python -m training.draw {folder}`.")
        self._inputs = np.empty((BATCH, SIDE, SIDE, network.INPUTS), np.float32)

    def batch(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Inputs, and labels of shape (BATCH, now or before, piece or hidden, 8, 8)."""
        labels = np.stack([self._pair(inputs) for inputs in self._inputs])
        return torch.from_numpy(self._inputs).permute(0, 3, 1, 2), torch.from_numpy(labels).long()

    def _pair(self, inputs: np.ndarray) -> np.ndarray:
        rng = self.rng
        views, labels = self.runs[rng.integers(len(self.runs))]
        gap = rng.choice([0, 1, 2], p=[0.06, 0.8, 0.14])
        first = rng.integers(len(views) - gap)
        frames = rng.permutation([first, first + gap])
        mirror, curve, mix = rng.random() < 0.5, self._curve(), self._colour_mix()
        planes, scalings = [], []
        for frame in frames:
            view = cv2.LUT(views[frame].reshape(-1, SIDE, 3), curve)
            view = cv2.transform(cv2.flip(view, 1) if mirror else view, mix)
            planes += list(view.reshape(views[frame].shape))
            scalings.append(np.tile(levels(view.reshape(views[frame].shape)), len(views[frame])))
        # One product normalises both views and takes their difference.
        (gain, offset), (old_gain, old_offset) = scalings
        matrix = np.block([[np.diag(gain), np.diag(gain)], [np.diag(0 * gain), -np.diag(old_gain)]])
        stacked = cv2.merge(planes).reshape(-1, network.INPUTS).astype(np.float32)
        bias = torch.from_numpy(np.concatenate([offset, offset - old_offset]))
        out = torch.from_numpy(inputs.reshape(-1, network.INPUTS))
        torch.addmm(bias, torch.from_numpy(stacked), torch.from_numpy(matrix), out=out)
        return labels[frames][..., ::-1] if mirror else labels[frames]

    def _curve(self) -> np.ndarray:
        """Another exposure, from murky to burnt out."""
        rng = self.rng
        black = rng.uniform(0, 0.15) * (rng.random() < 0.3)
        top = rng.choice([1, rng.uniform(0.2, 1), rng.uniform(1, 1.3)], p=[0.55, 0.3, 0.15])
        curve = top * (black + (1 - black) * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2)))
        return (curve.clip(0, 1) * 255).round().astype(np.uint8)

    def _colour_mix(self) -> np.ndarray:
        rng = self.rng
        saturation = rng.uniform(0.3, 1.4)
        mix = saturation * np.eye(3) + (1 - saturation) / 3 + rng.normal(0, 0.04, (3, 3))
        return (mix[rng.permutation(3)] if rng.random() < 0.1 else mix).astype(np.float32)


def losses(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Of content, change, hiding and kind."""
    piece, before, hidden = labels[:, 0, 0], labels[:, 1, 0], labels[:, 0, 1] / 100
    content = (piece + 5) // 6
    kind = torch.where(piece > 0, (piece - 1) % 6, -100)
    binary = functional.binary_cross_entropy_with_logits
    return torch.stack(
        [
            functional.cross_entropy(logits[:, CONTENT], content),
            binary(logits[:, CHANGED], (piece != before).float()),
            binary(logits[:, HIDDEN], hidden),
            functional.cross_entropy(logits[:, KIND], kind),
        ]
    )


def export(model: torch.nn.Sequential, path: Path) -> None:
    first = torch.nn.utils.fuse_conv_bn_eval(*model[0][:2]).requires_grad_(False)
    np.savez(path.with_suffix(".npz"), weights=first.weight.numpy(), bias=first.bias.numpy())
    write_onnx(model[1:], first(torch.zeros(1, network.INPUTS, SIDE, SIDE)), path)


def main() -> None:
    flags = parse_flags(__doc__, steps=40_000, rate=3e-3, out=WEIGHTS)
    pairs, fitting = Pairs(flags.folder, flags.steps), Fitting(network.build, flags)
    weights = torch.tensor([1, 1.5, 0.4, 0.08], device=fitting.device)
    fitting.run(
        pairs.batch,
        lambda outputs, labels: losses(outputs, labels) * weights,
        [torch.optim.AdamW(fitting.model.parameters(), flags.rate, weight_decay=0.03, fused=True)],
        lambda step: min((step + 1) / 150, 1, 1.3 * (1 - step / flags.steps)),
        export,
    )


if __name__ == "__main__":
    main()
