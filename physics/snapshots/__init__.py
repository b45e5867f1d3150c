"""A world's whole state, in memory and as a file."""
