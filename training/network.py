"""The network that reads squares. `vision.network` runs what this exports."""

import torch
from torch import nn

from vision.network import OUTPUTS
from vision.view import HEIGHTS

INPUTS = 2 * 3 * len(HEIGHTS)


def layer(
    inputs: int, outputs: int, size: int | tuple[int, int], stride: int = 1, padding: int = 1
) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = layer(width, width, 3)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.layer(x)


class _BoardWide(nn.Module):
    """Tells each square about the whole board: which of two colours is White's is relative."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = nn.Sequential(nn.Conv2d(width, width, 1), nn.ReLU(), nn.Conv2d(width, width, 1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # Spread by resizing: OpenCV 4.6 can neither tile nor broadcast.
        summary = self.mix(nn.functional.avg_pool2d(x, 8))
        return x + nn.functional.interpolate(summary, scale_factor=8)


def build() -> nn.Sequential:
    """From a view and its difference from an earlier one, to `OUTPUTS` numbers a square.

    Every width is a multiple of 16: OpenCV 5 runs other widths at half the speed.
    """
    return nn.Sequential(
        layer(INPUTS, 16, 2, 2, 0),
        layer(16, 32, 3, 2),
        Residual(32),
        layer(32, 64, 3, 2),
        Residual(64),
        layer(64, 96, 4, 2, 0),
        Residual(96),
        _BoardWide(96),
        Residual(96),
        Residual(96),
        nn.Conv2d(96, OUTPUTS, 1),
    )
