"""Stored games: append-only events and a picture per press, from which all else is derived."""
