"""Bending the legs to the feet: the pelvis drops until both can reach, and each is then solved as two bones."""

import math
from typing import NamedTuple

from poseblend.scene.animation.shifting import Playing, in_actor_space, is_animated, shift_pose
from poseblend.scene.animation.soles import Tread, pivot_of
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import refresh_below, set_local, world_frame, world_to_local
from poseblend.scene.kernel import Row, always_inline, inline, out_of_line
from poseblend.scene.maths.approximate import saturated, slight_turn, unit_quat, way_of, yawed
from poseblend.scene.maths.easing import eased, soft_max
from poseblend.scene.maths.poses import Frame, chain, frame, pose, to_inner, to_outer
from poseblend.scene.maths.quaternions import (
    Quat,
    about_y,
    from_turn,
    inverse,
    multiply,
    normalized,
    quat,
    quat_at,
    rotate,
    unrotate,
)
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    cross,
    distance,
    dot,
    length,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
    vec_at,
)

_STRAIGHTEST = 0.985  # Of a leg's length. It is stretched no further, unless it stands so in its clip.
_SOFTNESS = 0.05  # Of a leg's length. Limits are rounded off over this, or a straightening knee would snap.
# In units of that softness.
_PUSH_OFF, _PUSH_OFF_WIDTH = 2.3, 4.0  # A trailing heel rises so far short of a straight leg, and so gradually.
_SLACK, _CROWDING_WIDTH = 3.0, 4.5  # In mid-swing: the rounding of a straight leg, and of a folded one.
_LETTING_GO, _REACHING = 0.3, 0.37  # The first and the last share of a swing, in which the pelvis minds that foot.
_DEEPEST_DROP, _WIDEST = 0.45, 0.8  # Of a leg's length: the most that the pelvis drops, and for how far off a foot,
_NARROWING = 0.24  # which in mid-swing is so much less.
_COMING_DOWN = 0.75  # The share of a landing foot's height that the pelvis drops ahead of time.
_MOST_FOLDED = 0.5  # Of a leg's length, from hip to ankle.
_MOST_LOWERING = 0.55  # The share of its height that a foot gives up for that,
_UNDER_HIP = 0.35  # unless it would be less than this many leg lengths under its hip.
_JUST_OFF = 0.6  # Of `_midway`. Nearer to the ground, these limits let go, since a planted foot has none.
_KNEE_LAG, _LAG_ROOM = 0.012, 0.6  # Seconds in mid-swing, and at most this share of the foot's height.
_RISE_SECONDS = 0.1  # The time constant with which the pelvis comes back up.
_SETTLING_SECONDS, _SETTLING_SPEED = 0.1, 0.8  # After a get-up, it moves at no more leg lengths a second than this.
_MOST_HEEL_RAISE = 0.8  # Radians. A trailing foot goes up on its toes before the pelvis drops.
_TRAILING = 0.34  # Of a leg's length: this far behind its hip, a foot does so in full.
_CLEAR_BEND = 0.3  # The sine of a knee's angle. One that is straighter bends the way that its foot points.
_KNEE_FOLLOWS = 0.8  # The share of a foot's first turn that its knee makes,
_KNEE_IN, _KNEE_IN_SWING = 0.55, -0.25  # or toward the other leg: on the ground, and in mid-swing, when it turns away.


class Limb(NamedTuple):
    hip: Frame
    knee: Frame
    ankle: Frame


class Carriage(NamedTuple):
    """How the trunk is to be carried."""

    grounded: bool
    lean: Vec  # A turn of the hips.
    twist: float  # Radians that they turn about Y besides, which the spine turns back.
    sink: float  # Metres.
    roll: float  # The share of the clip's roll from heel to toe that the feet make.
    striding: float  # From 0, at which a pose that fits the ground is left as it is, to 1.


@always_inline
def can_bend(nodes: Nodes, footing: Row) -> bool:
    """Whether its legs are there, and no other owner has them."""
    free = footing.has_legs and is_animated(nodes[footing.hips])
    for side in range(2 if free else 0):
        leg = footing.legs[side]
        free &= is_animated(nodes[leg.upper]) and is_animated(nodes[leg.lower]) and is_animated(nodes[leg.foot])
    return bool(free)


