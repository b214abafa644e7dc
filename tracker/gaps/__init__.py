"""Finding the game again, after more plies than the usual search can cross.

`jumps` notices a gap, `hindsight` reads the later pictures, and `bridges` searches for its plies,
guided by `journey`. Rival ends join the lattice, and later moves choose among them. A piece that is
hidden behind another is taken to have been captured, so low views do worse.
"""
