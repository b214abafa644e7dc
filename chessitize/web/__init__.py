"""The page for phones: a process of its own, which talks to the daemon like any client."""