@always_inline
def _read_limb(nodes: Nodes, leg: Row) -> Limb:
    """`animated_treads` has brought the foot up to date, and so all that it hangs from."""
    if leg.toes >= 0:
        refresh_below(nodes, leg.foot, leg.toes)
    if leg.loose:
        return Limb(world_frame(nodes, leg.upper), world_frame(nodes, leg.lower), world_frame(nodes, leg.foot))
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
    trailing = (
        smoothstep(unrotate(yawed(now.yaw), sub(hip, ground[0]))[2] / (_TRAILING * reach)) if short > 0.0 else 0.0
    )
    if trailing > 0.0:
        ball = to_outer(ground, (0.0, leg.hinge * scale, leg.ball * scale))
        room = max(_MOST_HEEL_RAISE + min(rotate(tilt, Z_AXIS)[1], 0.0), 0.0)
        angle = trailing * room * saturated(short / (distance(ball, ankle) * room + 1e-9))
        raising = slight_turn(rotate(flat, (angle, 0.0, 0.0)))
        return add(ball, rotate(raising, sub(ankle, ball))), multiply(raising, sole)
    return ankle, sole


@always_inline
def _midway(foot: Row) -> float:
    """1 in mid-swing, and 0 at its ends and on the ground."""
    return float(4.0 * foot.swing.share * (1.0 - foot.swing.share) * foot.swing.under_way)


@always_inline
def _drop_for(foot: Row, hip: Vec, ankle: Vec, reach: float, soft: float) -> float:
    """A foot in mid-swing asks for none. It falls short instead."""
    share = foot.swing.share if foot.swing.under_way else 1.0
    widest = _WIDEST - _NARROWING * _midway(foot)
    across = min(distance((hip[0], ankle[1], hip[2]), ankle), widest * reach)
    coming_down = _COMING_DOWN * foot.lift if foot.swing.under_way and share > 0.5 else 0.0
    drop = min(
        soft_max(hip[1] - ankle[1] + coming_down - math.sqrt(reach * reach - across * across), 0.0, soft),
        _DEEPEST_DROP * reach,
    )
    return drop * (smoothstep(1.0 - share / _LETTING_GO) + smoothstep(1.0 - (1.0 - share) / _REACHING))


@always_inline
def _within_reach(foot: Row, hip: Vec, ankle: Vec, reach: float, soft: float) -> Vec:
    """A swinging foot neither snaps its knee straight, nor passes so near its hip that the knee whips round."""
    way, soft, is_off = sub(ankle, hip), soft * _midway(foot), smoothstep(_midway(foot) / _JUST_OFF)
    slack = _SLACK * soft
    crowding = soft_max(_MOST_FOLDED * reach - length(way), 0.0, _CROWDING_WIDTH * soft)
    lowering = -soft_max(-crowding, -_MOST_LOWERING * max(foot.room, 0.0), min(crowding, slack))
    lowering = max(lowering, is_off * min(way[1] + _UNDER_HIP * reach, crowding))
    way, foot.room = add_scaled(way, Y_AXIS, -lowering), foot.room - lowering
    reach *= 1.0 + (foot.swing.share < 0.5) * (1.0 - is_off) * (1.0 / _STRAIGHTEST - 1.0)
    return add(hip, capped(way, -soft_max(-length(way), -reach, slack)))


@out_of_line
def _put_in_world(nodes: Nodes, row: int, world: Frame, tick: int) -> None:
    converted, local = world_to_local(nodes, row, world, vec_at(nodes[row].local, 7))
    if converted:
        set_local(nodes[row], (local[0], normalized(local[1]), local[2]), tick)


@always_inline
def _turn_bone(node: Row, found: Quat, wanted: Quat, tick: int) -> None:
    """Both rotations are in the world."""
    position, rotation, scale = pose(node.local)
    set_local(node, (position, unit_quat(*multiply(rotation, multiply(inverse(found), wanted))), scale), tick)


@always_inline
def _swing_to(start: Vec, end: Vec, size: float) -> Quat:
    """The least turn between two vectors whose length is `size`."""
    x, y, z = cross(start, end)
    return unit_quat(x, y, z, size * size + dot(start, end) + 1e-12)


@always_inline
def _steadied(foot: Row, thigh: Vec, dt: float) -> Vec:
    """A knee whips round as a fast foot passes under it. It lags a little instead, as far as the foot has room."""
    if foot.swing.under_way and foot.room > 0.0:
        lag = _KNEE_LAG * _midway(foot)
        back, room = scaled(sub(vec(foot.thigh), thigh), lag / (lag + dt)), _LAG_ROOM * foot.room
        lagging = add_scaled(thigh, back, room / math.sqrt(room * room + dot(back, back)))
        thigh = scaled(lagging, math.sqrt(dot(thigh, thigh) / (dot(lagging, lagging) + 1e-30)))
    put(foot.thigh, thigh)
    return thigh


