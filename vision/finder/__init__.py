"""Finding the 8×8 playing area in a picture, pieces and all."""

from vision.finder.search import find_grids, refine

__all__ = ["find_grids", "refine"]
