"""Bending the legs to the feet: the pelvis drops until both can reach, and each is then solved as two bones.

Nothing here branches, so a `footing` may be one row or a batch of them, and each number is then lanes.
"""

import math
from typing import NamedTuple

from poseblend.physics.characters.states import HAND_BACK
from poseblend.scene.animation.soles import Tread, pivot_of
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Row, always_inline, inline
from poseblend.scene.lanes import pick
from poseblend.scene.maths.approximate import saturated, slight_turn, unit_quat, way_of, yawed
from poseblend.scene.maths.easing import eased, share_of_gap, soft_max
from poseblend.scene.maths.poses import Frame, chain, frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import Quat, inverse, multiply, quat, quat_at, rotate, unrotate
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    Z_AXIS,
    Vec,
    add,
    add_scaled,
    clamp,
    cross,
    distance,
    dot,
    length,
    put,
    scaled,
    smoothstep,
    sub,
    vec,
)

_STRAIGHTEST = 0.985  # Of a leg's length. It is stretched no further, unless it stands so in its clip.
_SOFTNESS = 0.05  # Of a leg's length. Limits are rounded off over this, or a straightening knee would snap.
# In units of that softness.
_PUSH_OFF, _PUSH_OFF_WIDTH = 2.3, 4.0  # A trailing heel rises so far short of a straight leg, and so gradually.
_SLACK, _CROWDING_WIDTH = 3.0, 4.5  # In mid-swing: the rounding of a straight leg, and of a folded one.
_LETTING_GO, _REACHING = 0.3, 0.37  # The first and the last share of a swing, in which the pelvis minds that foot.
_REACHING_DOWN = 0.55  # The last, down a stair.
_DEEPEST_DROP, _WIDEST = 0.45, 0.8  # Of a leg's length: the most that the pelvis drops, and for how far off a foot,
_NARROWING = 0.24  # which in mid-swing is so much less.
_COMING_DOWN = 0.75  # The share of a landing foot's height that the pelvis drops ahead of time.
_MOST_FOLDED = 0.5  # Of a leg's length, from hip to ankle.
_MOST_LOWERING = 0.55  # The share of its height that a foot gives up for that,
_UNDER_HIP = 0.35  # unless it would be less than this many leg lengths under its hip.
_JUST_OFF = 0.6  # Of `_midway`. Nearer to the ground, these limits let go, since a planted foot has none.
_KNEE_LAG, _LAG_ROOM = 0.012, 0.6  # Seconds in mid-swing, and at most this share of the foot's height.
_ADOPTED_LAG, _ADOPTED_ROOM = 0.04, 0.1  # The same just after a get-up, as a share of the leg.
_RISE_SECONDS = 0.1  # The time constant with which the pelvis comes back up.
_SWAY_SECONDS = 0.25  # And with which it goes over its feet.
_ONTO_BALL = 0.05  # In heights: how far forward its weight goes, over a foot whose heel has no ground.
_SETTLING_SECONDS, _SETTLING_SPEED = 0.1, 0.8  # After a get-up, it moves at no more leg lengths a second than this,
_DEEP_DROP = 0.15  # and it rises no faster from a drop of so many.
_MOST_HEEL_RAISE = 0.8  # Radians. A trailing foot goes up on its toes before the pelvis drops.
_TRAILING = 0.34  # Of a leg's length: this far behind its hip, a foot does so in full.
_CLEAR_BEND = 0.3  # The sine of a knee's angle. One that is straighter bends the way that its foot points.
_KNEE_FOLLOWS = 0.8  # The share of a foot's first turn that its knee makes,
_KNEE_IN, _KNEE_IN_SWING = 0.55, -0.25  # or toward the other leg: on the ground, and in mid-swing, when it turns away.


class Limb(NamedTuple):
    hip: Frame
    knee: Frame
    ankle: Frame


class _Aim(NamedTuple):
    socket: Vec  # Its hip joint, before the pelvis drops.
    reach: float
    ankle: Frame  # Where that is wanted, and how the sole is turned.


class BentLeg(NamedTuple):
    limb: Limb  # In the world, before the pelvis moves.
    rotations: tuple[Quat, Quat, Quat]  # The local ones of its bones, if they hang from each other.
    found: Quat  # The rotation of its foot in the world, as animated
    wanted: Quat  # and in the end.


