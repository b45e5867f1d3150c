"""Rotations as matrices, many at once. Vectors are (..., 3) and matrices (..., 3, 3)."""

import numpy as np

from poseblend.scene.kernel import Array

LEFT, UP, FORWARD = np.eye(3)  # Of a figure that faces +Z.


def inverted(turns: Array) -> Array:
    return np.swapaxes(turns, -1, -2)


def times(turns: Array, right: Array) -> Array:
    """Each times one matrix or vector, as a single product, which is several times as fast."""
    return np.asarray(turns.reshape(-1, 3) @ right).reshape(*turns.shape[:-1], *right.shape[1:])


def applied(turns: Array, vectors: Array) -> Array:
    return np.asarray(np.einsum("...ij,...j->...i", turns, vectors))


def dots(first: Array, second: Array) -> Array:
    """With a last axis of 1, to scale vectors by."""
    return np.asarray(np.einsum("...i,...i->...", first, second)[..., None])


def crosses(first: Array, second: Array) -> Array:
    """As `np.cross`, without its cost for each call."""
    (ax, ay, az), (bx, by, bz) = ((each[..., 0], each[..., 1], each[..., 2]) for each in (first, second))
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=-1)


def lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dots(vectors, vectors)))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(lengths(vectors), 1e-30))


def axes(along: Array, across: Array) -> Array:
    """The rotation that takes X along one vector, and Y as near to the other as it can be."""
    x = unit(along)
    y = unit(across - x * dots(across, x))
    return np.stack([x, y, crosses(x, y)], axis=-1)


def straightened(turns: Array) -> Array:
    """Without the slight stretch that a mean of rotations has."""
    return axes(turns[..., 0], turns[..., 1])


def nearest(matrix: Array) -> Array:
    """The rotation that is nearest to one matrix."""
    left, _, right = np.linalg.svd(matrix)
    left[:, 2] *= np.linalg.det(left @ right)
    return np.asarray(left @ right)


def arcs(start: Array, end: Array) -> Array:
    """The least rotations from some directions to others. A vector of no length gives none."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    end = np.where(lengths(start) * lengths(end) < 0.5, start, end)
    middle = start + end
    if (is_opposite := lengths(middle) < 1e-6).any():
        middle = np.where(is_opposite, crosses(start, np.where(np.abs(start[..., 2:]) < 0.9, FORWARD, UP)), middle)
    middle = unit(middle)
    return matrices(np.concatenate([crosses(start, middle), dots(start, middle)], axis=-1))


def about(turns: Array) -> Array:
    """The rotations of axes times angles."""
    half = lengths(turns) / 2
    return matrices(np.concatenate([unit(turns) * np.sin(half), np.cos(half)], axis=-1))


def matrices(rotations: Array) -> Array:
    """Of quaternions."""
    x, y, z, w = np.ascontiguousarray(rotations.T)
    columns = [
        [0.5 - y * y - z * z, x * y + z * w, x * z - y * w],
        [x * y - z * w, 0.5 - x * x - z * z, y * z + x * w],
        [x * z + y * w, y * z - x * w, 0.5 - x * x - y * y],
    ]
    return np.ascontiguousarray(2 * np.array(columns).T)


def about_up(angle: float) -> Array:
    sine, cosine = np.sin(angle), np.cos(angle)
    return np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])


def quaternions(turns: Array) -> Array:
    """Of (frames, 3, 3)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(turns, 0, -1)
    # Each row is the quaternion times four of its own parts, so the one with the largest diagonal is the surest.
    rows = np.array([
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ])  # fmt: skip
    return unit(rows[np.diagonal(rows).argmax(axis=1), :, np.arange(len(turns))])


def smoothsteps(values: Array) -> Array:
    shares = values.clip(0.0, 1.0)
    return np.asarray(shares * shares * (3 - 2 * shares))


def eased(values: Array, seconds: float, dt: float) -> Array:
    """(frames, n) smoothed by a bell curve with this deviation. The first and the last stay as they are."""
    half = min(int(3 * seconds / dt), len(values) - 1)
    bell = np.exp(-0.5 * np.square(np.arange(-half, half + 1) * dt / seconds))
    padded = np.pad(values, ((half, half), (0, 0)), "reflect", reflect_type="odd")
    return np.column_stack([np.convolve(column, bell / bell.sum(), "valid") for column in padded.T])
