"""Where each foot lands, and how it gets there.

A planted foot stays on its footprint and only rolls. A swinging one covers its way to the next as the clips do theirs.
That footprint is put where the body will pass over it, so the feet match any speed, turn or direction.
"""

import math

from poseblend.physics.characters.controller.arches import (
    CLEARANCE,
    LEAST_CADENCE,
    UNDECIDED,
    arch_height,
    covered_share,
    least_height,
    lift_envelope,
    plan_heights,
    seconds_left,
)
from poseblend.physics.characters.controller.gait import half_stance, mixed, weight_at
from poseblend.physics.characters.controller.passing import beside_other, bow, turn_in
from poseblend.physics.characters.controller.stairs import TREAD_UP, furthest_before_stairs, steps_to_each
from poseblend.physics.characters.controller.steering import level_part, stair_care, way_left
from poseblend.physics.characters.footing.feet import FASTEST_RISE, HOVER_SECONDS, plant
from poseblend.physics.characters.footing.footprints import BORNE_TO, EDGE, fit_footprint
from poseblend.physics.level.ground import cast_nearby, ground_below
from poseblend.physics.level.survey import Nearby
from poseblend.physics.level.walls import is_gentle
from poseblend.scene.kernel import Row, always_inline, inline, out_of_line
from poseblend.scene.maths.approximate import saturated, way_of
from poseblend.scene.maths.easing import fraction, share_of_gap, soft_max, wrapped
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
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
_SAME = 0.07  # One that comes out nearer than this to the last is not worth a new arch.
_LEAST_LIFT = 0.025  # Of a foot in mid-swing.
_MOST_SWERVE = 0.4  # Per second: the most that a change to another tread may add to a foot's speed.
_PACE = 0.08  # Between two looks at the ground on the way to a footprint.
_STAIR = 0.12  # A foot goes so far over or under the other, or one stair if that is more.
_OVERHEAD = 0.85  # What is lower over the ground than this is in the way.
# Shares of a swing.
_LEAST_SWING = 0.5  # A foot that the cycle finds planted with less of one left stays so.
_COMMITTED, _COMMITTED_ON_EDGES = 0.75, 0.42  # From here on, its footprint stays.
_SOONER = 0.2  # And so much sooner if it set out for another stair, since it then covers its way in less.
_TAKE_OFF = 0.8  # Rise over run, with which a foot leaves the ground and meets it.
_OVER_ARCH, _OVER_ARCH_DOWN = 0.54, 0.3  # The share of its lift that it keeps over an arch, and down a stair.
_WRAPPED = 0.1  # Strides. A landing that has become so much further off is the next one.
_HIGHEST_STEP, _ON_STAIRS = 0.42, 0.2  # Leg lengths that feet may straddle, on stairs of at least this grade.
_MOST_PACES = 16
_FORESIGHT = 0.35  # Seconds over which it averages the speed at which it is leaving a foot behind.
_MOST_TURN, _LEAST_ROOM = (
    1.3,
    0.15,
)  # Radians that it turns over one foot, and the least of that or its reach that counts.
_OVERREACH = 1.15  # Times the usual, that a foot may be left behind.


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
    weight = max(weight, stair_care(own))  # A wide stance would straddle stairs.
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
    stride = 1.0 / max(own.cycle.cadence, LEAST_CADENCE)
    seconds = footing.feet[side].swing.left * stride
    passing = seconds + 0.5 * (1.0 - span) * stride
    (landing, _), (way, speed) = _way_in(own, seconds), _way_in(own, passing)
    if own.to_stairs > 0.0:
        landing = capped(landing, furthest_before_stairs(own, footing, seconds))
        way = capped(way, furthest_before_stairs(own, footing, passing))
    ahead, reach = sub(way, landing), half_stance(own, footing)
    if own.waiting > 0.0:  # It goes on once this foot is down. Planned for a crawl, the foot would keep it to one.
        ahead = add_scaled(ahead, unit(vec(own.aim), ZERO), own.waiting * reach)
    place = add(vec(own.place), add(landing, capped(ahead, reach)))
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


@always_inline
def _highest_step(footing: Row) -> float:
    return float(max(_HIGHEST_STEP * footing.leg_length, _STAIR * footing.stature) * footing.scale)


