"""Taking each foot to where it is aimed: onto the real ground, round the other leg, and over what is between."""

import math

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.behaviours.step.records import (
    CATCHING,
    ICY,
    JOINING,
    STEPPED,
    Steps,
    announce,
    has_feet,
)
from poseblend.physics.characters.behaviours.step.recovery import LIVELY
from poseblend.physics.characters.behaviours.step.surroundings import around
from poseblend.physics.characters.controller.footsteps import keep_out_of_ground
from poseblend.physics.characters.controller.passing import outward
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.footing.feet import HOVER_SECONDS, follow_clip, plant
from poseblend.physics.characters.footing.footprints import fit_footprint
from poseblend.physics.characters.records import Characters
from poseblend.physics.level.ground import ground_below
from poseblend.physics.level.survey import Nearby, Surfaces
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.easing import eased, share_of_gap, spring_speed, wrapped
from poseblend.scene.maths.quaternions import quat
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    clamp,
    distance,
    dot,
    lerp,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

# In leg lengths.
_ARCH, _CLOSING_ARCH = 0.1, 0.06
_HIGHEST_STEP, _DEEPEST_STEP, _VOID = 0.42, 0.55, 0.95  # Against the other foot. There is no ground under the last.
_INTO_VOID = 0.2
_KNEE_ROOM = 0.2  # What a foot keeps off the other besides, in front of that or behind.
_REFIT, _YAW_LEVER = 0.02, 0.2  # An aim that has moved further is fitted again. A turn counts at this distance.
_OVER_HURDLE, _BEFORE_HURDLE = 0.07, 0.3
_PULL_DISTANCE = 0.15  # A foot is back in its clip once that has moved it a few times this far.

_SHORTENINGS, _SHORTER = 4, 0.75
_CLIMBING = 1.6  # A foot that goes up or down makes its rise this many times as fast as its way: first, or last.
_LEVEL_FREQUENCY = 11.0  # rad/s.
_HANGING, _ROLLING = 0.2, 0.7  # Radians that a foot points down in mid-swing, and by which it rolls from toe to heel.
_COMING_IN = 0.35  # The last share of a swing, over which a detour ends at the latest.
_KNEE_OUT = 1.1  # A leg that uncrosses turns with the pelvis by this share, so that its knee clears the other.
_PITCH_SECONDS, _HURDLE_SECONDS = 0.03, 0.06
_MOST_TWISTED = 0.55  # Radians under the pelvis. Past that, a planted foot pivots.
_INTO_CLIP = 0.2  # Seconds over which the clip's lift and pull set in.
_LAST_PULL = 0.3  # Seconds in which what is left of a foot's way to its clip is made up.


@inline
def arch_at(own: Row, share: float) -> float:
    arch = _CLOSING_ARCH + (_ARCH - _CLOSING_ARCH) * (own.mode == CATCHING)
    return float(arch * own.leg * 4.0 * share * (1.0 - share))


@inline
def _fit_goal(near: Nearby, own: Row, side: int) -> None:
    """A step onto what is too high or too low is shortened."""
    body, stride, foot = own.body, own.strides[side], own.body.feet[side]
    stance = vec(body.feet[1 - side].goal.place)
    beside, point = add_scaled(stance, outward(own.clip_yaw, side), own.hips_apart), vec(stride.aim)
    put(stride.fitted, point)
    for attempt in range(_SHORTENINGS + 1):
        height = ground_below(near, (point[0], stance[1] + _VOID * own.leg, point[2]), 2.0 * _VOID * own.leg)[0]
        stride.over_void = height == -math.inf and attempt == 0 and own.mode == CATCHING
        if stride.over_void or -_DEEPEST_STEP * own.leg < height - stance[1] < _HIGHEST_STEP * own.leg:
            break
        point, height = lerp(beside, point, _SHORTER), stance[1]
    if stride.over_void:
        put(foot.goal.place, (point[0], stance[1] - _INTO_VOID * own.leg, point[2]))
        foot.goal.yaw, foot.goal.support = stride.aim_yaw, -1
    else:
        fit_footprint(near, body, body.legs[side], (point[0], height, point[2]), stride.aim_yaw, True, foot.goal)


