"""One picture file. OpenCV is quicker than Pillow, but passes off a cut JPEG as whole."""

import os
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from vision import memory
from vision.pictures.needs import bytes_needed

PathLike = str | os.PathLike[str]

MAX_PIXELS = 70_000_000
_FORMATS = ("JPEG", "PNG", "WEBP")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)
_REDUCED = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_LARGEST_PLAIN = 10_000_000
"""Bytes. Pillow does not hold the whole file in memory."""
_AS_STORED: dict[int, Callable[[np.ndarray], np.ndarray]] = {
    2: np.fliplr,
    3: lambda upright: upright[::-1, ::-1],
    4: np.flipud,
    5: lambda upright: upright.swapaxes(0, 1),
    6: np.rot90,
    7: lambda upright: upright[::-1, ::-1].swapaxes(0, 1),
    8: lambda upright: np.rot90(upright, -1),
}
"""For each EXIF orientation, a view of the upright picture as the file holds it."""
_SIDEWAYS = (5, 6, 7, 8)
_STRIP_ROWS = 32


class PictureError(Exception):
    """The message names the file, the cause and the remedy."""


class RefusedPictureError(PictureError):
    """Not damage: the game's other pictures will be the same."""


def load_picture(path: PathLike, reduction: int = 1) -> np.ndarray:
    """The picture in BGR, upright, and smaller by a `reduction` that is a power of 2.

    Pixel p of the result is pixel (p + 0.5) * reduction - 0.5 of the full picture.
    """
    with _opened(Path(path), reduction) as image:
        if (plain := _plain_jpeg(Path(path), image, reduction)) is not None:
            return plain
        if image.format == "WEBP" and not getattr(image, "is_animated", False):
            whole = _webp(Path(path))
            return _assembled(
                lambda top, end: Image.fromarray(whole[top:end, :, ::-1]), image, reduction
            )
        width, height = image.size
        image.draft("RGB", (max(1, width // reduction), max(1, height // reduction)))
        remaining = reduction // round(width / image.width)
        image.load()
        return _assembled(
            lambda top, end: _rgb(image.crop((0, top, image.width, end))), image, remaining
        )


def _assembled(
    strip: Callable[[int, int], Image.Image], image: Image.Image, reduction: int
) -> np.ndarray:
    """From a few rows in RGB at a time, so that the whole picture is never copied."""
    orientation = _orientation(image)
    width, height = (-(-side // reduction) for side in image.size)
    shape = (width, height) if orientation in _SIDEWAYS else (height, width)
    picture = np.empty((*shape, 3), np.uint8)
    stored = _AS_STORED.get(orientation, np.asarray)(picture)
    for row in range(0, height, _STRIP_ROWS):
        part = strip(row * reduction, min((row + _STRIP_ROWS) * reduction, image.height))
        rows = np.asarray(part.reduce(reduction))
        stored[row : row + _STRIP_ROWS] = cv2.cvtColor(rows, cv2.COLOR_RGB2BGR)
    return picture


def _webp(path: Path) -> np.ndarray:
    """Pillow would hold it four times over."""
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    if (picture := cv2.imdecode(np.fromfile(path, np.uint8), flags)) is None:
        raise ValueError("OpenCV cannot decode it")
    return picture


def _plain_jpeg(path: Path, image: Image.Image, reduction: int) -> np.ndarray | None:
    """None unless it is an upright colour JPEG that has its end, and can be reduced so far."""
    is_plain = (image.format, image.mode) == ("JPEG", "RGB") and _orientation(image) == 1
    if not is_plain or reduction not in _REDUCED or path.stat().st_size > _LARGEST_PLAIN:
        return None
    data = path.read_bytes()
    if not data.endswith(b"\xff\xd9"):
        return None
    return cv2.imdecode(
        np.frombuffer(data, np.uint8), _REDUCED[reduction] | cv2.IMREAD_IGNORE_ORIENTATION
    )


def reduction_for(path: PathLike, longest: int = 1280) -> int:
    """The greatest reduction that leaves the longer side at least `longest` pixels."""
    with _opened(Path(path)) as image:
        return next((n for n in (8, 4, 2) if max(image.size) >= n * longest), 1)


def upright_size(path: Path) -> tuple[int, int]:
    """The width and height of the full picture, as `load_picture` turns it."""
    with _opened(path) as image:
        return image.size[::-1] if _orientation(image) in _SIDEWAYS else image.size


def capture_time(path: Path) -> datetime | None:
    """When the picture was taken, if its header says. Nothing is decoded."""
    with _opened(path) as image, suppress(*_DAMAGE, KeyError, TypeError):
        exif = Image.Exif()
        exif.load(image.info["exif"])
        tags = exif.get_ifd(ExifTags.IFD.Exif)
        taken, fraction, zone = (
            str(tags.get(ExifTags.Base[name], "")).strip("\0 :")
            for name in ("DateTimeOriginal", "SubsecTimeOriginal", "OffsetTimeOriginal")
        )
        time = datetime.fromisoformat(f"{taken.replace(':', '-', 2)}.{fraction or 0}{zone}")
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None


@contextmanager
def _opened(path: Path, reduction: int = 8) -> Iterator[Image.Image]:
    """Refuses a picture that could not be decoded at this reduction."""
    try:
        if path.exists() and not path.is_file():
            raise PictureError(f"{path}: this is not a file. Name a picture.")
        with warnings.catch_warnings(action="ignore"), _identified(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if cause := memory.shortage(bytes_needed(path, image, reduction)):
                raise RefusedPictureError(
                    f"{path}: {cause} Scale the pictures down; 2 megapixels are plenty. Or read"
                    " them on a larger computer."
                )
            yield image
    except Image.DecompressionBombError:
        raise RefusedPictureError(
            f"{path}: it has more than {MAX_PIXELS // 10**6} megapixels. Scale the pictures down;"
            " 2 megapixels are plenty."
        ) from None
    except (FileNotFoundError, PermissionError) as error:
        raise PictureError(f"{path}: {error.strerror}. Check its name and permissions.") from error
    except UnidentifiedImageError as error:
        raise PictureError(
            f"{path}: it is not a JPEG, PNG, WebP or HEIC picture. Copy it again, or convert it to"
            " JPEG."
        ) from error
    except _DAMAGE as error:
        raise PictureError(f"{path}: it is damaged or cut short. Copy it again.") from error


def _identified(path: Path) -> Image.Image:
    with path.open("rb") as file:
        is_heic = file.read(12)[4:] in _HEIC_BRANDS
    if is_heic:
        import pillow_heif  # Large, and the clock's own pictures never need it.

        pillow_heif.register_heif_opener(thumbnails=False)  # Or `draft` would choose one.
    return Image.open(path, formats=("HEIF",) if is_heic else _FORMATS)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (*_DAMAGE, TypeError):
        return 1


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image if image.mode == "RGB" else image.convert("RGB")
