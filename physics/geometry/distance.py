"""Signed distances from a point to the convex parts of packed geometry, in the body's mass frame.

Packed geometry is the count of pieces, a header for each, then their triangles, which a hull follows with its
vertices, a mesh with its tree, and a height field with its tree and its grid. A `Convex` names one convex part: a whole
piece, or one triangle of a mesh.
"""

import math

from poseblend.physics.geometry.aabb_tree import next_leaf
from poseblend.scene.kernel import Floats, inline
from poseblend.scene.maths.quaternions import quat_at, rotate, unrotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Vec,
    add_scaled,
    clamp,
    cross,
    dot,
    length,
    scaled,
    sub,
    unit,
    vec_at,
)

CAPSULE, BOX, CYLINDER, HULL, MESH = range(5)
# A header's fields, after its kind. A hull's frame and half size are those of a box around it.
POSITION, ROTATION, HALF_SIZE, FRICTION, RESTITUTION, TRIANGLES, TRIANGLE_COUNT, VERTEX_COUNT = 1, 4, 8, *range(11, 16)
GRID = 16  # Where a height field's grid starts, or 0.
PIECE_SIZE = 17
# A grid's fields, after its frame. `STEEPEST` is the least Y of any of its normals.
COLUMNS, ROWS, SIZE_X, SIZE_Z, STEEPEST, HEIGHTS = range(7, 13)
_BISECTIONS = 12

Convex = tuple[int, int, int]  # Where the geometry starts, which piece, and which triangle (-1 before the first).


@inline
def header_of(convex: Convex) -> int:
    return convex[0] + 1 + PIECE_SIZE * convex[1]


@inline
def friction_of(data: Floats, convex: Convex) -> float:
    return float(data[header_of(convex) + FRICTION])


@inline
def restitution_of(data: Floats, convex: Convex) -> float:
    return float(data[header_of(convex) + RESTITUTION])


@inline
def on_segment(start: Vec, end: Vec, point: Vec) -> Vec:
    along = sub(end, start)
    square = dot(along, along)
    return (
        add_scaled(start, along, clamp(dot(sub(point, start), along) / square, 0.0, 1.0)) if square > 1e-24 else start
    )


@inline
def between_segments(a: Vec, b: Vec, c: Vec, d: Vec) -> tuple[Vec, Vec]:
    """The closest points of the segments ab and cd."""
    first, second, apart = sub(b, a), sub(d, c), sub(a, c)
    own, shared, other = dot(first, first), dot(first, second), dot(second, second)
    determinant = own * other - shared * shared
    t = 0.5
    if determinant > 1e-9 * own * other:
        t = clamp((shared * dot(second, apart) - other * dot(first, apart)) / determinant, 0.0, 1.0)
    on_second = on_segment(c, d, add_scaled(a, first, t))
    on_first = on_segment(a, b, on_second)
    return on_first, on_segment(c, d, on_first)


@inline
def _to_triangle(data: Floats, at: int, point: Vec) -> tuple[float, Vec, float, Vec]:
    """Distance and direction from the triangle, then from its plane."""
    a, b, c = vec_at(data, at), vec_at(data, at + 3), vec_at(data, at + 6)
    area = cross(sub(b, a), sub(c, a))
    normal = unit(area, Y_AXIS)
    height = dot(sub(point, a), normal)
    best, offset = math.inf, normal
    for start, end in ((a, b), (b, c), (c, a)):
        if dot(cross(sub(end, start), sub(point, start)), area) <= 0.0:
            away = sub(point, on_segment(start, end, point))
            if length(away) < best:
                best, offset = length(away), away
    if best == math.inf:
        return abs(height), normal if height >= 0.0 else scaled(normal, -1.0), height, normal
    return best, unit(offset, normal) if best > 1e-7 else normal, height, normal


