"""The extreme points of a convex part, in its body's mass frame.

They are those of its core: a capsule is a segment with a radius around it, and every other part is its own core.
"""

import math

from poseblend.physics.geometry.aabb_tree import segment_meets_box
from poseblend.physics.geometry.distance import (
    BOX,
    CAPSULE,
    CYLINDER,
    HALF_SIZE,
    HULL,
    MESH,
    POSITION,
    ROTATION,
    TRIANGLE_COUNT,
    TRIANGLES,
    VERTEX_COUNT,
    Convex,
    header_of,
    next_convex_within,
)
from poseblend.scene.kernel import Floats, inline
from poseblend.scene.maths.matrices import basis
from poseblend.scene.maths.poses import NO_FRAME, Frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import Quat, multiply, quat_at, rotate, unrotate
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    cross,
    distance,
    dot,
    perpendicular,
    scaled,
    sub,
    unit,
    vec_at,
)

SPOKES = 6  # How many directions around a normal are searched for the corners of a face.
# The first is at no round angle, so that none is square to an edge of an upright box.
_SPOKE_ANGLES = tuple(0.3 + 2.0 * math.pi * spoke / SPOKES for spoke in range(SPOKES))
_SPOKE_COSINES, _SPOKE_SINES = tuple(map(math.cos, _SPOKE_ANGLES)), tuple(map(math.sin, _SPOKE_ANGLES))
_FACE_TILT = 0.1  # Radians. A face that is this near to square to a direction is found whole.


@inline
def radius_of(data: Floats, convex: Convex) -> float:
    header = header_of(convex)
    return float(data[header + HALF_SIZE]) if data[header] == CAPSULE else 0.0


@inline
def is_ball(data: Floats, convex: Convex) -> bool:
    return radius_of(data, convex) == float(data[header_of(convex) + HALF_SIZE + 2])


@inline
def centre_of(data: Floats, convex: Convex) -> Vec:
    return vec_at(data, header_of(convex) + POSITION)


@inline
def turned_half_size(rotation: Quat, half: Vec) -> Vec:
    """The half size of an upright box around a turned one."""
    x, y, z = basis(rotation, half)
    return abs(x[0]) + abs(y[0]) + abs(z[0]), abs(x[1]) + abs(y[1]) + abs(z[1]), abs(x[2]) + abs(y[2]) + abs(z[2])


@inline
def box_around(data: Floats, convex: Convex, place: Frame) -> tuple[Vec, Vec]:
    """The centre and half size of an upright box around a piece whose body is at `place`."""
    header = header_of(convex)
    rotation = multiply(place[1], quat_at(data, header + ROTATION))
    return to_outer(place, centre_of(data, convex)), turned_half_size(rotation, vec_at(data, header + HALF_SIZE))


@inline
def next_part(data: Floats, part: Convex, start: Vec, end: Vec, reach: Vec) -> Convex:
    """As `next_convex_within`, and it also passes over whole pieces that are out of reach."""
    while True:
        part = next_convex_within(data, part, start, end, reach)
        if part[1] < 0 or part[2] >= 0:
            return part
        centre, half = box_around(data, part, NO_FRAME)
        if segment_meets_box(sub(centre, add(half, reach)), add(centre, add(half, reach)), start, end, 0.0):
            return part


@inline
def is_out_of_reach(data: Floats, own: Convex, place: Frame, other: Convex, reach: float) -> bool:
    """A quick test of a triangle against the turned box of a piece at `place`, which for a long one is far tighter."""
    if other[2] < 0:
        return False
    header, at = header_of(own), other[0] + int(data[header_of(other) + TRIANGLES]) + 9 * other[2]
    corner = vec_at(data, at)
    size = max(distance(corner, vec_at(data, at + 3)), distance(corner, vec_at(data, at + 6)))
    x, y, z = to_inner((centre_of(data, own), quat_at(data, header + ROTATION)), to_inner(place, corner))
    half = vec_at(data, header + HALF_SIZE)
    return bool(max(abs(x) - half[0], abs(y) - half[1], abs(z) - half[2]) > size + reach)


@inline
def triangle_normal(data: Floats, convex: Convex, toward: Vec) -> Vec:
    """On the side of the point `toward`."""
    at = convex[0] + int(data[header_of(convex) + TRIANGLES]) + 9 * convex[2]
    corner = vec_at(data, at)
    normal = unit(cross(sub(vec_at(data, at + 3), corner), sub(vec_at(data, at + 6), corner)), Y_AXIS)
    return normal if dot(sub(toward, corner), normal) >= 0.0 else scaled(normal, -1.0)


@inline
def support(data: Floats, convex: Convex, direction: Vec) -> Vec:
    """The point of the core that lies furthest along a direction."""
    header = header_of(convex)
    kind = data[header]
    if kind in (float(MESH), float(HULL)):
        before = convex[2] if kind == MESH else int(data[header + TRIANGLE_COUNT])
        first = convex[0] + int(data[header + TRIANGLES]) + 9 * before
        best, furthest = first, -math.inf
        for at in range(first, first + 3 * (3 if kind == MESH else int(data[header + VERTEX_COUNT])), 3):
            along = dot(vec_at(data, at), direction)
            if along > furthest:
                best, furthest = at, along
        return vec_at(data, best)
    rotation, half = quat_at(data, header + ROTATION), vec_at(data, header + HALF_SIZE)
    x, y, z = unrotate(rotation, direction)
    if kind == BOX:
        point = math.copysign(half[0], x), math.copysign(half[1], y), math.copysign(half[2], z)
    elif kind == CAPSULE:
        point = 0.0, 0.0, math.copysign(half[2] - half[0], z)
    else:
        point = add_scaled((0.0, 0.0, math.copysign(half[2], z)), unit((x, y, 0.0), ZERO), half[0])
    return add(vec_at(data, header + POSITION), rotate(rotation, point))


@inline
def spoke_around(axis: Vec, spoke: int) -> Vec:
    """One of `SPOKES` unit vectors that are spread evenly around a unit axis."""
    across = perpendicular(axis)
    return add_scaled(scaled(across, _SPOKE_COSINES[spoke]), cross(axis, across), _SPOKE_SINES[spoke])


@inline
def face_corner(data: Floats, convex: Convex, direction: Vec, spoke: int) -> Vec:
    """A corner of the face or edge that looks along a unit direction. Neighbouring spokes may give the same one."""
    header, aside = header_of(convex), spoke_around(direction, spoke)
    if data[header] == CYLINDER:
        axis = rotate(quat_at(data, header + ROTATION), Z_AXIS)
        if abs(dot(axis, direction)) < math.cos(0.5 * _FACE_TILT):  # Corners on a curve would stop it from rolling.
            aside = scaled(axis, dot(aside, axis))
    return support(data, convex, add_scaled(direction, aside, _FACE_TILT))
