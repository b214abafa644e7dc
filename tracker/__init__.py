"""The tree of legal games, and PGN. No pictures and no I/O."""
