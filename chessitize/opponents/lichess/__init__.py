"""Playing on lichess, through its Board API."""