@inline
def _bearing(own: Row, side: int, way: Vec, twist: float) -> float:
    """Radians from a foot's own side toward the front. Only a twist of the pelvis takes it past a half turn."""
    yaw = own.clip_yaw + twist
    return math.atan2(dot(way, way_of(yaw)), dot(way, outward(yaw, side))) + (twist if side else -twist)


@inline
def _detour(own: Row, side: int) -> Vec:
    """From the straight way, so as to pass the other foot on this one's own side, or in front or behind."""
    stride, other = own.strides[side], own.body.feet[1 - side].now
    start = level_part(sub(vec(stride.origin), vec(other.place)))
    end = level_part(sub(vec(own.body.feet[side].goal.place), vec(other.place)))
    along, out, ahead = unit(sub(end, start), ZERO), outward(own.clip_yaw, side), way_of(own.clip_yaw)
    first, last, at = dot(start, along), dot(end, along), dot(sub(vec(stride.line), vec(other.place)), along)
    if not first < 0.0 < last:
        return ZERO
    x, _, z = way_of(0.5 * (_bearing(own, side, start, stride.first_twist) + _bearing(own, side, end, stride.twist)))
    normal = along[2], 0.0, -along[0]
    normal = scaled(normal, math.copysign(1.0, dot(normal, add_scaled(scaled(out, z), ahead, x))))
    room = own.leg_width + _KNEE_ROOM * own.leg * abs(dot(normal, way_of(other.yaw)))
    landing = smoothstep((1.0 - own.body.feet[side].swing.share) / _COMING_IN)
    share = at / (first if at < 0.0 else last)
    return scaled(normal, max(room - dot(start, normal), 0.0) * max(min(1.0 - share * share, landing), 0.0))


@inline
def _over_hurdle(own: Row, side: int) -> float:
    """The lift that clears what has caught a foot."""
    foot, leg = own.body.feet[side], own.body.legs[side]
    past = dot(sub(vec(foot.now.place), vec(own.hurdle)), vec(own.hurdle_way))
    away = max(-past - leg.tip * own.body.scale, past + leg.heel * own.body.scale) / (_BEFORE_HURDLE * own.leg)
    needed = own.hurdle[1] + _OVER_HURDLE * own.leg - foot.now.place[1]
    return float(needed * smoothstep(1.2 - away) * smoothstep(4.0 * (1.0 - foot.swing.share)))


@inline
def _swing(near: Nearby, own: Row, side: int, dt: float) -> bool:
    """Take it its part of the way that is left, so that a change of goal is never a jump. Gives whether it is there."""
    stride, foot = own.strides[side], own.body.feet[side]
    now, goal, before = foot.now, foot.goal, foot.swing.share
    change = distance(vec(stride.aim), vec(stride.fitted)) / own.leg + _YAW_LEVER * abs(
        wrapped(stride.aim_yaw - goal.yaw)
    )
    if change > _REFIT:
        _fit_goal(near, own, side)
    if stride.wait > 0.0:
        put(stride.line, lerp(vec(stride.line), vec(stride.origin), min(dt / stride.wait, 1.0)))
    seconds, stride.wait = max(dt - stride.wait, 0.0), max(stride.wait - dt, 0.0)
    elapsed = before * stride.duration + seconds
    share = foot.swing.share = 1.0 if elapsed > stride.duration - 0.1 * dt else elapsed / stride.duration
    part = (smoothstep(share) - smoothstep(before)) / max(1.0 - smoothstep(before), 1e-9)
    late = 0.0 if goal.place[1] > stride.line[1] else _CLIMBING - 1.0
    risen, rising = smoothstep(_CLIMBING * before - late), smoothstep(_CLIMBING * share - late)
    height = stride.line[1] + (goal.place[1] - stride.line[1]) * max(
        (rising - risen) / max(1.0 - risen, 1e-9), part * (risen == 1.0)
    )
    x, _, z = lerp(vec(stride.line), vec(goal.place), part)
    put(stride.line, (x, height, z))
    put(now.place, add(vec(stride.line), _detour(own, side)))
    put(now.normal, unit(lerp(vec(now.normal), vec(goal.normal), part), Y_AXIS))
    stride.line_yaw += wrapped(goal.yaw - stride.line_yaw) * part
    uncrossing = stride.first_twist - stride.twist if stride.crossing == 0.0 else 0.0
    now.yaw, now.support = stride.line_yaw + _KNEE_OUT * uncrossing * 4.0 * share * (1.0 - share), -1
    stride.head_start *= 1.0 - part
    lift = arch_at(own, share) + stride.head_start
    if own.has_hurdle:
        lift = max(lift, eased(foot.lift - foot.hover, _over_hurdle(own, side), _HURDLE_SECONDS * own.tempo, dt))
    foot.room = foot.lift = max(lift, 0.0)
    if stride.wait == 0.0:
        keep_out_of_ground(near, own.body, own.body.legs[side], foot, foot.lift, 0.0, dt)
    forward = dot(unit(level_part(sub(vec(goal.place), vec(stride.origin))), ZERO), way_of(now.yaw))
    pitch = (
        4.0
        * share
        * (1.0 - share)
        * (_HANGING + _ROLLING * forward * (1.0 - 2.0 * share) * (1.0 if forward > 0.0 else 0.4))
    )
    stride.pitch = eased(stride.pitch, pitch, _PITCH_SECONDS * own.tempo, dt)
    return bool(share == 1.0 and not stride.over_void)


