"""The pose that a falling character makes for: by which of its sides will land, how soon, and whether it is down."""

import math
from typing import NamedTuple

from poseblend.physics.articulation.records import Links, Ragdolls
from poseblend.physics.characters.behaviours.anatomy import (
    HAND,
    LOWER_ARM,
    OTHER,
    UPPER_ARM,
    UPPER_LEG,
    aimed_arm,
    pace_of,
    posed,
    seen_from_shoulder,
    trunk_axes,
    within_limits,
)
from poseblend.physics.characters.behaviours.protect.landing import Landing, find_landing
from poseblend.physics.characters.behaviours.protect.poses import (
    BACKWARD,
    DROPPING,
    FLAILING,
    FORWARD,
    ON_SIDE,
    PRONE,
    SIDEWAYS,
    SUPINE,
)
from poseblend.physics.characters.behaviours.protect.records import Protecting
from poseblend.physics.level.survey import Nearby, Surfaces
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.quaternions import Quat, normalized, put_quat, quat, slerp, turn_between, turned, unrotate
from poseblend.scene.maths.vectors import (
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    dot,
    lerp,
    put,
    rejected,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
    vec_at,
)

# Seconds are those of a person's size.
_REACTION, _EASING = 0.07, 0.04  # Seconds over which it starts to move, and the time constant of its targets.
_GIVE_OVER = 0.05  # Seconds down, by which its limbs stop pushing back.
_LIE_FROM, _LIE_OVER = 0.05, 0.7  # Seconds down, from which it makes for a lying pose, and over how many more.
_HORIZON = 0.9  # Seconds that it looks ahead.
_CHEST_SHARE, _FASTEST_CHEST = 0.7, 1.5  # Of the chest's own motion, what counts toward where it lands; and m/s.
_DROP_FROM, _DROP_OVER = 0.4, 0.3  # Seconds to the landing, from which it is in a long drop,
_AIRBORNE_SECONDS = 0.25  # once it has touched nothing for so long.
_FEET_FIRST_FROM, _FEET_FIRST_OVER = 0.85, 0.1  # Cosines. One that will land on its feet stays so to the end.
_FLAIL_RATE = 8.0  # rad/s.
_LEG_REACH = 0.6  # Radians by which the thighs then turn toward the landing.
_ARMS_OUT = 0.7  # The share by which its arms are then held out, and do not reach.
_FORWARD_BIAS = 0.1  # One that drops straight down makes ready to go onto its hands.
_LEAST_DEPTH = 0.2  # Heights. An arm aims as if the ground were at least this far.
_LEAD = 0.85  # Hands aim this share of the way along the ground to where the chest would land,
_SPREAD = 0.2  # and this much outward for each unit of that way.
_ELBOW, _FLARE = 0.48, 0.2  # Radians that a reaching arm is bent by, and how far out that elbow turns.
_WRIST, _PRONATION = 0.55, 0.6  # Radians that turn a palm to the ground.
_BLOCKED_FROM, _BLOCKED_OVER = 0.35, 0.4  # How far across and behind its body an arm gives up reaching.
_BEHIND = 0.5  # What a reach behind counts for in that, beside one across.


class Brace(NamedTuple):
    """What the joints' targets are made from."""

    toward: Vec  # The landing, as a unit vector to the left, up and forward of the trunk.
    reach: Vec  # The way that the hands go, in the world.
    dropping: float  # Shares, from 0 to 1.
    lying: float


@inline
def _velocity_of_chest(own: Row, ragdoll: Row, links: Links) -> Vec:
    """With the blows that it is about to take, and less the whip of its spine."""
    momentum = ZERO
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        momentum = add(add_scaled(momentum, vec(limb.linear), links[index].mass), vec(limb.impulse))
    whole = scaled(momentum, 1.0 / ragdoll.mass)
    chest = ragdoll.limbs[own.anatomy.chest]
    ahead = sub(add_scaled(vec(chest.linear), vec(chest.impulse), 1.0 / links[own.anatomy.chest].mass), whole)
    return add_scaled(whole, capped(ahead, _FASTEST_CHEST * pace_of(ragdoll.height)), _CHEST_SHARE)


@inline
def _brace_for(own: Row, ragdoll: Row, landing: Landing) -> Brace:
    depth = max(-dot(landing.way, landing.normal), _LEAST_DEPTH * ragdoll.height)
    along, down = rejected(landing.way, landing.normal), scaled(landing.normal, -1.0)
    lying = smoothstep((own.down_time - _LIE_FROM) / _LIE_OVER)
    way = lerp(unit(add_scaled(along, down, depth), down), scaled(vec(ragdoll.up), -1.0), lying)
    toward = unrotate(trunk_axes(own.anatomy, ragdoll), unit(way, down))
    dropping = smoothstep((landing.seconds / pace_of(ragdoll.height) - _DROP_FROM) / _DROP_OVER)
    dropping = max(dropping, smoothstep((-toward[1] - _FEET_FIRST_FROM) / _FEET_FIRST_OVER))
    dropping *= smoothstep(own.air_time / _AIRBORNE_SECONDS)
    return Brace(toward, unit(add_scaled(scaled(along, _LEAD), down, depth), down), dropping, lying)


