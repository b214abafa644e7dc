"""Finding the game again, after more plies than the usual search can cross."""
