"""Remakes the shipped weights. Not installed."""
