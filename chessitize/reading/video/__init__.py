"""Reads the games in a video."""
