"""What went wrong in a finished game."""
