"""The least change to a pose that moves some of its points as asked: projected Gauss-Seidel on the linearised pose.

A joint gives way in inverse proportion to the inertia that it carries, so a hand yields before an arm, and an arm
before the trunk. Each character's pose is in its limbs' `shown`.
"""

import math
from typing import Annotated

from poseblend.physics.articulation.angles import from_angles, joint_angles
from poseblend.physics.articulation.records import Links
from poseblend.physics.characters.behaviours.get_up.records import Posed
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.quaternions import Quat, inverse, multiply, put_quat, quat, quat_at, to_turn, unrotate
from poseblend.scene.maths.vectors import Vec, add_scaled, clamp, cross, distance, dot, lerp, put, scaled, sub, vec
from poseblend.scene.storage.table import struct

MOST_NUDGES = 384
_SWEEPS, _SETTLED = 14, 2e-5  # The second is in heights.
_LEAST_INERTIA = 1.4e-4  # In the body's mass times its height squared.
_FREE_RANGE = 0.6  # Radians to each side. An axis with less is stiffer, so that a knee stays a hinge.
_PAST_CLIP = 0.05  # Radians that a joint may go beyond a clip that is itself past a limit.
_MOST_TURN = 0.06  # Radians about each axis in one pass. With more, a hand that slips off an edge would flick.
# The clip can carry a corrected joint past a limit. Beyond so many radians it returns, by this share in a pass.
_LEEWAY, _RETURN, _MOST_RETURN = 0.1, 0.08, 0.012
_SHORTEST_LEVER = 0.35  # Of a limb's span. A nudge nearer to its joint moves its parent, or the far end would flick.
_FIRST_STEP = 0.05  # The share of a way that gives its direction.

NUDGE = struct(
    pushes_only=bool,
    limb=int,
    point=3,
    direction=3,
    wanted=float,  # Metres along that.
    firmness=float,  # The share of them that it would get if it were alone.
    impulse=float,
)
Nudges = Annotated[Array, NUDGE]


@inline
def ask(
    nudges: Nudges, count: int, limb: int, point: Vec, direction: Vec, wanted: float, firmness: float, pushes_only: bool
) -> int:
    """Gives the new count."""
    if count == len(nudges):
        return count
    nudge = nudges[count]
    nudge.limb, nudge.wanted, nudge.firmness, nudge.pushes_only, nudge.impulse = (
        limb,
        wanted,
        firmness,
        pushes_only,
        0.0,
    )
    put(nudge.point, point)
    put(nudge.direction, direction)
    return count + 1


@inline
def weigh_joints(character: Row, links: Links, posed: Posed, mass: float) -> None:
    for index in range(character.count):
        posed[index].compliance[0] = _LEAST_INERTIA * character.height**2
    for index in range(character.count):
        centre, above = to_outer(frame(character.limbs[index].shown), vec(links[index].centre)), index
        while above >= 0:
            lever = distance(centre, vec(character.limbs[above].shown))
            posed[above].compliance[0] += (links[index].mass * lever**2 + links[index].inertia_across) / mass
            above = links[above].parent
    for index in range(character.count):
        inertia = posed[index].compliance[0]
        for axis in range(3):
            freedom = min(links[index].half_range[axis] / _FREE_RANGE, 1.0) if index else 1.0
            posed[index].compliance[axis] = freedom**2 / inertia


@inline
def _room(to_limit: float) -> float:
    return min(to_limit, _MOST_TURN) if to_limit > 0.0 else clamp(_RETURN * (to_limit + _LEEWAY), -_MOST_RETURN, 0.0)