@inline
def _angles(poses: Floats2, pose: int, role: Row, near: int) -> Vec:
    """A part's angles in a pose that is toward the side `near`."""
    flex, twist, side = vec_at(poses[pose], 6 * role.part + (3 if role.side == -near else 0))
    mirror = role.side if role.side else near
    return flex, mirror * twist, mirror * side


@inline
def _by_direction(own: Row, poses: Floats2, role: Row, toward: Vec, front: int, back: int, side: int) -> Vec:
    left, forward = toward[0], toward[2] + _FORWARD_BIAS
    lengthwise = _angles(poses, front if forward > 0.0 else back, role, own.lead)
    sideways = _angles(poses, side, role, 1 if left > 0.0 else -1)
    return lerp(lengthwise, sideways, left * left / max(left * left + forward * forward, 1e-9))


@inline
def _in_a_drop(own: Row, poses: Floats2, role: Row, toward: Vec) -> Vec:
    angles = _angles(poses, DROPPING, role, own.lead)
    angles = add_scaled(angles, _angles(poses, FLAILING, role, own.lead), math.sin(_FLAIL_RATE * own.age))
    return add_scaled(angles, (toward[2], 0.0, toward[0]), -_LEG_REACH if role.part == UPPER_LEG else 0.0)


@inline
def _reaching(own: Row, ragdoll: Row, links: Links, role: Row, brace: Brace, otherwise: Quat) -> Quat:
    """For a part of an arm: toward the ground, with the elbow a little bent so that it can give."""
    upper = own.anatomy.arms[0 if role.side > 0 else 1, 0]
    if upper == 0:
        return otherwise
    out, up, forward = seen_from_shoulder(own.anatomy.roles[upper], ragdoll.limbs[links[upper].parent], brace.reach)
    way = unit((out + _SPREAD, up, forward), Z_AXIS)
    blocked = smoothstep((-way[0] - _BEHIND * way[2] - _BLOCKED_FROM) / _BLOCKED_OVER)
    if role.part == UPPER_ARM:
        rotation = aimed_arm(role, way, 0.5 * _ELBOW, _FLARE)
    elif role.part == LOWER_ARM:
        rotation = posed(role, (_ELBOW, role.side * _PRONATION, 0.0))
    else:
        rotation = posed(role, (0.0, 0.0, role.side * _WRIST))
    return slerp(otherwise, rotation, (1.0 - blocked) * (1.0 - _ARMS_OUT * brace.dropping))


@inline
def _goal(own: Row, ragdoll: Row, links: Links, poses: Floats2, index: int, brace: Brace) -> Quat:
    role = own.anatomy.roles[index]
    falling = _by_direction(own, poses, role, brace.toward, FORWARD, BACKWARD, SIDEWAYS)
    rotation = posed(role, lerp(falling, _in_a_drop(own, poses, role, brace.toward), brace.dropping))
    if UPPER_ARM <= role.part <= HAND:
        rotation = _reaching(own, ragdoll, links, role, brace, rotation)
    if role.part >= UPPER_ARM:  # A limb that has given does not spring back.
        rotation = slerp(rotation, quat(ragdoll.limbs[index].relative), smoothstep(own.down_time / _GIVE_OVER))
    lying = posed(role, _by_direction(own, poses, role, brace.toward, PRONE, SUPINE, ON_SIDE))
    return within_limits(links[index], slerp(rotation, lying, brace.lying))


@kernel
def move_targets(
    nodes: Nodes,
    protecting: Protecting,
    ragdolls: Ragdolls,
    rows: Ints,
    all_links: Links,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    found: Ints,
    poses: Floats2,
    gravity: Floats,
    dt: float,
) -> None:
    """Each target eases toward its goal, so that no change of mind shows as a jerk."""
    level = Nearby(surfaces, data, found)
    for row in rows:
        own, ragdoll = protecting[row], ragdolls[row]
        links, pace = all_links[ragdoll.links :], pace_of(ragdoll.height)
        start, velocity = vec(ragdoll.limbs[own.anatomy.chest].centre), _velocity_of_chest(own, ragdoll, links)
        landing = find_landing(nodes, tree, order, level, ragdoll, start, velocity, vec(gravity), _HORIZON * pace)
        brace = _brace_for(own, ragdoll, landing)
        rate = smoothstep((own.age + dt / pace) / _REACTION) * (1.0 - math.exp(-dt / (_EASING * pace))) / dt
        for index in range(1, ragdoll.count):
            target = own.targets[index]
            rotation = normalized(turned(quat(target.rotation), scaled(vec(target.spin), dt)))
            put_quat(target.rotation, rotation)
            if own.anatomy.roles[index].part != OTHER:
                put(target.spin, scaled(turn_between(rotation, _goal(own, ragdoll, links, poses, index, brace)), rate))
