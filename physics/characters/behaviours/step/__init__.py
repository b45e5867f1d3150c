"""Stepping to keep its balance, with trips and slips."""
