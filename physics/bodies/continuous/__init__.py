"""Continuous collision detection: checks each move that pybullet makes, and corrects those that go through things."""