@inline
def _to_hull(data: Floats, first: int, count: int, point: Vec) -> tuple[float, Vec]:
    outside, direction, inside, face = math.inf, Y_AXIS, -math.inf, Y_AXIS
    for at in range(first, first + 9 * count, 9):
        corner = vec_at(data, at)
        normal = unit(cross(sub(vec_at(data, at + 3), corner), sub(vec_at(data, at + 6), corner)), Y_AXIS)
        height = dot(sub(point, corner), normal)
        if 0.0 < height < outside:  # The nearest point is on a face that the point is in front of.
            gap, away, _, _ = _to_triangle(data, at, point)
            if gap < outside:
                outside, direction = gap, away
        if height > inside:
            inside, face = height, normal
    return (outside, direction) if inside > 1e-9 else (inside, face)


@inline
def _to_box(half: Vec, point: Vec) -> tuple[float, Vec]:
    x, y, z = abs(point[0]) - half[0], abs(point[1]) - half[1], abs(point[2]) - half[2]
    most = max(x, y, z)
    if most > 1e-9:
        away = max(x, 0.0), max(y, 0.0), max(z, 0.0)
        most = length(away)
        away = scaled(away, 1.0 / most)
    else:
        away = (1.0, 0.0, 0.0) if x == most else (0.0, 1.0, 0.0) if y == most else (0.0, 0.0, 1.0)
    return most, (math.copysign(away[0], point[0]), math.copysign(away[1], point[1]), math.copysign(away[2], point[2]))


@inline
def nearest(data: Floats, convex: Convex, point: Vec) -> tuple[float, Vec]:
    """The distance to the surface, negative inside, and the surface's outward normal there."""
    header = header_of(convex)
    kind, triangles = data[header], convex[0] + int(data[header + TRIANGLES])
    if kind == MESH:
        gap, normal, _, _ = _to_triangle(data, triangles + 9 * convex[2], point)
        return gap, normal
    if kind == HULL:
        return _to_hull(data, triangles, int(data[header + TRIANGLE_COUNT]), point)
    rotation, half = quat_at(data, header + ROTATION), vec_at(data, header + HALF_SIZE)
    point = unrotate(rotation, sub(point, vec_at(data, header + POSITION)))
    if kind == BOX:
        gap, normal = _to_box(half, point)
    elif kind == CAPSULE:
        away = point[0], point[1], point[2] - clamp(point[2], half[0] - half[2], half[2] - half[0])
        gap, normal = length(away) - half[0], unit(away, X_AXIS)
    else:  # A cylinder is a box in the plane through its axis and the point.
        radial = unit((point[0], point[1], 0.0), X_AXIS)
        gap, flat = _to_box((half[0], math.inf, half[2]), (dot(point, radial), 0.0, point[2]))
        normal = radial[0] * flat[0], radial[1] * flat[0], flat[2]
    return gap, rotate(rotation, normal)


@inline
def next_convex(data: Floats, convex: Convex, start: Vec, end: Vec, radius: float) -> Convex:
    """The next part that may be within `radius` of a segment. Begin with piece -1; that piece is also the end."""
    return next_convex_within(data, convex, start, end, (radius, radius, radius))


@inline
def next_convex_within(data: Floats, convex: Convex, start: Vec, end: Vec, reach: Vec) -> Convex:
    """The same, with a reach along each axis."""
    geometry, piece, triangle = convex
    if triangle < 0:
        piece += 1
    while piece < data[geometry]:
        header = geometry + 1 + PIECE_SIZE * piece
        if data[header] != MESH:
            return geometry, piece, -1
        count = int(data[header + TRIANGLE_COUNT])
        tree = data[geometry + int(data[header + TRIANGLES]) + 9 * count :]
        triangle = next_leaf(tree, count, triangle, start, end, reach)
        if triangle >= 0:
            return geometry, piece, triangle
        piece += 1
    return geometry, -1, -1


@inline
def deepest_along(data: Floats, convex: Convex, start: Vec, end: Vec) -> Vec:
    """The point of a segment that is nearest to a part, or furthest inside. Distance is convex, so bisect."""
    along, low, high = sub(end, start), 0.0, 1.0
    if dot(nearest(data, convex, start)[1], along) >= 0.0:
        return start
    if dot(nearest(data, convex, end)[1], along) <= 0.0:
        return end
    for _ in range(_BISECTIONS):
        middle = 0.5 * (low + high)
        if dot(nearest(data, convex, add_scaled(start, along, middle))[1], along) < 0.0:
            low = middle
        else:
            high = middle
    return add_scaled(start, along, low)
