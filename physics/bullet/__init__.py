"""The only code that imports pybullet."""
