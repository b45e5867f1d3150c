"""Geometric tests on whole bodies, in the world."""

import math

from poseblend.physics.bodies.records import Bodies
from poseblend.physics.geometry.aabb_tree import segment_meets_box
from poseblend.physics.geometry.distance import Convex, deepest_along, nearest, next_convex
from poseblend.physics.geometry.separation import separation
from poseblend.physics.geometry.support import box_around, next_part, turned_half_size
from poseblend.scene.kernel import Floats, Row, inline, kernel
from poseblend.scene.maths.poses import Frame, chain, frame, to_inner, to_outer, undone
from poseblend.scene.maths.quaternions import rotate, unrotate
from poseblend.scene.maths.vectors import Y_AXIS, Vec, add, add_scaled, dot, length, put_at, scaled, sub, vec_at

TOUCH = 1e-7  # Metres. Surfaces that are nearer than this touch.
_OVERLAP = 1e-5  # Metres. Shapes that are nearer than this overlap.
MOST_ADVANCES, _MOST_PROJECTIONS = 64, 200


@kernel
def update_bounds(bodies: Bodies) -> None:
    for row in range(len(bodies)):
        body = bodies[row]
        place = frame(body.frame)
        centre = to_outer(place, vec_at(body.extent, 0))
        reach = turned_half_size(place[1], vec_at(body.extent, 3))
        put_at(body.bounds, 0, sub(centre, reach))
        put_at(body.bounds, 3, add(centre, reach))


@inline
def may_reach(body: Row, start: Vec, end: Vec, radius: float) -> bool:
    return segment_meets_box(vec_at(body.bounds, 0), vec_at(body.bounds, 3), start, end, radius + TOUCH)


@inline
def gap_to_capsule(data: Floats, body: Row, start: Vec, end: Vec, radius: float, within: float) -> float:
    """The distance from a body to a capsule, or infinity if it is surely over `within`."""
    gap = math.inf
    if may_reach(body, start, end, radius + within):
        start, end = to_inner(frame(body.frame), start), to_inner(frame(body.frame), end)
        convex = next_convex(data, (body.geometry, -1, -1), start, end, radius + within)
        while convex[1] >= 0:
            gap = min(gap, nearest(data, convex, deepest_along(data, convex, start, end))[0] - radius)
            convex = next_convex(data, convex, start, end, radius + within)
    return gap


@inline
def advance(travelled: float, gap: float, normal: Vec, direction: Vec) -> float:
    """Newton's step toward a convex surface, which never passes it. Infinity once it is moving away."""
    closing = -dot(normal, direction)
    return travelled + gap / closing if closing > 1e-12 else math.inf


@inline
def cast_at_body(
    data: Floats, body: Row, origin: Vec, direction: Vec, radius: float, limit: float
) -> tuple[float, Vec]:
    """How far a sphere goes before it touches, or infinity, and the normal there. It ignores what it starts in."""
    place = frame(body.frame)
    origin, direction = to_inner(place, origin), unrotate(place[1], direction)
    best, best_normal = math.inf, Y_AXIS
    convex = next_convex(data, (body.geometry, -1, -1), origin, add_scaled(origin, direction, limit), radius)
    while convex[1] >= 0:
        travelled = 0.0
        for _ in range(MOST_ADVANCES):
            gap, normal = nearest(data, convex, add_scaled(origin, direction, travelled))
            if gap - radius < TOUCH:
                if travelled > 0.0 or (gap - radius > -TOUCH and dot(normal, direction) < 0.0):
                    best = limit = travelled
                    best_normal = scaled(normal, -1.0) if dot(normal, direction) > 0.0 else normal
                break
            travelled = advance(travelled, gap - radius, normal, direction)
            if travelled > limit:
                break
        convex = next_convex(data, convex, origin, add_scaled(origin, direction, limit), radius)
    return best, rotate(place[1], best_normal)


@inline
def _parts_overlap(data: Floats, own: Convex, other_data: Floats, other: Convex, to_other: Frame, point: Vec) -> bool:
    """Project a point onto each in turn. It comes to lie in both, or else the gap stops closing."""
    last = math.inf
    for _ in range(_MOST_PROJECTIONS):
        gap, normal = nearest(data, own, point)
        point = to_outer(to_other, add_scaled(point, normal, -max(gap, 0.0)))
        gap, normal = nearest(other_data, other, point)
        if gap < _OVERLAP or gap > last * (1.0 - 1e-6):
            return gap < _OVERLAP
        point, last = to_inner(to_other, add_scaled(point, normal, -gap)), gap
    return False


@inline
def bodies_overlap(data: Floats, body: Row, other_data: Floats, other: Row) -> bool:
    for axis in range(3):
        if body.bounds[axis] > other.bounds[axis + 3] or other.bounds[axis] > body.bounds[axis + 3]:
            return False
    to_other = chain(undone(frame(other.frame)), frame(body.frame))
    centre, reach = to_inner(to_other, vec_at(other.extent, 0)), length(vec_at(other.extent, 3))
    own_centre, own_reach = to_outer(to_other, vec_at(body.extent, 0)), length(vec_at(body.extent, 3))
    own = next_convex(data, (body.geometry, -1, -1), centre, centre, reach)
    while own[1] >= 0:
        part = next_convex(other_data, (other.geometry, -1, -1), own_centre, own_centre, own_reach)
        while part[1] >= 0:
            if _parts_overlap(data, own, other_data, part, to_other, centre):
                return True
            part = next_convex(other_data, part, own_centre, own_centre, own_reach)
        own = next_convex(data, own, centre, centre, reach)
    return False


@inline
def count_near_parts(data: Floats, body: Row, other: Row, gap: float, most: int) -> int:
    """How many pairs of their convex parts are under `gap` apart, up to `most`. Only `other` may have a mesh."""
    place, count, margin = chain(undone(frame(other.frame)), frame(body.frame)), 0, max(gap, 0.0)
    for piece in range(int(data[body.geometry])):
        own = body.geometry, piece, -1
        centre, half = box_around(data, own, place)
        reach = add(half, (margin, margin, margin))
        part = next_part(data, (other.geometry, -1, -1), centre, centre, reach)
        while part[1] >= 0:
            count += separation(data, own, place, part)[0] < gap
            if count == most:
                return count
            part = next_part(data, part, centre, centre, reach)
    return count
