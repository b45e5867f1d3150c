"""What stops a bone. Each takes the way that it points, as a unit vector, and gives the way that it may."""

import math

from poseblend.scene.assets.spring_chains import INSIDE, PLANE
from poseblend.scene.kernel import Floats, inline
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    ZERO,
    Vec,
    add_scaled,
    clamp,
    dot,
    length,
    rejected,
    scaled,
    sub,
    unit,
    vec_at,
)

_STEEPEST_CLIMB = 0.7  # The sine of its slope.


@inline
def nearest_on_segment(point: Vec, start: Vec, end: Vec) -> Vec:
    along = sub(end, start)
    return add_scaled(start, along, clamp(dot(sub(point, start), along) / max(dot(along, along), 1e-30), 0.0, 1.0))


@inline
def within_cone(way: Vec, axis: Vec, cosine: float) -> Vec:
    """`way`, turned toward a unit axis until their cosine is at least this."""
    if dot(way, axis) >= cosine:
        return way
    return add_scaled(scaled(axis, cosine), unit(rejected(way, axis), X_AXIS), math.sqrt(1.0 - cosine * cosine))


@inline
def above_ground(way: Vec, size: float, clearance: float) -> Vec:
    """`clearance` is how far the tip may go below the head. A bone whose head is too low climbs out."""
    return within_cone(way, Y_AXIS, clamp(-clearance / size, -1.0, _STEEPEST_CLIMB))


@inline
def clear_of_shape(way: Vec, head: Vec, size: float, kind: int, ends: Floats, gap: float, exact: bool) -> Vec:
    """In VRM the tip is pushed straight out and the bone then gets its length back, which leaves it a little inside."""
    tip, start, end = add_scaled(head, way, size), vec_at(ends, 0), vec_at(ends, 3)
    if kind == PLANE:
        out = unit(sub(end, start), ZERO)
        depth = gap - dot(sub(tip, start), out)
        return unit(add_scaled(scaled(way, size), out, depth), way) if depth > 0.0 else way
    out = sub(tip, nearest_on_segment(tip, start, end))
    if (dot(out, out) < gap * abs(gap)) == (kind == INSIDE):
        return way
    if exact:  # The law of cosines, in the triangle of the head, the tip and the shape's nearest point.
        to_head = add_scaled(out, way, -size)
        span = max(length(to_head), 1e-12)
        cosine = (gap * gap - span * span - size * size) / (2.0 * span * size)
        return within_cone(way, unit(to_head, way), clamp(cosine, -1.0, 1.0))
    return unit(add_scaled(scaled(way, size), unit(out, ZERO), gap - length(out)), way)