@inline
def open_joint(link: Row, limb: Row, posed: Row, clip: Quat, fitted: Quat) -> None:
    """Begin a pass, for a limb that has these two rotations against its parent."""
    put_quat(posed.axes, multiply(quat_at(limb.shown, 3), quat(link.plug)))
    given, now = joint_angles(link, clip), joint_angles(link, fitted)
    for axis in range(3):
        low = min(-link.half_range[axis], given[axis] - _PAST_CLIP)
        high = max(link.half_range[axis], given[axis] + _PAST_CLIP)
        posed.least[axis], posed.most[axis] = -_room(now[axis] - low), _room(high - now[axis])
        posed.turn[axis] = clamp(0.0, posed.least[axis], posed.most[axis])


@inline
def way_between(link: Row, start: Quat, end: Quat) -> Vec:
    """The turn that sets out from one rotation of a joint straight to another in its angles, and so within its range.

    The shortest arc from over the head to the hip can lead an arm behind the back.
    """
    first = joint_angles(link, start)
    ahead = from_angles(lerp(first, joint_angles(link, end), _FIRST_STEP))
    return scaled(to_turn(multiply(inverse(from_angles(first)), ahead)), 1.0 / _FIRST_STEP)


@inline
def open_root(posed: Row, axes: Quat) -> None:
    put_quat(posed.axes, axes)
    for axis in range(3):
        posed.turn[axis], posed.least[axis], posed.most[axis] = 0.0, -_MOST_TURN, _MOST_TURN


@inline
def _levers(character: Row, posed: Posed, index: int, nudge: Row) -> Vec:
    arm = sub(vec(nudge.point), vec(character.limbs[index].shown))
    return unrotate(quat(posed[index].axes), cross(arm, vec(nudge.direction)))


@inline
def _respond(character: Row, links: Links, posed: Posed, nudge: Row, shift: Vec) -> tuple[float, float, float]:
    """How far the point has moved, and how far a unit push and a unit pull would move it."""
    moved, pushed, pulled, index = dot(shift, vec(nudge.direction)), 1.0, 1.0, nudge.limb
    while index >= 0:
        joint, levers = posed[index], _levers(character, posed, index, nudge)
        for axis in range(3):
            turn, response = joint.turn[axis], levers[axis] ** 2 * joint.compliance[axis]
            rises, falls = turn < joint.most[axis], turn > joint.least[axis]
            moved += levers[axis] * turn
            pushed += response * (rises if levers[axis] > 0.0 else falls)
            pulled += response * (falls if levers[axis] > 0.0 else rises)
        index = links[index].parent
    return moved, pushed, pulled


@inline
def solve(character: Row, links: Links, posed: Posed, nudges: Nudges, shift: Vec) -> Vec:
    """Go on from each limb's `turn` and the root's `shift`, and give the new shift. Later nudges have the last word."""
    for at in range(len(nudges)):
        index = nudges[at].limb
        lever = distance(vec(nudges[at].point), vec(character.limbs[index].shown))
        if index and lever < _SHORTEST_LEVER * links[index].span and not character.limbs[index].foot:
            nudges[at].limb = links[index].parent
    for _ in range(_SWEEPS):
        largest = 0.0
        for at in range(len(nudges)):
            nudge = nudges[at]
            moved, pushed, pulled = _respond(character, links, posed, nudge, shift)
            softness = max(pushed, pulled) * (1.0 / nudge.firmness - 1.0)
            error = nudge.wanted - moved - softness * nudge.impulse
            response = pushed if error > 0.0 else pulled
            change = max(error / (response + softness), -nudge.impulse if nudge.pushes_only else -math.inf)
            if change == 0.0:
                continue
            nudge.impulse += change
            shift, index = add_scaled(shift, vec(nudge.direction), change), nudge.limb
            largest = max(largest, abs(change) * response)
            while index >= 0:
                joint, levers = posed[index], _levers(character, posed, index, nudge)
                for axis in range(3):
                    turn = joint.turn[axis] + change * levers[axis] * joint.compliance[axis]
                    joint.turn[axis] = clamp(turn, joint.least[axis], joint.most[axis])
                index = links[index].parent
        if largest < _SETTLED * character.height:
            break
    return shift
