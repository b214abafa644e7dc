"""Chess sense from files and programs: the move network, opening names, an engine, tables."""