@always_inline
def _knee_turn(foot: Row, side: int, turned: float) -> float:
    """About Y, for a foot that is turned so far from where the clip points it."""
    turn, inward = way_of(turned)[0], _KNEE_IN + (_KNEE_IN_SWING - _KNEE_IN) * _midway(foot)
    return turn * (inward if (turn > 0.0) == (side > 0) else _KNEE_FOLLOWS)


@always_inline
def _bent(limb: Limb, foot: Row, ankle: Vec, yaw: float, turn: float, dt: float) -> tuple[Quat, Quat, Vec, Vec]:
    """How the thigh and the shin turn, and where the knee and the ankle come to be.

    `yaw` is the way that the foot points in `limb`, and `turn` how far from that the knee is to point.
    """
    hip, thigh, shin = limb.hip[0], sub(limb.knee[0], limb.hip[0]), sub(limb.ankle[0], limb.knee[0])
    upper, lower, wanted, (x, _, z) = length(thigh), length(shin), sub(ankle, hip), way_of(yaw)
    swivel, hinge, away = yawed(turn), cross(thigh, shin), length(wanted)
    hinge = rotate(swivel, add_scaled(hinge, (z, 0.0, -x), max(_CLEAR_BEND * upper * lower - length(hinge), 0.0)))
    along, span = scaled(wanted, 1.0 / (away + 1e-12)), clamp(away, abs(upper - lower) + 1e-9, upper + lower)
    down = (upper * upper - lower * lower + span * span) / (2.0 * span)
    out = unit(cross(along, hinge), (x, 0.0, z))
    to_knee = add_scaled(scaled(along, down), out, math.sqrt(max(upper * upper - down * down, 0.0)))
    to_knee = _steadied(foot, to_knee, dt)
    to_ankle = scaled(unit(sub(scaled(along, span), to_knee), along), lower)
    first = multiply(_swing_to(rotate(swivel, thigh), to_knee, upper), swivel)
    second = multiply(_swing_to(rotate(first, shin), to_ankle, lower), first)
    return first, second, add(hip, to_knee), add(hip, add(to_knee, to_ankle))


@always_inline
def _bend(
    nodes: Nodes, leg: Row, limb: Limb, move: Frame, sole: Quat, bent: tuple[Quat, Quat, Vec, Vec], tick: int
) -> None:
    """The pelvis has made `move` since `limb` was read. The leg is solved as it was before, since that is less work."""
    first, second, knee, ankle = bent
    thigh, shin = multiply(first, limb.hip[1]), multiply(second, limb.knee[1])
    foot = multiply(inverse(move[1]), multiply(sole, inverse(quat(leg.turn))))
    if leg.loose or nodes[leg.foot].skewed:
        _put_in_world(nodes, leg.upper, chain(move, (limb.hip[0], thigh)), tick)
        _put_in_world(nodes, leg.lower, chain(move, (knee, shin)), tick)
        _put_in_world(nodes, leg.foot, chain(move, (ankle, foot)), tick)
    else:
        _turn_bone(nodes[leg.upper], limb.hip[1], thigh, tick)
        _turn_bone(nodes[leg.lower], multiply(first, limb.knee[1]), shin, tick)
        _turn_bone(nodes[leg.foot], multiply(second, limb.ankle[1]), foot, tick)


@inline
def _lay_toes(nodes: Nodes, footing: Row, leg: Row, foot: Row, found: Quat, wanted: Quat, tick: int) -> None:
    """Bend them up, as far as they would be in the ground. The rotations are the foot's, before and after the IK."""
    toes = multiply(multiply(wanted, inverse(found)), quat_at(nodes[leg.toes].world, 3))
    ahead, normal = rotate(multiply(toes, quat(leg.toes_turn)), Z_AXIS), vec(foot.now.normal)
    sole = multiply(wanted, quat(leg.turn))
    room = min(0.5 * max(foot.room, 0.0) / ((leg.tip - leg.ball) * footing.scale), 1.0)
    pitch = math.atan2(-dot(ahead, normal), dot(ahead, cross(rotate(sole, X_AXIS), normal)))
    excess = pitch - math.asin(room) if room < 1.0 else 0.0
    if excess > 0.0:
        raising = from_turn(rotate(sole, (-excess * (1.0 - smoothstep(4.0 * room - 3.0)), 0.0, 0.0)))
        if nodes[leg.toes].skewed:
            _put_in_world(nodes, leg.toes, (world_frame(nodes, leg.toes)[0], multiply(raising, toes)), tick)
        else:
            _turn_bone(nodes[leg.toes], toes, multiply(raising, toes), tick)


