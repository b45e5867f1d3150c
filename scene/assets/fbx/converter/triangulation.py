"""Polygons as triangles: a fan for a convex one, and ear clipping for any other."""

import numpy as np

from poseblend.scene.assets.fbx.converter.source import Array

_FLAT = 1e-12  # Of a polygon's area: a corner that spans less is straight.


def triangulate(corners: Array, starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Triangles as (n, 3) indices into `corners`, and the polygon that each is from, in the polygons' order.

    Polygon `i` is the points `corners[starts[i] : starts[i] + sizes[i]]`. Points and lines give no triangle.
    """
    triangles, owners = [np.zeros((0, 3), int)], [np.zeros(0, int)]
    for size in np.unique(sizes[sizes > 2]).tolist():
        polygons = np.flatnonzero(sizes == size)
        own = _triangles(corners[starts[polygons, None] + np.arange(size)])
        triangles.append((own + starts[polygons, None, None]).reshape(-1, 3))
        owners.append(polygons.repeat(size - 2))
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(triangles)[order], np.concatenate(owners)[order]


def _triangles(points: Array) -> Array:
    """(polygons, size - 2, 3), for polygons of one size."""
    count, size = points.shape[:2]
    fan = np.column_stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)])
    triangles = np.tile(fan, (count, 1, 1))
    if size == 3:
        return triangles
    points = points - points[:, :1]
    following = np.roll(points, -1, axis=1)
    normals = np.cross(points, following).sum(axis=1)  # Newell's method.
    turns = np.einsum("pci,pi->pc", np.cross(points - np.roll(points, 1, axis=1), following - points), normals)
    bent = turns.min(axis=1) <= 0
    if size == 4:  # The cut must start at the corner that points inward.
        return np.asarray((triangles + (turns.argmin(axis=1) * bent)[:, None, None]) % 4)
    for polygon in np.flatnonzero(bent).tolist():
        axis = np.abs(normals[polygon]).argmax()
        flat = points[polygon][:, [(axis + 1) % 3, (axis + 2) % 3]] * (np.sign(normals[polygon, axis]), 1)
        triangles[polygon] = _clip_ears(flat, _FLAT * abs(normals[polygon, axis]))
    return triangles


def _clip_ears(points: Array, least_area: float) -> list[tuple[int, int, int]]:
    """For a polygon that runs anticlockwise in the plane. One that crosses itself is still cut up, somehow."""
    left, triangles, place, misses = list(range(len(points))), [], 0, 0
    while len(left) > 2:
        place %= len(left)
        ear = left[place - 1], left[place], left[(place + 1) % len(left)]
        if misses >= len(left) or _is_ear(points[list(ear)], points[left], least_area):
            triangles.append(ear)
            del left[place]
            misses = 0
        else:
            misses += 1
        place += 1
    return triangles


def _is_ear(corners: Array, points: Array, least_area: float) -> bool:
    edges = corners[[1, 2, 0]] - corners
    if edges[0, 0] * edges[1, 1] - edges[0, 1] * edges[1, 0] <= least_area:
        return False
    offsets = points[:, None] - corners
    sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    # A polygon with a hole passes twice through the ends of the cut that leads to it.
    is_corner = (offsets == 0).all(axis=2).any(axis=1)
    return not ((sides >= -least_area).all(axis=1) & ~is_corner).any()
