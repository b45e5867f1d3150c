"""The path of a swinging foot: how much of its way it has come, and the arch that takes it over edges."""

import math

from poseblend.physics.characters.controller.gait import mixed
from poseblend.physics.characters.controller.passing import bow, bow_at, crossing_share, outward
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.footing.footprints import EDGE, height_near, rise_along
from poseblend.physics.characters.footing.records import PATH_KNOTS
from poseblend.physics.level.survey import Nearby
from poseblend.scene.kernel import Floats, Row, always_inline, inline, out_of_line
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.easing import wrapped
from poseblend.scene.maths.vectors import Vec, add, add_scaled, clamp, length, lerp, smoothstep, sub, unit, vec

CLEARANCE = 0.02  # In heights: of a swinging foot over an edge.
LEAST_CADENCE = 0.1  # Strides in a second.
UNDECIDED = 0.08  # The share of a swing until which it may still become a step up a stair, or down one.
_LIFTING = 0.35  # The share over which the clip's height of the foot comes in and goes out.
_CORNER = 0.8  # The share of its width that a shoe has at its ends.


@always_inline
def _between(values: Floats, share: float) -> float:
    at = clamp(share, 0.0, 1.0) * (len(values) - 1)
    index = max(min(int(at), len(values) - 2), 0)
    return float(values[index] + (values[index + 1] - values[index]) * (at - index))


@always_inline
def covered_share(own: Row, share: float, climb: float) -> float:
    """The share of its way that a foot has come."""
    share = crossing_share(share, climb)
    time = 1.0 - share if own.cycle.backward else share
    lead = mixed(own, _between(own.gaits[0].lead, time), _between(own.gaits[1].lead, time))
    lead *= own.cycle.weight * (1.0 - abs(climb)) * lift_envelope(share)
    return clamp(smoothstep(share) + (-lead if own.cycle.backward else lead), 0.0, 1.0)


@inline
def _easing_in_and_out(share: float) -> float:
    """The knots of a swing's heights are even in this, so that a foot starts and ends its arch gently."""
    return 0.5 - 0.5 * way_of(math.pi * share)[2]


@always_inline
def lift_envelope(share: float) -> float:
    return smoothstep(share / _LIFTING) * smoothstep((1.0 - share) / _LIFTING)


@always_inline
def seconds_left(own: Row, swing: Row) -> float:
    return float(swing.left / max(own.cycle.cadence, LEAST_CADENCE))


@inline
def least_height(near: Nearby, footing: Row, leg: Row, base: Vec, yaw: float, normal: Vec, reach: float) -> float:
    """Of a base, for neither end of its sole to be in the ground."""
    way = way_of(yaw)
    pitch, heel, tip = rise_along(normal, way), leg.heel * footing.scale, leg.tip * footing.scale
    behind, ahead = (
        height_near(near, add_scaled(base, way, heel), reach),
        height_near(near, add_scaled(base, way, tip), reach),
    )
    return float(max(behind - pitch * heel, ahead - pitch * tip))


@out_of_line
def _least_for_shoe(near: Nearby, footing: Row, leg: Row, base: Vec, yaw: float, normal: Vec, reach: float) -> float:
    """The same for its corners, which meet an edge first unless the foot is square to that."""
    left, least, corner = outward(yaw, 0), -math.inf, _CORNER * leg.half_width * footing.scale
    for side in (corner, -corner):
        height = least_height(near, footing, leg, add_scaled(base, left, side), yaw, normal, reach)
        least = max(least, height - rise_along(normal, left) * side)
    return least


@inline
def plan_heights(near: Nearby, own: Row, footing: Row, side: int, arch: float) -> None:
    """The lowest arch over the edges on its way. `arch` is the height that the last one had got to."""
    leg, foot, size = footing.legs[side], footing.feet[side], footing.stature * footing.scale
    swing, now, goal, seconds = foot.swing, foot.now, foot.goal, seconds_left(own, foot.swing)
    start, end, heights, last = vec(now.place), vec(goal.place), swing.heights, PATH_KNOTS - 1
    along = unit(level_part(sub(end, start)), way_of(goal.yaw))
    slope = max(abs(rise_along(vec(now.normal), along)), abs(rise_along(vec(goal.normal), along)))
    unexplained = max(abs(end[1] - start[1]) - slope * length(level_part(sub(end, start))), 0.0)
    climb = math.copysign(min(unexplained / (4.0 * EDGE * size), 1.0), end[1] - start[1])
    swing.climb = climb if swing.share <= UNDECIDED else swing.climb
    if swing.share == 0.0:
        bow(near, own, footing, side, seconds, True, 0.0)
    first, before, behind, swing.clears = covered_share(own, swing.share, swing.climb), start[1], start, False
    heights[0] = max(start[1], arch)
    for knot in range(1, PATH_KNOTS):
        eased = 1.0 - (1.0 - _easing_in_and_out(swing.share)) * (1.0 - knot / last)
        time = math.acos(1.0 - 2.0 * eased) / math.pi
        share = (covered_share(own, time, swing.climb) - first) / max(1.0 - first, 1e-9)
        bowed = bow_at(own, swing, side, time, seconds * (time - swing.share) / (1.0 - swing.share))
        base, yaw = add(lerp(start, end, share), bowed), now.yaw + wrapped(goal.yaw - now.yaw) * share
        normal, reach = lerp(vec(now.normal), vec(goal.normal), share), footing.step_height + abs(end[1] - start[1])
        least = _least_for_shoe(near, footing, leg, base, yaw, normal, reach) if knot < last else end[1]
        heights[knot] = least
        if abs(least - before) > EDGE * size + slope * length(level_part(sub(base, behind))):
            swing.clears, over = True, max(least, before) + CLEARANCE * size
            heights[knot] = over if knot < last else least
            heights[knot - 1] = max(heights[knot - 1], over) if knot > 1 else heights[0]
        before, behind = least, base
    for low in range(last - 1):
        for high in range(low + 2, PATH_KNOTS if swing.clears else 0):
            rise = (heights[high] - heights[low]) / (high - low)
            heights[low + 1] = max(heights[low + 1], heights[low] + rise)


@inline
def arch_height(swing: Row) -> float:
    first = _easing_in_and_out(swing.planned_at)
    return _between(swing.heights, (_easing_in_and_out(swing.share) - first) / (1.0 - first))
