"""The command line. `--help` imports neither numba nor pybullet, so commands import what they need when run."""