class BentLegs(NamedTuple):
    move: Frame  # Of the pelvis, in the world.
    hips: Frame  # After that,
    local_hips: Frame  # and the same against their parent, unless that skews them.
    twist: float
    legs: tuple[BentLeg, BentLeg]


class Carriage(NamedTuple):
    """How the trunk is to be carried."""

    grounded: bool
    lean: Vec  # A turn of the hips.
    twist: float  # Radians that they turn about Y besides, which the spine turns back.
    sink: float  # Metres.
    roll: float  # The share of the clip's roll from heel to toe that the feet make.
    striding: float  # From 0, at which a pose that fits the ground is left as it is, to 1.


@always_inline
def _read_limb(nodes: Nodes, leg: Row) -> Limb:
    return Limb(frame(nodes[leg.upper].world), frame(nodes[leg.lower].world), frame(nodes[leg.foot].world))


@always_inline
def _reach_of(limb: Limb, striding: float) -> float:
    usual = _STRAIGHTEST * (distance(limb.hip[0], limb.knee[0]) + distance(limb.knee[0], limb.ankle[0]))
    return usual + (1.0 - striding) * max(distance(limb.hip[0], limb.ankle[0]) - usual, 0.0)


@always_inline
def _ankle_goal(footing: Row, leg: Row, foot: Row, tilt: Quat, hip: Vec, reach: float, carriage: Carriage) -> Frame:
    """Where the ankle is, and how the sole is turned, when the clip's roll of the foot happens at `foot.now`."""
    now, scale, soft = foot.now, footing.scale, _SOFTNESS * reach * carriage.striding
    flat = multiply(unit_quat(now.normal[2], 0.0, -now.normal[0], 1.0 + now.normal[1]), yawed(now.yaw))
    sideways = 1.0 - carriage.striding  # Rolled that way in a stride, an edge of the sole would cut in.
    tilt = unit_quat(tilt[0] * carriage.roll, tilt[1] * sideways, tilt[2] * sideways, tilt[3])
    sole, pivot = multiply(flat, tilt), pivot_of(tilt, leg, scale)
    ground = add_scaled(vec(now.place), Y_AXIS, foot.lift), flat
    ankle = to_outer(ground, sub(pivot, rotate(tilt, add_scaled(pivot, Y_AXIS, -leg.drop * scale))))
    short = soft_max(distance(hip, ankle) - reach + _PUSH_OFF * soft, 0.0, _PUSH_OFF_WIDTH * soft)
    trailing = smoothstep(unrotate(yawed(now.yaw), sub(hip, ground[0]))[2] / (_TRAILING * reach))
    ball = to_outer(ground, (0.0, leg.hinge * scale, leg.ball * scale))
    room = max(_MOST_HEEL_RAISE + min(rotate(tilt, Z_AXIS)[1], 0.0), 0.0)
    angle = trailing * room * saturated(short / (distance(ball, ankle) * room + 1e-9))
    raising = slight_turn(rotate(flat, (angle, 0.0, 0.0)))
    return pick(angle > 0.0, (add(ball, rotate(raising, sub(ankle, ball))), multiply(raising, sole)), (ankle, sole))


@always_inline
def _midway(foot: Row) -> float:
    """1 in mid-swing, and 0 at its ends and on the ground."""
    return float(4.0 * foot.swing.share * (1.0 - foot.swing.share) * foot.swing.under_way)


@always_inline
def _drop_for(footing: Row, foot: Row, hip: Vec, ankle: Vec, reach: float, striding: float) -> float:
    """A foot in mid-stride asks for none, and falls short instead. One that steps in place does, or it would bob."""
    share, soft = pick(foot.swing.under_way, foot.swing.share, 1.0), _SOFTNESS * reach * striding
    widest = _WIDEST - _NARROWING * _midway(foot)
    across = min(distance((hip[0], ankle[1], hip[2]), ankle), widest * reach)
    coming_down = pick(foot.swing.under_way, _COMING_DOWN * foot.lift, 0.0)
    coming_down *= clamp((share - 0.5) * (1.0 / (0.5 - _REACHING)), 0.0, 1.0)
    setting_down = (footing.handover > 0.0) * (1.0 - footing.handover * (1.0 / HAND_BACK))  # After a get-up.
    coming_down += setting_down * max(
        foot.now.place[1] + foot.lift * footing.steered - foot.goal.place[1] - abs(foot.pivot_rise), 0.0
    )
    drop = min(
        soft_max(hip[1] - ankle[1] + coming_down - math.sqrt(reach * reach - across * across), 0.0, soft),
        _DEEPEST_DROP * reach,
    )
    reaching = _REACHING + (_REACHING_DOWN - _REACHING) * max(-foot.swing.climb, 0.0)
    minded = smoothstep(1.0 - share / _LETTING_GO) + smoothstep(1.0 - (1.0 - share) / reaching)
    in_place: float = (1.0 - striding) * (1.0 - abs(foot.swing.climb))
    return drop * (minded + (1.0 - minded) * in_place)


