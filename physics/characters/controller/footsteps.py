"""Where each foot lands, and how it gets there.

A planted foot stays on its footprint and only rolls. A swinging one covers its way to the next as the clips do theirs.
That footprint is put where the body will pass over it, so the feet match any speed, turn or direction.
"""

import math

from poseblend.physics.characters.controller.gait import half_stance, mixed, weight_at
from poseblend.physics.characters.controller.passing import beside_other, bow, turn_in
from poseblend.physics.characters.controller.steering import level_part, way_left
from poseblend.physics.characters.footing.feet import FASTEST_RISE, HOVER_SECONDS, plant
from poseblend.physics.characters.footing.footprints import EDGE, fit_footprint, height_near, rise_along
from poseblend.physics.characters.footing.records import PATH_KNOTS
from poseblend.physics.level.ground import cast_nearby, ground_below
from poseblend.physics.level.survey import Nearby
from poseblend.physics.level.walls import is_gentle
from poseblend.scene.kernel import Floats, Row, always_inline, inline, out_of_line
from poseblend.scene.maths.approximate import saturated, way_of
from poseblend.scene.maths.easing import fraction, share_of_gap, soft_max, wrapped
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    distance,
    dot,
    length,
    lerp,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

# In heights.
_REPLAN, _REPLAN_ON_EDGES = 0.02, 0.12  # A footprint is planned again once it is wanted so far from where it was.
_LEAST_LIFT, _CLEARANCE = 0.025, 0.02  # Of a swinging foot: in mid-swing, and over an edge.
_PACE = 0.08  # Between two looks at the ground on the way to a footprint.
_STAIR = 0.12  # Any leg can step so far over the other foot.
_OVERHEAD = 0.85  # What is lower over the ground than this is in the way.
# Shares of a swing.
_LEAST_SWING = 0.5  # A foot that the cycle finds planted with less of one left stays so.
_COMMITTED, _COMMITTED_ON_EDGES = 0.75, 0.42  # From here on, its footprint stays.
_RISING, _DROPPING = 0.28, 0.22  # For which a foot only goes up, to climb a stair, or only down.
_LIFTING = 0.35  # Over which the clip's height of the foot comes in and goes out.
_TAKE_OFF = 0.8  # Rise over run, with which a foot leaves the ground and meets it.
_OVER_ARCH = 0.54  # The share of its lift that it keeps over an arch.
_WRAPPED = 0.1  # Strides. A landing that has become so much further off is the next one.
_HIGHEST_STEP, _ON_STAIRS = 0.42, 0.2  # Leg lengths over the other foot, on stairs of at least this grade.
_MOST_PACES = 16
_LEAST_CADENCE = 0.1  # Strides in a second.
_FORESIGHT = 0.35  # Seconds over which it averages the speed at which it is leaving a foot behind.
_MOST_TURN, _LEAST_ROOM = (
    1.3,
    0.15,
)  # Radians that it turns over one foot, and the least of that or its reach that counts.
_OVERREACH = 1.15  # Times the usual, that a foot may be left behind.


@always_inline
def _between(values: Floats, share: float) -> float:
    at = clamp(share, 0.0, 1.0) * (len(values) - 1)
    index = max(min(int(at), len(values) - 2), 0)
    return float(values[index] + (values[index + 1] - values[index]) * (at - index))


@always_inline
def _covered(own: Row, share: float, climb: float) -> float:
    """The share of its way that a foot has come. Up a stair it rises first, and down one it drops last."""
    share = clamp(
        (share - _RISING * max(climb, 0.0)) / (1.0 - _RISING * max(climb, 0.0) + _DROPPING * min(climb, 0.0)), 0.0, 1.0
    )
    time = 1.0 - share if own.cycle.backward else share
    lead = mixed(own, _between(own.gaits[0].lead, time), _between(own.gaits[1].lead, time))
    lead *= own.cycle.weight * (1.0 - abs(climb)) * _envelope(share)
    return clamp(smoothstep(share) + (-lead if own.cycle.backward else lead), 0.0, 1.0)


