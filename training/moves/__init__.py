"""Trains the model of human moves. Run `python -m training.moves --help`."""
