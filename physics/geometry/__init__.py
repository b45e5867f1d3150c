"""Distances between shapes, for queries, sensors and characters. None of it touches the solver."""
