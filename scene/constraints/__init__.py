"""Rules that pose one node from another, and write as `constraint`."""