@inline
def _easing_in_and_out(share: float) -> float:
    """The knots of a swing's heights are even in this, so that a foot starts and ends its arch gently."""
    return 0.5 - 0.5 * way_of(math.pi * share)[2]


@always_inline
def _envelope(share: float) -> float:
    return smoothstep(share / _LIFTING) * smoothstep((1.0 - share) / _LIFTING)


@always_inline
def swing_of(own: Row, side: int) -> tuple[float, float]:
    """The phase at which a foot's swing starts, whichever way the cycle runs, and its share of the stride."""
    walk, run = own.gaits[0], own.gaits[1]
    lift = mixed(own, walk.lift[side], walk.lift[side] + fraction(run.lift[side] - walk.lift[side] + 0.5) - 0.5)
    span = mixed(own, walk.span[side], run.span[side])
    return lift + span if own.cycle.backward else lift, span


@always_inline
def home_of(own: Row, footing: Row, side: int, place: Vec, heading: float, weight: float) -> tuple[Vec, float]:
    """Where a foot is in mid-stance, and its yaw, for a body with this place, heading and weight of its gaits."""
    walk, run, stance = own.gaits[0].home[side], own.gaits[1].home[side], vec(footing.feet[side].stance)
    x, z, yaw = lerp(stance, lerp(vec(walk), vec(run), smoothstep(own.cycle.run)), weight)
    heading += own.cycle.twist
    (ahead_x, _, ahead_z), scale = way_of(heading), footing.scale
    return add(place, ((x * ahead_z + z * ahead_x) * scale, 0.0, (z * ahead_z - x * ahead_x) * scale)), heading + yaw


@always_inline
def _way_in(own: Row, seconds: float) -> tuple[Vec, float]:
    """How far the body will have gone in so many seconds, and its speed then."""
    change = sub(vec(own.aim), level_part(vec(own.velocity)))
    changing = min(seconds, length(change) / own.acceleration)
    change = capped(change, own.acceleration * changing)
    way = add_scaled(scaled(vec(own.moving), seconds), change, seconds - 0.5 * changing)
    if own.order.goes_to and length(way) > length(way_left(own)):
        return way_left(own), 0.0
    return way, length(add(vec(own.moving), change))


@always_inline
def _wanted(own: Row, footing: Row, side: int, span: float) -> tuple[Vec, float]:
    """The footprint that the body will be over in the middle of the next stance, if the foot can reach that."""
    stride = 1.0 / max(own.cycle.cadence, _LEAST_CADENCE)
    seconds = footing.feet[side].swing.left * stride
    (landing, _), (way, speed) = _way_in(own, seconds), _way_in(own, seconds + 0.5 * (1.0 - span) * stride)
    place = add(vec(own.place), add(landing, capped(sub(way, landing), half_stance(own, footing))))
    home, yaw = home_of(own, footing, side, place, own.heading + turn_in(own, seconds), weight_at(own, footing, speed))
    return beside_other(own, footing, side, home, seconds), yaw


@inline
def cadence_to_lift(own: Row, footing: Row, side: int) -> float:
    """The least at which a planted foot leaves the ground before it is left too far behind, or twisted."""
    cycle, (start, _), now, way = own.cycle, swing_of(own, side), footing.feet[side].now, _way_in(own, _FORESIGHT)[0]
    home, yaw = home_of(own, footing, side, vec(own.place), own.heading, cycle.weight)
    reach, turned = _OVERREACH * half_stance(own, footing), math.copysign(1.0, own.spin) * wrapped(yaw - now.yaw)
    room = max(reach - dot(sub(home, vec(now.place)), unit(way, ZERO)), _LEAST_ROOM * reach)
    urgency = max(length(way) / (_FORESIGHT * room), abs(own.spin) / max(_MOST_TURN - turned, _LEAST_ROOM * _MOST_TURN))
    return fraction(cycle.phase - start if cycle.backward else start - cycle.phase) * urgency


