"""Filling triangles, with a depth test."""

import numpy as np

from scene.kernel import Array

_PIXELS_AT_ONCE = 1_000_000


def nearest_triangles(corners: Array, width: int, height: int) -> tuple[Array, Array]:
    """For (triangles, 3, 3) as column, row and depth: the triangle that each pixel shows, or -1, and its depth."""
    shown, depths = np.full(width * height, -1), np.full(width * height, np.inf)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    tops, bottoms = (_pixel(edge(corners[..., 1], axis=1), height) for edge in (np.min, np.max))
    triangle, row = _runs(tops, np.where(np.abs(normals[:, 2]) > 1e-9, bottoms - tops, 0))

    # Where each row crosses each edge.
    start = corners[triangle]
    along = np.roll(start, 1, axis=1) - start
    with np.errstate(all="ignore"):
        share = (row[:, None] + 0.5 - start[..., 1]) / along[..., 1]
        crossings, crosses = start[..., 0] + share * along[..., 0], (share >= 0) & (share <= 1)
    left = _pixel(np.where(crosses, crossings, np.inf).min(axis=1), width)
    lengths = np.maximum(_pixel(np.where(crosses, crossings, -np.inf).max(axis=1), width) - left, 0)
    slopes = -normals[triangle, :2] / normals[triangle, 2:]
    at_left_edge = start[:, 0, 2] + slopes[:, 1] * (row + 0.5 - start[:, 0, 1]) + slopes[:, 0] * (0.5 - start[:, 0, 0])

    for chunk in np.array_split(np.arange(len(row)), 1 + lengths.sum() // _PIXELS_AT_ONCE):
        span, column = _runs(left[chunk], lengths[chunk])
        span = chunk[span]
        pixels, depth = row[span] * width + column, at_left_edge[span] + slopes[span, 0] * column
        np.minimum.at(depths, pixels, depth)
        nearest = depth == depths[pixels]
        shown[pixels[nearest]] = triangle[span[nearest]]
    return shown.reshape(height, width), depths.reshape(height, width)


def _pixel(edge: Array, count: int) -> Array:
    """The first pixel whose centre is past an edge."""
    return np.asarray(np.ceil(np.clip(edge - 0.5, 0, count)).astype(int))


def _runs(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Every number of every run, after the index of its run."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts + lengths - np.cumsum(lengths))[owners]
