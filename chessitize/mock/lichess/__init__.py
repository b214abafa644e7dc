"""A stand-in for lichess on loopback, for the demo and the tests.

It follows lichess's specification and source. These are guesses: that a study's `variant` field
outranks the tag, so the clock sends both; the size of the limit on all requests from one address;
and the 30 s for a first move, or before a win can be claimed.
"""
