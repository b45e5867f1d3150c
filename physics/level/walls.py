"""How a capsule is to get out of what is nearby."""

from poseblend.physics.bodies.proximity import may_reach
from poseblend.physics.geometry.distance import STEEPEST, deepest_along, nearest, next_convex
from poseblend.scene.kernel import Floats, Row, inline, out_of_line
from poseblend.scene.maths.poses import frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import rotate
from poseblend.scene.maths.vectors import Y_AXIS, ZERO, Vec, add_scaled

Contact = tuple[float, Vec, Vec]  # A gap, which is negative inside, the surface's normal, and the point on it.


@inline
def is_gentle(data: Floats, surface: Row, least_up: float) -> bool:
    """Whether it is terrain whose every normal has a Y of `least_up` or more."""
    return bool(surface.grid >= 0 and data[surface.grid + STEEPEST] >= least_up)


@out_of_line
def deepest_wall(
    data: Floats, surface: Row, start: Vec, end: Vec, radius: float, least_up: float, lowest: float
) -> Contact:
    """Where a capsule is deepest in one body. A gap of 0 is none.

    A contact counts only at the height `lowest` or above, and only if the Y of its normal is under `least_up`.
    """
    best, place = (0.0, Y_AXIS, ZERO), frame(surface.frame)
    if is_gentle(data, surface, least_up) or not may_reach(surface, start, end, radius):
        return best
    start, end = to_inner(place, start), to_inner(place, end)
    convex = next_convex(data, (surface.geometry, -1, -1), start, end, radius)
    while convex[1] >= 0:
        point = deepest_along(data, convex, start, end)
        gap, normal = nearest(data, convex, point)
        if gap - radius < best[0]:
            touch, facing = to_outer(place, add_scaled(point, normal, -gap)), rotate(place[1], normal)
            if facing[1] < least_up and touch[1] >= lowest:
                best = gap - radius, facing, touch
        convex = next_convex(data, convex, start, end, radius)
    return best
