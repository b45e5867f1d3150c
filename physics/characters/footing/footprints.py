"""Fitting a foot to the ground."""

from poseblend.physics.level.ground import ground_below, height_below
from poseblend.physics.level.survey import Nearby, carries
from poseblend.scene.kernel import Row, always_inline, inline, out_of_line
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.quaternions import quat_at, rotate, yaw_of
from poseblend.scene.maths.vectors import Y_AXIS, Vec, add, add_scaled, dot, put, scaled, unit, vec

# In heights.
EDGE = 0.025  # Ground that is further off the plane of a sole is another tread.
_TOE_ROOM, _HEEL_ROOM, _SIDE_ROOM = 0.03, 0.018, 0.012  # What a footprint keeps clear around it.
_NUDGE, _MOST_NUDGES = 0.015, 6  # It is tried so many times this far ahead and back, until it is on one tread.
_SIDE_NUDGES = 3  # It moves away from a riser at its side in so many parts.
_LEAST_REACH = 0.12  # How far up and down it looks for ground, however low a step it may take.
_BORNE_FROM, BORNE_TO = 0.2, 0.6  # Shares of the way from its ankle to its tip, which must have ground under them.
_STEEPEST_TREAD = 0.6  # The Y of a normal. A foot stays level on anything steeper.


@always_inline
def rise_along(normal: Vec, way: Vec) -> float:
    """Metres up for each metre along a level direction."""
    return -dot(normal, way) / normal[1] if normal[1] > _STEEPEST_TREAD else 0.0


@always_inline
def height_near(near: Nearby, point: Vec, reach: float) -> float:
    """Of the ground within `reach` over and under a point, or else the least that could have been found."""
    return max(height_below(near, (point[0], point[1] + reach, point[2]), 2.0 * reach), point[1] - reach)


@always_inline
def carry_footprint(near: Nearby, footprint: Row) -> None:
    if carries(near.surfaces, footprint.support):
        shift = near.surfaces[footprint.support].shift
        put(footprint.place, to_outer(frame(shift), vec(footprint.place)))
        put(footprint.normal, unit(rotate(quat_at(shift, 3), vec(footprint.normal)), Y_AXIS))
        footprint.yaw += yaw_of(quat_at(shift, 3))


@inline
def _onto_one_tread(near: Nearby, footing: Row, leg: Row, point: Vec, way: Vec, reach: float) -> Vec:
    """A heel or toes may overhang, but may not touch a riser."""
    size, scale = footing.stature * footing.scale, footing.scale
    for attempt in range(2 * _MOST_NUDGES + 1):
        base = add_scaled(point, way, _NUDGE * size * ((attempt + 1) // 2) * (1 if attempt % 2 else -1))
        height = height_near(near, add_scaled(base, way, _BORNE_FROM * leg.tip * scale), reach)
        if (
            abs(height_near(near, add_scaled(base, way, BORNE_TO * leg.tip * scale), reach) - height) < EDGE * size
            and height_near(near, add_scaled(base, way, leg.tip * scale + _TOE_ROOM * size), reach)
            < height + EDGE * size
            and height_near(near, add_scaled(base, way, leg.heel * scale - _HEEL_ROOM * size), reach)
            < height + EDGE * size
            and height > point[1] - reach
        ):
            return base
    return point


@out_of_line
def _clear_of_risers(near: Nearby, footing: Row, leg: Row, point: Vec, way: Vec, reach: float) -> Vec:
    """To either side."""
    size, left = footing.stature * footing.scale, (way[2], 0.0, -way[0])
    room, ends = leg.half_width * footing.scale + _SIDE_ROOM * size, (leg.heel * footing.scale, leg.tip * footing.scale)
    back, front = add_scaled(point, way, ends[0]), add_scaled(point, way, ends[1])
    highest = max(height_near(near, back, reach), height_near(near, front, reach)) + 2.0 * EDGE * size
    for side in (room, -room):
        for part in range(_SIDE_NUDGES, 0, -1):
            aside = scaled(left, side * part / _SIDE_NUDGES)
            if max(height_near(near, add(back, aside), reach), height_near(near, add(front, aside), reach)) < highest:
                break
            point = add_scaled(point, left, -side / _SIDE_NUDGES)
    return point


@inline
def _lay(near: Nearby, footing: Row, leg: Row, point: Vec, way: Vec, reach: float, room: float, out: Row) -> bool:
    """Rest a sole on the ground, with none of it inside. Gives whether an edge is under it, or within its `room`."""
    size = footing.stature * footing.scale
    back, front = leg.heel * footing.scale - room * _HEEL_ROOM * size, leg.tip * footing.scale + room * _TOE_ROOM * size
    middle, half = 0.5 * (back + front), 0.5 * (front - back)
    x, _, z = add_scaled(point, way, middle)
    height, normal, out.support = ground_below(near, (x, point[1] + reach, z), 2.0 * reach)
    heel, toe = (
        height_near(near, add_scaled(point, way, back), reach),
        height_near(near, add_scaled(point, way, front), reach),
    )
    left = way[2], 0.0, -way[0]
    pitch, roll = rise_along(normal, way), rise_along(normal, left)
    is_edge = not max(abs(heel - height + pitch * half), abs(toe - height - pitch * half)) < EDGE * size
    if is_edge:
        height = max(height, heel + pitch * half, toe - pitch * half)
        height = height if height > point[1] - reach else point[1]  # Over a void, it stays at its level.
    else:
        pitch, height = (toe - heel) / (2.0 * half), max(height, 0.5 * (heel + toe))
    out.on_ball = is_edge and heel < height - pitch * half - EDGE * size
    put(out.place, (point[0], height - pitch * middle, point[2]))
    put(out.normal, unit(add_scaled(add_scaled(Y_AXIS, way, -pitch), left, -roll), Y_AXIS))
    return is_edge


@out_of_line
def fit_footprint(near: Nearby, footing: Row, leg: Row, point: Vec, yaw: float, may_move: bool, out: Row) -> None:
    """Fill in a footprint on the ground that is within a step's height of a point."""
    way, reach = way_of(yaw), max(footing.step_height, _LEAST_REACH * footing.stature * footing.scale)
    out.yaw = yaw
    if may_move:
        point = _clear_of_risers(near, footing, leg, point, way, reach)
    if _lay(near, footing, leg, point, way, reach, 1.0 if may_move else 0.0, out) and may_move:
        point = _onto_one_tread(near, footing, leg, point, way, reach)
        _lay(near, footing, leg, _clear_of_risers(near, footing, leg, point, way, reach), way, reach, 0.0, out)