@inline
def _stay(own: Row, side: int, dt: float) -> None:
    foot, stride = own.body.feet[side], own.strides[side]
    share = share_of_gap(HOVER_SECONDS, dt)
    foot.room = foot.lift = foot.hover = foot.hover * (1.0 - share)
    put(foot.now.normal, unit(lerp(vec(foot.now.normal), vec(foot.goal.normal), share), Y_AXIS))
    stride.pitch = eased(stride.pitch, 0.0, _PITCH_SECONDS * own.tempo, dt)
    twisted = wrapped(stride.clip_yaw + own.twist - foot.now.yaw)
    foot.now.yaw += (twisted - clamp(twisted, -_MOST_TWISTED, _MOST_TWISTED)) * share


@inline
def _rejoin(near: Nearby, own: Row, side: int, dt: float) -> None:
    """A foot makes up its way to the clip's place while the clip moves it."""
    stride, left = own.strides[side], own.join_time - own.time
    pull = max(stride.clip_speed - 0.5 * LIVELY, 0.0) * dt / (_PULL_DISTANCE * own.leg)
    begun = smoothstep(own.time / (_INTO_CLIP * own.tempo))
    own.body.feet[side].hover = 0.0
    pull = max(min(pull, share_of_gap(HOVER_SECONDS, dt)) * begun, dt / max(left, dt) if left < _LAST_PULL else 0.0)
    tread = vec(stride.clip), stride.clip_yaw, quat(stride.clip_tilt)
    follow_clip(near, own.body, own.body.legs[side], own.body.feet[side], tread, pull, dt)
    own.body.feet[side].lift += stride.head_start * (1.0 - begun)


@kernel
def move_feet(
    nodes: Nodes,
    steps: Steps,
    characters: Characters,
    ragdolls: Ragdolls,
    bodies: Bodies,
    unsteady: Ints,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
    dt: float,
) -> None:
    """Its level then follows the ground under both."""
    for row in unsteady:
        own, body, hips = steps[row], steps[row].body, vec(ragdolls[row].limbs[0].frame)
        if not has_feet(own):
            continue
        near = around(nodes, tree, order, Nearby(surfaces, data, rows), bodies, own, ragdolls[row].mass, hips)
        ground = 0.0
        for side in range(2):
            foot, stride = body.feet[side], own.strides[side]
            if own.mode == JOINING:
                _rejoin(near, own, side, dt)
            elif not foot.swing.under_way:
                _stay(own, side, dt)
            elif _swing(near, own, side, dt):
                plant(foot)
                own.steps += 1
                own.last = side if own.mode == CATCHING else own.last
                put(
                    stride.slide,
                    vec(own.velocity) if max(stride.friction, own.strides[1 - side].friction) < ICY else ZERO,
                )
                announce(own, characters, row, side, STEPPED)
            body.support = foot.now.support if foot.now.support >= 0 else body.support
            ground += 0.5 * (foot.goal.place[1] if own.mode == JOINING else foot.now.place[1])
        body.level_speed = spring_speed(ground - body.level, body.level_speed, 0.0, _LEVEL_FREQUENCY / own.tempo, dt)
        body.level += body.level_speed * dt
