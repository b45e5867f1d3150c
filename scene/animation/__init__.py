"""Clips, their players, and actors."""
