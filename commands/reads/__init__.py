"""Typed reads of a world, beyond its public API.

This is the only code outside `scene` and `physics` that knows their tables, and no row number leaves it.
Only `control` changes a world.
"""
