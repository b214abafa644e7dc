"""A tournament's games through the real daemon at full speed, with faults thrown in by seed."""
