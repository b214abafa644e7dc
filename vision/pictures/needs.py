"""The memory that decoding a picture takes, told from its header."""

from pathlib import Path

from PIL import Image, JpegImagePlugin

_RESULT, _PILLOW = 3, 4
"""Bytes for each pixel."""
_WEBP, _WEBP_WITH_ALPHA, _ANIMATION, _HEIC = 6.3, 8.3, 16.0, 8.0


def bytes_needed(path: Path, image: Image.Image, reduction: int) -> float:
    """Only a JPEG's decoder can reduce a picture without first making all of it."""
    pixels = image.width * image.height
    result = _RESULT * pixels / reduction**2
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        return pixels * (_PILLOW / min(reduction, 8) ** 2 + _coefficients(image)) + result
    if image.format == "PNG":
        return pixels * {"1": 1, "L": 1, "P": 1, "I;16": 2}.get(image.mode, _PILLOW) + result
    if image.format == "HEIF":
        each = _HEIC * (2 if image.info.get("bit_depth", 8) > 8 else 1)
    elif getattr(image, "is_animated", False):
        each = _ANIMATION
    else:
        each = _WEBP if _is_plain_webp(path, image) else _WEBP_WITH_ALPHA
    return max(pixels * each, pixels * _PILLOW + result) + path.stat().st_size


def _coefficients(image: JpegImagePlugin.JpegImageFile) -> float:
    """Bytes for each pixel. A progressive picture's are all kept until its last scan."""
    if not image.info.get("progressive"):
        return 0
    samples = [across * down for _, across, down, _ in image.layer]
    return 2 * sum(samples) / max(1, *samples)


def _is_plain_webp(path: Path, image: Image.Image) -> bool:
    """Lossy and opaque."""
    with path.open("rb") as file:
        return image.mode == "RGB" and b"VP8L" not in file.read(65_536)
