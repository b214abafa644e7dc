"""Errors whose message names the cause and the remedy."""


class ChessitizeError(Exception):
    """The job could not be done. Commands print the message and exit with status 1."""


class UsageError(ChessitizeError, ValueError):
    """An argument makes no sense. Commands print the message and exit with status 2."""
