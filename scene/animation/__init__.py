"""Actors, their players, and the pose pipeline: advance, sample, blend, root travel, write."""