@inline
def _is_plain(near: Nearby, own: Row) -> bool:
    """Whether there are no edges around."""
    plain = True
    for row in near.rows:
        plain &= near.surfaces[row].node < 0 or is_gentle(near.data, near.surfaces[row], own.least_up)
    return plain


@inline
def _reachable(near: Nearby, own: Row, footing: Row, side: int, point: Vec) -> Vec:
    """Pace the ground from the body to a point, and stop short of a wall or too high a stair. Gives the place."""
    leg, size, start = footing.legs[side], footing.stature * footing.scale, vec(own.place)
    way, toes = level_part(sub(point, start)), max(leg.tip, -leg.heel) * footing.scale + _CLEARANCE * size
    along, whole, height = unit(way, way_of(own.heading)), length(way), start[1]
    chest = start[0], start[1] + _OVERHEAD * size + max(own.grade, 0.0) * whole, start[2]
    room = cast_nearby(near, chest, along, 0.0, whole + toes)[0]
    count = min(int(room / (_PACE * size)) + 1, _MOST_PACES)
    pace, heights = room / count, height
    step = footing.step_height + EDGE * size + pace * own.most_grade
    climb = max(_HIGHEST_STEP * footing.leg_length * footing.scale, _STAIR * size) + 2.0 * own.slope * whole
    ceiling = max(footing.feet[1 - side].goal.place[1] + climb, start[1] + EDGE * size)
    for index in range(1, count + 1):
        x, _, z = add_scaled(start, along, index * pace)
        found = ground_below(near, (x, height + _OVERHEAD * size, z), _OVERHEAD * size + step)[0]
        if found > height + step or (found > ceiling and own.stairs > _ON_STAIRS):
            room = (index - 1) * pace
            break
        height = found if found > -math.inf else height
        heights = height if index * pace <= whole + 0.5 * pace else heights
    x, _, z = add_scaled(start, along, max(room - toes, 0.0))
    return x, heights, z


@inline
def _least_height(near: Nearby, footing: Row, leg: Row, base: Vec, yaw: float, normal: Vec, reach: float) -> float:
    """Of a base, for neither end of its sole to be in the ground."""
    way = way_of(yaw)
    pitch, heel, tip = rise_along(normal, way), leg.heel * footing.scale, leg.tip * footing.scale
    behind, ahead = (
        height_near(near, add_scaled(base, way, heel), reach),
        height_near(near, add_scaled(base, way, tip), reach),
    )
    return float(max(behind - pitch * heel, ahead - pitch * tip))


