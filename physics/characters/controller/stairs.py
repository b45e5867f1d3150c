"""What a controller sees of stairs: how far off they are, how steep, and how long their treads are."""

import math

from poseblend.physics.characters.controller.steering import (
    BEFORE_STAIRS,
    STAIR_BRAKING,
    level_part,
    speed_before_stairs,
    speed_onto_stairs,
)
from poseblend.physics.characters.footing.footprints import EDGE
from poseblend.physics.level.ground import cast_nearby, ground_below, is_open
from poseblend.physics.level.survey import Nearby
from poseblend.scene.kernel import Row, always_inline, inline, out_of_line
from poseblend.scene.maths.vectors import Y_AXIS, ZERO, Vec, add_scaled, length, unit, vec

TREAD_UP = 0.99  # The least Y of a stair's normal.
_NEXT_STEP, _STAIRS = 1.4, 0.6  # It looks so many leg lengths ahead, and expects no steeper a grade than this.
_BRAKING_SECONDS = 0.5  # A runner looks as far as it goes in this time.
_SLOWER_STILL = 0.8  # Its mean speed over the last of the way, as a share of that to which it brakes.
_HIGHEST_SWING = 0.8  # In leg lengths: how far a foot can go up or down in one step.
# In heights.
_PACE = 0.12  # Between two looks at the ground.
_LONGEST_TREAD = 0.3
_FURTHEST = 4.0  # That it looks for stairs, however slowly it brakes.


@always_inline
def stairs_look(own: Row, footing: Row) -> float:
    """How far ahead it must see stairs, to have slowed for them."""
    size, speed, least = footing.stature * footing.scale, length(vec(own.moving)), speed_onto_stairs(footing)
    braking = (speed * speed - least * least) / (2.0 * STAIR_BRAKING * own.acceleration)
    far = min(braking + (BEFORE_STAIRS + _LONGEST_TREAD + _PACE) * size, _FURTHEST * size)
    return float(far * (speed > 0.5 * least and footing.has_legs))


@inline
def _is_level(near: Nearby, own: Row, along: Vec, away: float, size: float) -> bool:
    x, y, z = add_scaled(vec(own.place), along, away)
    return abs(ground_below(near, (x, y + away, z), away + EDGE * size)[0] - y) < EDGE * size


@out_of_line
def way_to_stairs(near: Nearby, own: Row, footing: Row, way: Vec) -> float:
    """To the first of two risers that go the same way, or 0. It keeps its speed for a kerb."""
    far = 0.0 if is_open(near) else stairs_look(own, footing)
    if far == 0.0:
        return 0.0
    size, place, along = footing.stature * footing.scale, vec(own.place), unit(way, ZERO)
    if _is_level(near, own, along, far, size) and _is_level(near, own, along, 0.5 * far, size):
        return 0.0
    pace, height, first, rise = _PACE * size, place[1], -math.inf, 0.0
    reach = footing.step_height + pace * own.most_grade
    for index in range(1, int(far / pace) + 1):
        x, _, z = add_scaled(place, along, index * pace)
        found, normal, row = ground_below(near, (x, height + reach, z), 2.0 * reach)
        if row < 0:
            break
        if abs(found - height) > EDGE * size and normal[1] > TREAD_UP:
            if (found - height) * rise > 0.0 and index * pace - first < _LONGEST_TREAD * size:
                return float(first)
            first, rise = index * pace, found - height
        height = found
    return 0.0


@always_inline
def steps_to_each(own: Row, footing: Row) -> bool:
    """Whether it puts both feet on each stair, since a foot that passed the other would come up to its hip."""
    return bool(own.tread > 0.0 and 2.0 * own.riser > _HIGHEST_SWING * footing.leg_length * footing.scale)


@always_inline
def furthest_before_stairs(own: Row, footing: Row, seconds: float) -> float:
    """The most that it can go in some time, given that it brakes for them."""
    least, fastest = speed_onto_stairs(footing), speed_before_stairs(own, footing)
    braking = STAIR_BRAKING * own.acceleration
    slowing = min((fastest - least) / braking, seconds)
    return float((fastest - 0.5 * braking * slowing) * slowing + _SLOWER_STILL * least * (seconds - slowing))


@always_inline
def stairs_kept_in_mind(own: Row, footing: Row) -> float:
    """It does not forget their grade while they are ahead, nor speed up before both feet are off the last."""
    left, right = footing.feet[0], footing.feet[1]
    is_on_them = abs(left.goal.place[1] - right.goal.place[1]) > EDGE * footing.stature * footing.scale
    for side in range(2):
        is_on_them |= footing.feet[side].swing.under_way and abs(footing.feet[side].swing.climb) > 0.5
    return float(min(own.stairs, _STAIRS) * ((is_on_them and own.tread > 0.0) or own.to_stairs > 0.0))


@out_of_line
def steepness_ahead(near: Nearby, own: Row, footing: Row, way: Vec) -> tuple[float, float]:
    """With the part that is in steps. So its stride is short when it comes to stairs. A wall or a ledge is level."""
    if is_open(near):
        return 0.0, 0.0
    braking = min(_BRAKING_SECONDS * length(vec(own.moving)), footing.stature * footing.scale)
    span = max(_NEXT_STEP * footing.leg_length * footing.scale, braking)
    (x, y, z), reach = add_scaled(vec(own.place), unit(way, ZERO), span), footing.step_height + 0.5 * span
    height, normal, found = ground_below(near, (x, y + reach, z), 2.0 * reach)
    if found >= 0 and abs(height - y) > footing.step_height:
        midway = ground_below(near, (0.5 * (x + own.place[0]), y + reach, 0.5 * (z + own.place[2])), 2.0 * reach)[0]
        found = found if min(abs(midway - y), abs(midway - height)) > EDGE * footing.stature * footing.scale else -1
    steepness = min(abs(height - y) / (0.5 * span), _STAIRS) if found >= 0 else 0.0
    return steepness, steepness - 2.0 * max(length(level_part(normal)), own.slope)


@out_of_line
def measure_stairs(near: Nearby, own: Row, footing: Row, uphill: Vec) -> None:
    """From the nearest two risers that are over it. At the top there are none, and it keeps what it has found."""
    size, point, gap, riser = footing.stature * footing.scale, vec(own.place), 0.0, 0.0
    for _ in range(2):
        point = add_scaled(point, Y_AXIS, EDGE * size)
        gap = cast_nearby(near, point, uphill, 0.0, _LONGEST_TREAD * size)[0]
        x, y, z = add_scaled(point, uphill, gap + EDGE * size)
        height, normal, _ = ground_below(near, (x, y + footing.step_height, z), footing.step_height)
        if gap >= _LONGEST_TREAD * size or height < y or normal[1] < TREAD_UP:
            return
        point, riser = (x, height, z), height - y + EDGE * size
    own.tread, own.riser = gap + EDGE * size, riser
