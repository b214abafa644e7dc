"""A chess clock whose camera records the game."""