@inline
def _would_straddle(own: Row, footing: Row, side: int, origin: Vec) -> bool:
    """Whether a foot that is a stair from the other already is to go further off than the legs can span."""
    other, edge = footing.feet[1 - side].goal.place[1], EDGE * footing.stature * footing.scale
    before, after = origin[1] - other, footing.feet[side].goal.place[1] - other
    is_further = before * after > 0.0 and edge < abs(before) < abs(after) - edge
    return bool(own.stairs > _ON_STAIRS and is_further and abs(after) > _highest_step(footing))


@inline
def _reachable(near: Nearby, own: Row, footing: Row, side: int, origin: Vec, point: Vec) -> Vec:
    """Pace the ground from the body to a point, and stop short of a wall or a stair too many. Gives the place."""
    leg, size, start = footing.legs[side], footing.stature * footing.scale, vec(own.place)
    way, toes = level_part(sub(point, start)), max(leg.tip, -leg.heel) * footing.scale + CLEARANCE * size
    along, whole, height = unit(way, way_of(own.heading)), length(way), start[1]
    chest = start[0], start[1] + _OVERHEAD * size + max(own.grade, 0.0) * whole, start[2]
    room = cast_nearby(near, chest, along, 0.0, whole + toes)[0]
    count = min(int(room / (_PACE * size)) + 1, _MOST_PACES)
    pace, heights, least = room / count, height, 0.0
    step = footing.step_height + EDGE * size + pace * own.most_grade
    other, climb = footing.feet[1 - side].goal.place[1], _STAIR * size + 2.0 * own.slope * whole
    other = origin[1] if steps_to_each(own, footing) else other
    floor, ceiling = min(other - climb, start[1] - EDGE * size), max(other + climb, start[1] + EDGE * size)
    for index in range(1, count + 1):
        x, _, z = add_scaled(start, along, index * pace)
        found, normal, _ = ground_below(near, (x, height + _OVERHEAD * size, z), _OVERHEAD * size + step)
        is_stair = own.stairs > _ON_STAIRS or normal[1] > TREAD_UP
        if found > height + step or (found > ceiling and is_stair and height > other + EDGE * size):
            room = (index - 1) * pace
            if found <= height + step:  # Its toes stay off that stair, even if that puts it behind the body.
                before = add_scaled((x, found - EDGE * size, z), along, -pace)
                room, least = room + cast_nearby(near, before, along, 0.0, pace)[0], -toes
            break
        if -math.inf < found < min(floor, height - EDGE * size) and is_stair and height < other - EDGE * size:
            edge = index * pace - cast_nearby(near, (x, found + EDGE * size, z), scaled(along, -1.0), 0.0, pace)[0]
            room = min(edge - BORNE_TO * leg.tip * footing.scale + toes, room)  # Toes may overhang.
            break
        height = found if found > -math.inf else height
        heights = height if index * pace <= whole + 0.5 * pace else heights
    x, _, z = add_scaled(start, along, max(room - toes, least))
    return x, heights, z


@inline
def _is_too_late(own: Row, footing: Row, foot: Row, before: Vec) -> bool:
    """Whether a swinging foot would be jerked, to go to its goal and not to the one `before`. It can always slow."""
    now, goal, swing, size = vec(foot.now.place), vec(foot.goal.place), foot.swing, footing.stature * footing.scale
    if goal[1] > max(before[1], now[1]) + 2.0 * EDGE * size and swing.climb < 0.5:
        return bool(swing.share > UNDECIDED)  # It has not risen first.
    # Along a smoothstep, its speed is the way left over the time left, times 6 s / (1 + 2 s).
    gain = (distance(goal, now) - distance(before, now)) * 6.0 * swing.share / (1.0 + 2.0 * swing.share)
    return bool(gain > _MOST_SWERVE * size * seconds_left(own, swing))