@always_inline
def _within_reach(foot: Row, hip: Vec, ankle: Vec, reach: float, striding: float) -> Vec:
    """A swinging foot neither snaps its knee straight, nor passes so near its hip that the knee whips round."""
    way, is_off = sub(ankle, hip), smoothstep(_midway(foot) / _JUST_OFF)
    soft = _SOFTNESS * reach * max(striding, abs(foot.swing.climb)) * _midway(foot)  # A stair takes a whole step.
    slack = _SLACK * soft
    foot.overstretch = pick(foot.swing.under_way, foot.overstretch, max(length(way) - reach, 0.0))
    crowding = soft_max(_MOST_FOLDED * reach - length(way), 0.0, _CROWDING_WIDTH * soft)
    lowering = -soft_max(-crowding, -_MOST_LOWERING * max(foot.room, 0.0), min(crowding, slack))
    lowering = max(lowering, is_off * min(way[1] + _UNDER_HIP * reach, crowding))
    way, foot.room = add_scaled(way, Y_AXIS, -lowering), foot.room - pick(foot.swing.under_way, lowering, 0.0)
    # Leaving the ground, a striding leg straightens rather than drag its foot. Up a stair the foot can rise instead.
    straightening = striding * (1.0 - max(foot.swing.climb, 0.0)) * (1.0 / _STRAIGHTEST - 1.0) * reach
    reach += (foot.swing.share < 0.5) * (1.0 - is_off) * max(straightening, foot.overstretch)
    most, (x, y, z) = -soft_max(-length(way), -reach, slack), way
    # Up a stair it falls short by rising. Drawn toward its hip, it would go into the riser.
    lowest = -math.sqrt(max(most * most - x * x - z * z, _UNDER_HIP * _UNDER_HIP * reach * reach))
    way = x, y + max(foot.swing.climb, 0.0) * max(lowest - y, 0.0), z
    away = length(way)
    return pick(foot.swing.under_way, add_scaled(hip, way, pick(away > most, most / away, 1.0)), ankle)


@always_inline
def turned_locally(node: Row, found: Quat, wanted: Quat) -> Quat:
    """The local rotation that takes a bone from one rotation in the world to another."""
    return unit_quat(*multiply(quat_at(node.local, 3), multiply(inverse(found), wanted)))


@always_inline
def _moved_locally(node: Row, wanted: Frame) -> Frame:
    (position, rotation), found = frame(node.local), frame(node.world)
    way = rotate(rotation, to_inner(found, wanted[0]))
    return add_scaled(position, way, node.local[7] / node.world[7]), turned_locally(node, found[1], wanted[1])


@always_inline
def _direction(way: Vec, fallback: Vec) -> Vec:
    """As `unit`, for lanes."""
    size = length(way)
    return pick(size > 1e-12, scaled(way, 1.0 / size), fallback)


@always_inline
def _swing_to(start: Vec, end: Vec, size: float) -> Quat:
    """The least turn between two vectors whose length is `size`."""
    x, y, z = cross(start, end)
    return unit_quat(x, y, z, size * size + dot(start, end) + 1e-12)


@always_inline
def _steadied(footing: Row, foot: Row, thigh: Vec, dt: float) -> Vec:
    """A knee whips round as a fast foot passes under it. It lags a little instead, as far as the foot has room.

    So does one that is adopted straight, since the least drop of the pelvis takes that far.
    """
    adopting = footing.handover * (1.0 / HAND_BACK)
    lag, room = max(_KNEE_LAG * _midway(foot), _ADOPTED_LAG * adopting), _LAG_ROOM * foot.room * foot.swing.under_way
    room = max(room, _ADOPTED_ROOM * adopting * footing.leg_length * footing.scale)
    back = scaled(sub(vec(foot.thigh), thigh), lag / (lag + dt))
    lagging = add_scaled(thigh, back, room / math.sqrt(room * room + dot(back, back)))
    lagging = scaled(lagging, math.sqrt(dot(thigh, thigh) / (dot(lagging, lagging) + 1e-30)))
    thigh = pick(room > 0.0, lagging, thigh)
    put(foot.thigh, thigh)
    return thigh


