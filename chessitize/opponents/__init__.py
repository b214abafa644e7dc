"""The computer and lichess, behind one interface."""
