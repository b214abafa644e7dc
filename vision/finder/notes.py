"""What has been found in the latest images, since several readers may search one picture."""

import functools
import zlib
from typing import Any

import numpy as np


def notes_on(image: np.ndarray) -> dict[object, Any]:
    """For what depends on the pixels alone. The image itself is not kept."""
    return _notes(image.shape, zlib.crc32(np.ascontiguousarray(image).data))


@functools.lru_cache(maxsize=3)  # A picture, its view, and its view by colour
def _notes(shape: tuple[int, ...], checksum: int) -> dict[object, Any]:
    return {}