@out_of_line
def _plan(near: Nearby, own: Row, footing: Row, side: int, span: float, origin: Vec, is_new: bool) -> None:
    leg, foot, swing = footing.legs[side], footing.feet[side], footing.feet[side].swing
    committed, least = (_COMMITTED_ON_EDGES, _REPLAN_ON_EDGES) if swing.clears else (_COMMITTED, _REPLAN)
    if swing.share > min(committed, _COMMITTED - _SOONER * abs(swing.climb)):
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
        point = _reachable(near, own, footing, side, origin, point)
    goal, size = foot.goal, footing.stature * footing.scale
    kept = vec(goal.place), vec(goal.normal), goal.yaw, goal.support, goal.on_ball
    fit_footprint(near, footing, leg, point, yaw, not is_plain, goal)
    if not is_plain and _would_straddle(own, footing, side, origin):
        fit_footprint(near, footing, leg, origin, yaw, True, goal)
    change, aside = sub(vec(goal.place), kept[0]), level_part(sub(vec(goal.place), wanted))
    is_leap = swing.clears or distance(aside, vec(foot.aside)) + abs(change[1]) > EDGE * size
    is_same = swing.clears and length(change) + abs(wrapped(yaw - kept[2])) * leg.tip * footing.scale < _SAME * size
    if not (is_new or is_plain) and (is_same or (is_leap and _is_too_late(own, footing, foot, kept[0]))):
        put(goal.place, kept[0])
        put(goal.normal, kept[1])
        goal.yaw, goal.support, goal.on_ball = kept[2], kept[3], kept[4]
        return
    put(foot.aside, aside)
    arch = arch_height(swing) if swing.clears and not is_new else -math.inf
    swing.planned_at, swing.clears, swing.climb = swing.share, False, 0.0 if is_new else swing.climb
    if not is_plain:
        plan_heights(near, own, footing, side, arch)


@out_of_line
def keep_out_of_ground(
    near: Nearby, footing: Row, leg: Row, foot: Row, lift: float, clearance: float, dt: float
) -> None:
    """Give a foot a lift, and more `hover` if with that it would be within `clearance` of the ground."""
    x, y, z = vec(foot.now.place)
    least = least_height(near, footing, leg, (x, y + lift, z), foot.now.yaw, vec(foot.now.normal), footing.step_height)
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
    before = covered_share(own, swing.share, swing.climb)
    part, swing.share = max(covered_share(own, share, swing.climb) - before, 0.0) / max(1.0 - before, 1e-9), share
    put(now.place, lerp(vec(now.place), vec(goal.place), part))
    put(now.normal, unit(lerp(vec(now.normal), vec(goal.normal), part), Y_AXIS))
    now.yaw, now.support = now.yaw + wrapped(goal.yaw - now.yaw) * part, goal.support


@inline
def _lift(near: Nearby, footing: Row, side: int, clips: float, droop: float, is_replanned: bool, dt: float) -> None:
    """As high as the clips have it, and higher where the ground or its drooping toes need that."""
    foot, least = footing.feet[side], _LEAST_LIFT * footing.stature * footing.scale
    swing, left = foot.swing, level_part(sub(vec(foot.goal.place), vec(foot.now.place)))
    come, envelope = length(add(level_part(vec(swing.start)), left)), lift_envelope(swing.share)
    sweep = (
        abs(wrapped(foot.goal.yaw - foot.now.yaw)) * footing.legs[side].tip * footing.scale
    )  # Of its toes, in a turn.
    come += sweep * smoothstep(swing.share)
    clearance = least * saturated(_TAKE_OFF * come / least) * saturated(_TAKE_OFF * length(left) / least)
    on_the_spot = least * (4.0 * swing.share * (1.0 - swing.share)) ** 2
    lift = soft_max(clips * envelope, max(clearance, on_the_spot) + droop * envelope, clearance)
    if swing.clears:
        over = _OVER_ARCH + (_OVER_ARCH_DOWN - _OVER_ARCH) * max(-swing.climb, 0.0)
        lift = soft_max(lift, arch_height(swing) - foot.now.place[1] + over * lift, 2.0 * clearance)
    if is_replanned:
        foot.hover = foot.lift + swing.rise - lift
    before = foot.lift
    keep_out_of_ground(near, footing, footing.legs[side], foot, lift, 0.5 * (clearance + droop * envelope), dt)
    swing.rise = foot.lift - before
    if swing.clears:  # The ground under it comes in steps, and what goes by its room must not.
        foot.room = foot.now.place[1] + foot.lift - max(arch_height(swing), foot.now.place[1])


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
        _plan(near, own, footing, side, span, origin, is_new)
        put(swing.start, sub(origin, vec(foot.goal.place)))
        _go_on(own, foot, swing.share + (1.0 - swing.share) * passed / (left + passed + 1e-12))
        put(swing.bowed, bow(near, own, footing, side, seconds_left(own, swing), is_new, dt))
        put(foot.now.place, add(vec(foot.now.place), vec(swing.bowed)))
        is_replanned = swing.planned_at != planned_at and (swing.clears or cleared) and not is_new
        _lift(near, footing, side, lift, droop, is_replanned, dt)
        return
    foot.room = foot.lift = foot.hover = foot.hover * (1.0 - share_of_gap(0.5 * HOVER_SECONDS, dt))
