"""Cameras, finding and following the board, and turning a picture into evidence."""
