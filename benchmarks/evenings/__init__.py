"""Whole club evenings through the daemon, with people's habits and the soak's faults."""
