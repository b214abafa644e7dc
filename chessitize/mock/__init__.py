"""Stand-ins for the board, the cameras and lichess, which sit beneath the real code."""