@inline
def _plan_heights(near: Nearby, own: Row, footing: Row, leg: Row, foot: Row, arch: float) -> None:
    """The lowest arch over the edges on its way. `arch` is the height that the last one had got to."""
    swing, now, goal, size = foot.swing, foot.now, foot.goal, footing.stature * footing.scale
    start, end, heights, last = vec(now.place), vec(goal.place), swing.heights, PATH_KNOTS - 1
    along = unit(level_part(sub(end, start)), way_of(goal.yaw))
    slope = max(abs(rise_along(vec(now.normal), along)), abs(rise_along(vec(goal.normal), along)))
    unexplained = max(abs(end[1] - start[1]) - slope * length(level_part(sub(end, start))), 0.0)
    climb = math.copysign(min(unexplained / (4.0 * EDGE * size), 1.0), end[1] - start[1])
    swing.climb = climb if swing.share == 0.0 else swing.climb
    first, before, behind, swing.clears = _covered(own, swing.share, swing.climb), start[1], start, False
    heights[0] = max(start[1], arch)
    for knot in range(1, PATH_KNOTS):
        eased = 1.0 - (1.0 - _easing_in_and_out(swing.share)) * (1.0 - knot / last)
        covered = _covered(own, math.acos(1.0 - 2.0 * eased) / math.pi, swing.climb)
        share = (covered - first) / max(1.0 - first, 1e-9)
        base, yaw = lerp(start, end, share), now.yaw + wrapped(goal.yaw - now.yaw) * share
        normal, reach = lerp(vec(now.normal), vec(goal.normal), share), footing.step_height + abs(end[1] - start[1])
        least = _least_height(near, footing, leg, base, yaw, normal, reach) if knot < last else end[1]
        heights[knot] = least
        if abs(least - before) > EDGE * size + slope * length(level_part(sub(base, behind))):
            swing.clears, over = True, max(least, before) + _CLEARANCE * size
            heights[knot] = over if knot < last else least
            heights[knot - 1] = max(heights[knot - 1], over) if knot > 1 else heights[0]
        before, behind = least, base
    for low in range(last - 1):
        for high in range(low + 2, PATH_KNOTS if swing.clears else 0):
            rise = (heights[high] - heights[low]) / (high - low)
            heights[low + 1] = max(heights[low + 1], heights[low] + rise)


@inline
def _arch(swing: Row) -> float:
    first = _easing_in_and_out(swing.planned_at)
    return _between(swing.heights, (_easing_in_and_out(swing.share) - first) / (1.0 - first))


@out_of_line
def _plan(near: Nearby, own: Row, footing: Row, side: int, span: float, is_new: bool) -> None:
    leg, foot, swing = footing.legs[side], footing.feet[side], footing.feet[side].swing
    committed, least = (_COMMITTED_ON_EDGES, _REPLAN_ON_EDGES) if swing.clears else (_COMMITTED, _REPLAN)
    if swing.share > committed:
        return
    point, yaw = _wanted(own, footing, side, span)
    if not is_new:
        wanted_before = level_part(sub(vec(foot.goal.place), vec(foot.aside)))
        change = (
            distance(level_part(point), wanted_before) + abs(wrapped(yaw - foot.goal.yaw)) * leg.tip * footing.scale
        )
        if change < least * footing.stature * footing.scale:
            return
    is_plain, wanted = _is_plain(near, own), point
    if is_plain:
        away = length(level_part(sub(point, vec(own.place))))
        reach = footing.step_height + away * own.most_grade
        ground = ground_below(near, (point[0], point[1] + reach, point[2]), 2.0 * reach)[0]
        point = point[0], ground if ground > -math.inf else point[1], point[2]
    else:
        point = _reachable(near, own, footing, side, point)
    fit_footprint(near, footing, leg, point, yaw, not is_plain, foot.goal)
    put(foot.aside, level_part(sub(vec(foot.goal.place), wanted)))
    arch = _arch(swing) if swing.clears and not is_new else -math.inf
    swing.planned_at, swing.clears, swing.climb = swing.share, False, 0.0 if is_new else swing.climb
    if not is_plain:
        _plan_heights(near, own, footing, leg, foot, arch)


@out_of_line
def keep_out_of_ground(
    near: Nearby, footing: Row, leg: Row, foot: Row, lift: float, clearance: float, dt: float
) -> None:
    """Give a foot a lift, and more `hover` if with that it would be within `clearance` of the ground."""
    x, y, z = vec(foot.now.place)
    least = _least_height(near, footing, leg, (x, y + lift, z), foot.now.yaw, vec(foot.now.normal), footing.step_height)
    rise = FASTEST_RISE * footing.stature * footing.scale * dt
    foot.hover = max(
        foot.hover * (1.0 - share_of_gap(HOVER_SECONDS, dt)), min(least + clearance - y - lift, foot.hover + rise)
    )
    foot.lift = lift + foot.hover
    foot.room = y + foot.lift - least


