"""Draws chessboards in perspective: the mock camera's view, and the training pictures."""
