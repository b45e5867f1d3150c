"""The one vocabulary in which worlds are changed. Nothing here imports numba or pybullet."""
