"""Finds a game's start position from the look of its pieces and from how they move."""