@always_inline
def _knee_turn(foot: Row, side: int, turned: float) -> float:
    """About Y, for a foot that is turned so far from where the clip points it."""
    turn, inward = way_of(turned)[0], _KNEE_IN + (_KNEE_IN_SWING - _KNEE_IN) * _midway(foot)
    return turn * pick((turn > 0.0) == (side > 0), inward, _KNEE_FOLLOWS)


@always_inline
def _bent(
    footing: Row, limb: Limb, foot: Row, ankle: Vec, yaw: float, turn: float, dt: float
) -> tuple[Quat, Quat, Vec, Vec]:
    """How the thigh and the shin turn, and where the knee and the ankle come to be.

    `yaw` is the way that the foot points in `limb`, and `turn` how far from that the knee is to point.
    """
    hip, thigh, shin = limb.hip[0], sub(limb.knee[0], limb.hip[0]), sub(limb.ankle[0], limb.knee[0])
    upper, lower, wanted, (x, _, z) = length(thigh), length(shin), sub(ankle, hip), way_of(yaw)
    swivel, hinge, away = yawed(turn), cross(thigh, shin), length(wanted)
    hinge = rotate(swivel, add_scaled(hinge, (z, 0.0, -x), max(_CLEAR_BEND * upper * lower - length(hinge), 0.0)))
    along, span = scaled(wanted, 1.0 / (away + 1e-12)), clamp(away, abs(upper - lower) + 1e-9, upper + lower)
    down = (upper * upper - lower * lower + span * span) / (2.0 * span)
    out = _direction(cross(along, hinge), (x, 0.0, z))
    to_knee = add_scaled(scaled(along, down), out, math.sqrt(max(upper * upper - down * down, 0.0)))
    to_knee = _steadied(footing, foot, to_knee, dt)
    to_ankle = scaled(_direction(sub(scaled(along, span), to_knee), along), lower)
    first = multiply(_swing_to(rotate(swivel, thigh), to_knee, upper), swivel)
    second = multiply(_swing_to(rotate(first, shin), to_ankle, lower), first)
    return first, second, add(hip, to_knee), add(hip, add(to_knee, to_ankle))


@inline
def _bend(
    nodes: Nodes, footing: Row, side: int, goal: Frame, yaw: float, move: Frame, twist: float, dt: float
) -> BentLeg:
    """The pelvis makes `move`. The leg is solved where it was before that, which is less work."""
    leg, foot, (ankle, sole) = footing.legs[side], footing.feet[side], goal
    limb, knee_turn = _read_limb(nodes, leg), _knee_turn(foot, side, foot.now.yaw - yaw - twist)
    first, second, knee, ankle = _bent(footing, limb, foot, to_inner(move, ankle), yaw, knee_turn, dt)
    thigh, shin = multiply(first, limb.hip[1]), multiply(second, limb.knee[1])
    wanted = multiply(sole, inverse(quat(leg.turn)))
    end = multiply(inverse(move[1]), wanted)
    rotations = (
        turned_locally(nodes[leg.upper], limb.hip[1], thigh),
        turned_locally(nodes[leg.lower], multiply(first, limb.knee[1]), shin),
        turned_locally(nodes[leg.foot], multiply(second, limb.ankle[1]), end),
    )
    return BentLeg(Limb((limb.hip[0], thigh), (knee, shin), (ankle, end)), rotations, limb.ankle[1], wanted)


