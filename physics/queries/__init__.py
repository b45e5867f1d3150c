"""Rays, sphere casts and overlaps. They read arrays only, so they never change the simulation."""
