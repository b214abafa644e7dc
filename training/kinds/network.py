"""The network that reads a portrait. `vision.portraits` runs what this exports."""

from torch import nn

from training.network import Residual, layer
from vision.portraits import KINDS, PLANES

FEATURES = 26


def build() -> nn.Sequential:
    """To a logit for each kind, and then features that tell one kind of a set from another."""
    return nn.Sequential(
        layer(PLANES, 16, 4, 2),
        layer(16, 32, 3),
        layer(32, 48, 3, 2),
        Residual(48),
        layer(48, 64, 3, 2),
        Residual(64),
        layer(64, 96, 3, 2),
        layer(96, 128, (4, 2), 1, 0),
        nn.Conv2d(128, KINDS + FEATURES, 1),
    )
