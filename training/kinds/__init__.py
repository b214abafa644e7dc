"""Trains the network that reads a piece's kind from its portrait."""
