"""Reading pictures, and folders of them, as people save them."""

from vision.pictures.files import (
    MAX_PIXELS,
    PictureError,
    RefusedPictureError,
    load_picture,
    reduction_for,
    upright_size,
)
from vision.pictures.folders import MAX_PICTURES, is_picture, list_pictures

__all__ = [
    "MAX_PICTURES",
    "MAX_PIXELS",
    "PictureError",
    "RefusedPictureError",
    "is_picture",
    "list_pictures",
    "load_picture",
    "reduction_for",
    "upright_size",
]
