"""Keeping light links steady under a heavy load.

A force F on an arm r is a spring of stiffness F·r on the body's turning: its geometric stiffness. That is explicit, and
so stable only while the inertia is at least about h²·F·r. Links with less are given that much.
"""

from poseblend.physics.articulation.equations import Unknowns
from poseblend.physics.articulation.rigid import load_body
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.measuring import body_at, has_limb, joint_ends
from poseblend.physics.joints.records import SPRING, Joints
from poseblend.scene.kernel import Floats2, Ints, Row, inline
from poseblend.scene.maths.vectors import Vec, clamp, distance, vec

_UNFORESEEN = 2.0  # A force of this many times the tension that was allowed for calls for solving again.
_SLIGHT_PULL = 3.0  # N for each kg of a ragdoll. Less leaves its limbs steady.
_RELEASE = 0.9  # The share of its tension that a joint keeps from one substep to the next, at least.
_GAP = 0.002  # Of the distance between a joint's two bodies: how far it may be open,
_LEAST_GAP, _MOST_GAP = 1e-5, 1e-3  # within these metres.
_MOST_GIVE = 0.7  # Of that gap.
_GIVE = 0.002  # Of how far a joint's tension alone would move its body in a substep.


@inline
def allowed_gap(bodies: Bodies, joint: Row, first: Vec, second: Vec) -> float:
    if has_limb(joint):
        return _MOST_GAP
    arms = distance(second, vec(bodies[joint.second].frame))
    arms += distance(first, vec(bodies[joint.first].frame)) if joint.first >= 0 else 0.0
    return clamp(_GAP * arms, _LEAST_GAP, _MOST_GAP) if arms else _MOST_GAP


@inline
def give(bodies: Bodies, joint: Row, first: Vec, second: Vec, dt: float) -> float:
    """The gap that a loaded joint is left with. A dead straight rope can bear a load only by sagging a little."""
    if has_limb(joint):
        return 0.0
    body = bodies[joint.second if bodies[joint.second].slot >= 0 else joint.first]
    return float(
        min(_GIVE * dt * dt * joint.tension / body.mass, _MOST_GIVE * allowed_gap(bodies, joint, first, second))
    )


@inline
def _arm(bodies: Bodies, joint: Row, side: int) -> tuple[int, float]:
    """One of a joint's bodies and the arm that it is held by; or -1 if it does not yield."""
    row = body_at(joint, side)
    if row < 0 or bodies[row].slot < 0 or joint.broken or joint.kind == SPRING:
        return -1, 0.0
    return int(row), distance(joint_ends(bodies, joint)[side][0], vec(bodies[row].frame))


@inline
def load_bodies(
    unknowns: Unknowns, bodies: Bodies, yielding: Ints, joints: Joints, least: Floats2, fall: Vec, dt: float
) -> None:
    """`least` is scratch, with a row for each body: its least inertia in this substep, and in the last."""
    for row in yielding:
        least[row, 0] = least[row, 1] = 0.0
    for index in range(len(joints)):
        for side in range(2 if joints[index].alive else 0):
            row, arm = _arm(bodies, joints[index], side)
            if row >= 0:
                least[row, 0] += dt * dt * arm * joints[index].tension
                least[row, 1] += dt * dt * arm * joints[index].last_tension
    for row in yielding:
        load_body(unknowns, bodies[row], fall, least[row, 0], least[row, 1])


@inline
def raise_tension(bodies: Bodies, joint: Row, force: float, dt: float) -> bool:
    """Allow for a force if it was not foreseen and matters to either body. Gives whether it did."""
    matters = False
    for side in range(2 if force > _UNFORESEEN * joint.tension else 0):
        row, arm = _arm(bodies, joint, side)
        if row >= 0:
            inertia = bodies[row].inertia
            matters |= dt * dt * arm * force > max(inertia[0], inertia[1], inertia[2])
        elif joint.limbs[side].yields and not joint.broken:
            matters |= force > _SLIGHT_PULL * joint.limbs[side].mass
    joint.tension = force if matters else joint.tension
    return matters


@inline
def carry_tension(joint: Row) -> None:
    """To the next substep."""
    joint.last_tension, joint.tension = joint.tension, max(joint.force, _RELEASE * joint.tension)