@inline
def pose_legs(
    nodes: Nodes, footing: Row, playing: Playing, treads: tuple[Tread, Tread], carriage: Carriage, dt: float, tick: int
) -> None:
    """`treads` are the animated ones, which the nodes must still have."""
    hips, limbs = (
        frame(nodes[footing.hips].world),
        (_read_limb(nodes, footing.legs[0]), _read_limb(nodes, footing.legs[1])),
    )
    turn = slight_turn(carriage.lean)
    turn = multiply(turn, about_y(carriage.twist)) if carriage.twist != 0.0 else turn
    move = add_scaled(sub(hips[0], rotate(turn, hips[0])), Y_AXIS, -carriage.sink), turn
    sockets = to_outer(move, limbs[0].hip[0]), to_outer(move, limbs[1].hip[0])
    reaches = _reach_of(limbs[0], carriage.striding), _reach_of(limbs[1], carriage.striding)
    soft = _SOFTNESS * reaches[0] * carriage.striding
    goals = (
        _ankle_goal(footing, footing.legs[0], footing.feet[0], treads[0][2], sockets[0], reaches[0], carriage),
        _ankle_goal(footing, footing.legs[1], footing.feet[1], treads[1][2], sockets[1], reaches[1], carriage),
    )
    if footing.adopted:
        footing.drop, footing.settling = hips[0][1] - footing.hips_height, _SETTLING_SECONDS
    # With both feet on ground that is higher than its level, it stands on that.
    higher = max(min(footing.feet[0].now.place[1], footing.feet[1].now.place[1]) - footing.level, 0.0)
    drop = eased(footing.drop, -higher * carriage.grounded, _RISE_SECONDS, dt)
    for side in range(2):
        hip = add_scaled(sockets[side], Y_AXIS, max(-drop, 0.0))
        needed = _drop_for(footing.feet[side], hip, goals[side][0], reaches[side], soft)
        if needed > 0.0:
            drop = soft_max(drop, needed + min(drop, 0.0), min(0.25 * soft, needed))
    if footing.settling > 0.0:
        most = _SETTLING_SPEED * reaches[0] * dt
        footing.settling = max(footing.settling - dt, dt if abs(drop - footing.drop) > most else 0.0)
        drop = clamp(drop, footing.drop - most, footing.drop + most)
    footing.drop, move = drop, (add_scaled(move[0], Y_AXIS, -drop), turn)

    if footing.whole:
        _put_in_world(nodes, footing.hips, chain(move, hips), tick)
    else:
        shift_pose(nodes, playing, in_actor_space(nodes, footing.node, move), tick)
    if carriage.twist != 0.0 and footing.spine >= 0 and is_animated(nodes[footing.spine]):
        place, rotation = world_frame(nodes, footing.spine)
        _put_in_world(nodes, footing.spine, (place, multiply(about_y(-carriage.twist), rotation)), tick)
    for side in range(2):
        leg, foot, yaw, (ankle, sole) = footing.legs[side], footing.feet[side], treads[side][1], goals[side]
        if foot.swing.under_way:
            ankle = _within_reach(foot, add_scaled(sockets[side], Y_AXIS, -drop), ankle, reaches[side], soft)
        knee_turn = _knee_turn(foot, side, foot.now.yaw - yaw - carriage.twist)
        bent = _bent(limbs[side], foot, to_inner(move, ankle), yaw, knee_turn, dt)
        _bend(nodes, leg, limbs[side], move, sole, bent, tick)
        if leg.toes >= 0 and is_animated(nodes[leg.toes]):
            _lay_toes(nodes, footing, leg, foot, limbs[side].ankle[1], multiply(sole, inverse(quat(leg.turn))), tick)
        foot.seen[0], foot.seen[1], foot.seen[2] = treads[side][0]
        foot.seen_yaw = treads[side][1]
    footing.placed, footing.adopted = True, False
