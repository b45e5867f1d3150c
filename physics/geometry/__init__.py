"""Distances between shapes, for queries, sensors, characters and fast bodies. None of it touches the solver."""
