"""Protecting itself: a humanoid that is knocked down breaks its fall, and relaxes once it is down."""