@always_inline
def _go_on(own: Row, foot: Row, share: float) -> None:
    """Take it its part of the way that is left, so that a change of goal is never a jump."""
    now, goal, swing = foot.now, foot.goal, foot.swing
    before = _covered(own, swing.share, swing.climb)
    part, swing.share = max(_covered(own, share, swing.climb) - before, 0.0) / max(1.0 - before, 1e-9), share
    put(now.place, lerp(vec(now.place), vec(goal.place), part))
    put(now.normal, unit(lerp(vec(now.normal), vec(goal.normal), part), Y_AXIS))
    now.yaw, now.support = now.yaw + wrapped(goal.yaw - now.yaw) * part, goal.support


@inline
def _lift(near: Nearby, footing: Row, side: int, clips: float, droop: float, is_replanned: bool, dt: float) -> None:
    """As high as the clips have it, and higher where the ground or its drooping toes need that."""
    foot, least = footing.feet[side], _LEAST_LIFT * footing.stature * footing.scale
    swing, left = foot.swing, level_part(sub(vec(foot.goal.place), vec(foot.now.place)))
    come, envelope = length(add(level_part(vec(swing.start)), left)), _envelope(swing.share)
    clearance = least * saturated(_TAKE_OFF * come / least) * saturated(_TAKE_OFF * length(left) / least)
    on_the_spot = least * (4.0 * swing.share * (1.0 - swing.share)) ** 2
    lift = soft_max(clips * envelope, max(clearance, on_the_spot) + droop * envelope, clearance)
    if swing.clears:
        lift = soft_max(lift, _arch(swing) - foot.now.place[1] + _OVER_ARCH * lift, 2.0 * clearance)
    if is_replanned:
        foot.hover = foot.lift - lift
    keep_out_of_ground(near, footing, footing.legs[side], foot, lift, 0.5 * (clearance + droop * envelope), dt)
    if swing.clears:  # The ground under it comes in steps, and what goes by its room must not.
        foot.room = foot.now.place[1] + foot.lift - max(_arch(swing), foot.now.place[1])


@inline
def step_foot(
    near: Nearby, own: Row, footing: Row, side: int, lift: float, droop: float, may_rest: bool, dt: float
) -> None:
    """Move a foot as the cycle says. `lift` and `droop` are the clips'. With `may_rest` it starts no other swing."""
    foot, swing, cycle = footing.feet[side], footing.feet[side].swing, own.cycle
    start, span = swing_of(own, side)
    left, passed = fraction(span - (start - cycle.phase if cycle.backward else cycle.phase - start)), cycle.cadence * dt
    if swing.under_way and left > swing.left + _WRAPPED:
        plant(foot)
    elif swing.under_way or (_LEAST_SWING * span < left < span and not may_rest):
        is_new = not swing.under_way
        if is_new:
            swing.under_way, swing.share, passed = True, 0.0, min(passed, span - left)
        else:
            put(foot.now.place, sub(vec(foot.now.place), vec(swing.bowed)))
        origin = vec(foot.now.place) if is_new else add(vec(foot.goal.place), vec(swing.start))
        swing.left, cleared, planned_at = left, swing.clears, swing.planned_at
        _plan(near, own, footing, side, span, is_new)
        put(swing.start, sub(origin, vec(foot.goal.place)))
        _go_on(own, foot, swing.share + (1.0 - swing.share) * passed / (left + passed + 1e-12))
        put(swing.bowed, bow(near, own, footing, side, left / max(cycle.cadence, _LEAST_CADENCE), is_new, dt))
        put(foot.now.place, add(vec(foot.now.place), vec(swing.bowed)))
        is_replanned = swing.planned_at != planned_at and (swing.clears or cleared) and not is_new
        _lift(near, footing, side, lift, droop, is_replanned, dt)
        return
    foot.room = foot.lift = foot.hover = foot.hover * (1.0 - share_of_gap(0.5 * HOVER_SECONDS, dt))
