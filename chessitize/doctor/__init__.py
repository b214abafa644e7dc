"""The checks that `chessitize doctor` runs."""
