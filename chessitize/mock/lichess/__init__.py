"""A stand-in for lichess on loopback, for the demo and the tests."""
