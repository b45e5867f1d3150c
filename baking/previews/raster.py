"""Filling triangles, with a depth test."""

import numpy as np

from poseblend.scene.kernel import Array

_PIXELS_AT_ONCE = 30_000


def nearest_triangles(corners: Array, width: int, height: int) -> tuple[Array, Array]:
    """For (triangles, 3, 3) as column, row and depth: the triangle that each pixel shows, or -1, and its depth."""
    shown, depths = np.full(width * height, -1, np.int32), np.full(width * height, np.inf)
    corners = np.take_along_axis(corners, np.argsort(corners[..., 1], axis=1)[..., None], axis=1)  # Top first.
    (x0, x1, x2), (y0, y1, y2), (z0, z1, z2) = np.ascontiguousarray(corners.T)
    area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    with np.errstate(all="ignore"):  # Those that divide by zero cover no row.
        long_edge, upper_edge, lower_edge = (x2 - x0) / (y2 - y0), (x1 - x0) / (y1 - y0), (x2 - x1) / (y2 - y1)
        across = ((z1 - z0) * (y2 - y0) - (z2 - z0) * (y1 - y0)) / area
        down = ((z2 - z0) * (x1 - x0) - (z1 - z0) * (x2 - x0)) / area
        at_first_pixel = z0 + across * (0.5 - x0) + down * (0.5 - y0)
    top = _pixel(y0, height)
    triangle, row = _runs(top, np.where(np.abs(area) > 1e-9, _pixel(y2, height) - top, 0))
    past_middle = row + 0.5 - y1[triangle]
    one_end = x0[triangle] + long_edge[triangle] * (row + 0.5 - y0[triangle])
    other_end = x1[triangle] + np.where(past_middle < 0, upper_edge[triangle], lower_edge[triangle]) * past_middle
    left = _pixel(np.minimum(one_end, other_end), width)
    lengths = _pixel(np.maximum(one_end, other_end), width) - left
    row_depth, row_slope = at_first_pixel[triangle] + down[triangle] * row, across[triangle]

    for chunk in np.array_split(np.arange(len(row)), 1 + lengths.sum() // _PIXELS_AT_ONCE):
        span, column = _runs(left[chunk], lengths[chunk])
        span = chunk[span]
        pixels, depth = row[span] * width + column, row_depth[span] + row_slope[span] * column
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
