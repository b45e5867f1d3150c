"""Vectors, quaternions, matrices and poses as tuples, so that kernels never allocate."""
