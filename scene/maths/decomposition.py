"""From a 4×4 matrix to a pose."""

from typing import Any

import numpy as np

from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.quaternions import from_axes
from poseblend.scene.values import LARGEST


def decompose(matrix: Array) -> tuple[Array, float]:
    """The closest pose, and how sheared the matrix is (the largest cosine between two of its axes)."""
    linear = matrix[:3, :3]
    scale = np.linalg.norm(linear, axis=0)
    axes = linear / np.where(scale > 0, scale, 1.0)
    shear = float(np.abs(np.triu(axes.T @ axes, 1)).max())
    signs = np.array([-1.0 if np.linalg.det(axes) < -1e-12 else 1.0, 1.0, 1.0])
    left, _, right = np.linalg.svd((linear if shear > 1e-9 else axes) * signs)
    left[:, 2] *= np.sign(np.linalg.det(left @ right))  # A zero scale leaves one axis free.
    rotation = from_axes(*map(tuple, (left @ right).T.tolist()))
    return np.concatenate([matrix[:3, 3], rotation, scale * signs]), shear


def pose_of_matrix(value: Any) -> Array:
    """The pose of a user's matrix, which must be exactly a position, a rotation and a scale."""
    try:
        matrix = np.array(value, dtype=float)
    except (TypeError, ValueError):
        matrix = np.zeros(0)
    if matrix.shape != (4, 4) or not (np.abs(matrix) <= LARGEST).all():
        raise Invalid("invalid_value", "matrix: must be 4 rows of 4 finite numbers.")
    if not np.allclose(matrix[3], (0, 0, 0, 1), atol=1e-9):
        raise Invalid(
            "invalid_value",
            "matrix: the last row must be [0, 0, 0, 1]. The translation goes in the last column.",
        )
    values, shear = decompose(matrix)
    if shear > 1e-5:
        raise Invalid(
            "sheared_matrix",
            "matrix: it is sheared, so no position, rotation and scale can give it. "
            "Put a rotated node under a scaled one instead.",
        )
    return values
