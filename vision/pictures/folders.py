"""Which files are a game's pictures, and in what order they were taken."""

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice, pairwise
from pathlib import Path

from vision.pictures.files import PathLike, PictureError, RefusedPictureError, capture_time

MAX_PICTURES = 5000
_HEIC = {".heic", ".heif"}
_SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", *_HEIC}
_WRAP_GAP = 5000  # Cameras count to 9999 and start again.


def list_pictures(paths: Iterable[PathLike]) -> list[Path]:
    """The pictures in these folders and files, in playing order. None is decoded.

    Files keep the order given, unless it is merely alphabetical, as a shell's `*` makes it.
    Damaged pictures are listed too, since each stands for a press.
    """
    given = [Path(path) for path in paths]
    try:
        groups = [_contents(path) for path in given]
    except OSError as error:
        raise PictureError(
            f"{error.filename}: {error.strerror}. Check its name and permissions."
        ) from error
    pictures = [picture for group in groups for picture in group]
    _check_count(given, len(pictures))
    if set(pictures) <= set(given) and _is_alphabetical(pictures):
        groups = [pictures]
    return [picture for group in groups for picture in _in_order(_without_twins(group))]


def _contents(path: Path) -> list[Path]:
    path.stat()
    if not path.is_dir():
        return [path] if is_picture(path) else []
    found = (child for child in path.iterdir() if is_picture(child) and not child.is_dir())
    return list(islice(found, MAX_PICTURES + 1))


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.name.startswith(".")


def _check_count(given: list[Path], count: int) -> None:
    place = f"{given[0]}{' and the rest' * (len(given) > 1)}: " if given else ""
    if not count:
        raise PictureError(
            f"{place}no JPEG, PNG, WebP or HEIC pictures were found. Name the folder that holds"
            " them, not one above it, or convert them to JPEG."
        )
    if count > MAX_PICTURES:
        raise PictureError(
            f"{place}there are more than {MAX_PICTURES} pictures. Give each game its own folder."
        )


def _is_alphabetical(files: list[Path]) -> bool:
    """In the order of any usual locale: some ignore case and punctuation."""
    names = [file.name for file in files]
    keys = (str, str.casefold, lambda name: re.sub(r"[\W_]", "", name.casefold()))
    in_one_folder = len({file.parent for file in files}) == 1
    return in_one_folder and any(names == sorted(names, key=key) for key in keys)


def _without_twins(files: list[Path]) -> list[Path]:
    """Drop each HEIC that lies beside its converted copy."""
    converted = {file.stem for file in files if file.suffix.lower() not in _HEIC}
    return [f for f in files if f.suffix.lower() not in _HEIC or f.stem not in converted]


def _in_order(files: list[Path]) -> list[Path]:
    files = sorted(files, key=_natural)
    times = {file: time for file in files if (time := _time_if_readable(file))}
    if numbers := _numbers(files):
        gaps = [b - a for a, b in pairwise(numbers)]
        if numbers[0] <= 1 and max(gaps) < 10:
            return files  # Somebody numbered these, and knows better than the camera's clock.
        if max(gaps) > _WRAP_GAP and 9000 < numbers[-1] <= 9999:
            first = gaps.index(max(gaps)) + 1
            files = files[first:] + files[:first]
    if 2 * len(times) <= len(files):
        return files
    latest = next(iter(times[file] for file in files if file in times))
    for file in files:  # A picture with no time stays behind its neighbour.
        latest = times.setdefault(file, latest)
    return sorted(files, key=times.__getitem__)


def _natural(file: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", file.stem.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], file.name


def _numbers(files: list[Path]) -> list[int]:
    """Each file's number, if there are several and their names differ in nothing else."""
    parts = [re.split(r"(\d+)(?=\D*$)", file.stem.casefold()) for file in files]
    if len(files) < 2 or len(parts[0]) != 3 or any(p[::2] != parts[0][::2] for p in parts):
        return []
    return [int(p[1]) for p in parts]


def _time_if_readable(file: Path) -> datetime | None:
    try:
        return capture_time(file)
    except RefusedPictureError:
        raise
    except PictureError:
        return None
