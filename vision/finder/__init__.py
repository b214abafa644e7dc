"""Finding the 8×8 playing area in a picture, pieces and all."""

from vision.finder.diagrams import is_diagram, is_upright
from vision.finder.search import find_boards, find_grids, is_near, mend, refine

__all__ = ["find_boards", "find_grids", "is_diagram", "is_near", "is_upright", "mend", "refine"]
