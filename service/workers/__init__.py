"""The API process's side of the workers. Nothing here imports numba or pybullet."""
