"""Poses from another machine, which write as `network`."""
