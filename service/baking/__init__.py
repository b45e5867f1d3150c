"""Scenarios, and running them without a server: once, or as a batch."""