@always_inline
def _drop_pelvis(footing: Row, height: float, aims: tuple[_Aim, _Aim], carriage: Carriage, dt: float) -> float:
    """`height` is that of the animated hips."""
    grounded, striding = carriage.grounded, carriage.striding
    soft = _SOFTNESS * aims[0].reach * striding
    last = pick(footing.adopted, height - footing.hips_height, footing.drop)
    settling = pick(footing.adopted, _SETTLING_SECONDS, footing.settling)
    # With both feet on ground that is higher than its level, it stands on that.
    higher = max(min(footing.feet[0].now.place[1], footing.feet[1].now.place[1]) - footing.level, 0.0)
    drop = eased(last, -higher * grounded, _RISE_SECONDS, dt)
    for side in range(2):
        socket, reach, (ankle, _) = aims[side]
        needed = _drop_for(
            footing, footing.feet[side], add_scaled(socket, Y_AXIS, max(-drop, 0.0)), ankle, reach, striding
        )
        drop = pick(needed > 0.0, soft_max(drop, needed + min(drop, 0.0), min(0.25 * soft, needed)), drop)
    most = _SETTLING_SPEED * aims[0].reach * dt
    drop = pick(last > _DEEP_DROP * aims[0].reach, max(drop, last - most), drop)
    footing.settling = pick(settling > 0.0, max(settling - dt, pick(abs(drop - last) > most, dt, 0.0)), 0.0)
    footing.drop = drop = pick(settling > 0.0, clamp(drop, last - most, last + most), drop)
    return drop


@always_inline
def _borne_aside(footing: Row, side: int) -> Vec:
    foot = footing.feet[side]
    forward = _ONTO_BALL * footing.stature * footing.scale * foot.goal.on_ball
    return add_scaled(vec(foot.aside), way_of(foot.goal.yaw), forward)


@always_inline
def _sway(footing: Row, striding: float, dt: float) -> Vec:
    """Feet that stand on a tread may be a hand's length from their usual places. At rest, its weight goes over them."""
    aside = add(_borne_aside(footing, 0), _borne_aside(footing, 1))
    aside = scaled(aside, 0.5 * smoothstep(1.0 - 2.0 * striding) * footing.steered)
    sway = add_scaled(vec(footing.sway), sub(aside, vec(footing.sway)), share_of_gap(_SWAY_SECONDS, dt))
    sway = scaled(sway, 1.0 * (dot(sway, sway) > 1e-12))
    put(footing.sway, sway)
    return sway


@inline
def _aim(nodes: Nodes, footing: Row, side: int, tread: Tread, move: Frame, carriage: Carriage) -> _Aim:
    leg, foot, (base, yaw, tilt) = footing.legs[side], footing.feet[side], tread
    put(foot.seen, base)
    foot.seen_yaw, limb = yaw, _read_limb(nodes, leg)
    socket, reach = to_outer(move, limb.hip[0]), _reach_of(limb, carriage.striding)
    return _Aim(socket, reach, _ankle_goal(footing, leg, foot, tilt, socket, reach, carriage))


@inline
def _reachable(foot: Row, aim: _Aim, drop: float, striding: float) -> Frame:
    return _within_reach(foot, add_scaled(aim.socket, Y_AXIS, -drop), aim.ankle[0], aim.reach, striding), aim.ankle[1]


@inline
def bend_legs(nodes: Nodes, footing: Row, treads: tuple[Tread, Tread], carriage: Carriage, dt: float) -> BentLegs:
    """`treads` are the animated ones, and the nodes must still be as `refresh_legs` left them. None is written."""
    hips, turn = frame(nodes[footing.hips].world), multiply(slight_turn(carriage.lean), yawed(carriage.twist))
    shift = add_scaled(_sway(footing, carriage.striding, dt), Y_AXIS, -carriage.sink)
    leaning = add(sub(hips[0], rotate(turn, hips[0])), shift), turn
    aims = _aim(nodes, footing, 0, treads[0], leaning, carriage), _aim(nodes, footing, 1, treads[1], leaning, carriage)
    drop = _drop_pelvis(footing, hips[0][1], aims, carriage, dt)
    move = add_scaled(leaning[0], Y_AXIS, -drop), turn
    left = _reachable(footing.feet[0], aims[0], drop, carriage.striding)
    right = _reachable(footing.feet[1], aims[1], drop, carriage.striding)
    legs = (
        _bend(nodes, footing, 0, left, treads[0][1], move, carriage.twist, dt),
        _bend(nodes, footing, 1, right, treads[1][1], move, carriage.twist, dt),
    )
    footing.placed, footing.adopted, moved = True, False, chain(move, hips)
    footing.handover = max(footing.handover - dt, 0.0)
    return BentLegs(move, moved, _moved_locally(nodes[footing.hips], moved), carriage.twist, legs)
