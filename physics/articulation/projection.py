"""Closing joints that pybullet's substep has opened, by Newton's method on positions.

pybullet moves jointed bodies as free ones, so one that is struck leaves its joint. It is put back before anything sees
it, together with whatever it would push on the way. Velocities stay, for the next substep to solve.
"""

from poseblend.physics.articulation.equations import Entries, Equations, Locks, System, Tallies, Unknowns, begin, weigh
from poseblend.physics.articulation.joints import joint_load
from poseblend.physics.articulation.records import Touches
from poseblend.physics.articulation.rigid import append_body, pushed_turn, take_push
from poseblend.physics.articulation.tension import allowed_gap, carry_tension, raise_tension
from poseblend.physics.bodies.records import DYNAMIC, Bodies
from poseblend.physics.joints.measuring import joint_ends, position_between
from poseblend.physics.joints.records import BALL, HINGE, SLIDER, SPRING, Joints
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import rotate, turn_between
from poseblend.scene.maths.vectors import X_AXIS, ZERO, add_scaled, clamp, distance, dot, length, put, scaled, sub, vec

_TWIST = 0.003  # Radians that a locked rotation may be off.
_LARGEST_TURN = 0.3  # Radians in one round.


@inline
def _is_open(bodies: Bodies, joint: Row) -> bool:
    first, second = joint_ends(bodies, joint)
    axis, gap = rotate(first[1], X_AXIS), sub(second[0], first[0])
    twist = 0.0
    if joint.kind == HINGE:
        twist = distance(axis, rotate(second[1], X_AXIS))
    elif joint.kind != BALL:
        twist = length(turn_between(first[1], second[1]))
    if joint.kind == SLIDER:
        gap = add_scaled(gap, axis, -dot(gap, axis))
    if joint.limited:
        position = position_between(joint, first, second)
        if position != clamp(position, joint.low - _TWIST, joint.high + _TWIST):
            return True
    return length(gap) > allowed_gap(bodies, joint, first[0], second[0]) or twist > _TWIST


@kernel
def any_joint_open(bodies: Bodies, joints: Joints) -> bool:
    for row in range(len(joints)):
        joint = joints[row]
        if joint.alive and not joint.broken and joint.kind != SPRING:
            yields = bodies[joint.second].type == DYNAMIC or (joint.first >= 0 and bodies[joint.first].type == DYNAMIC)
            if yields and _is_open(bodies, joint):
                return True
    return False


@kernel
def finish_joints(bodies: Bodies, joints: Joints, dt: float) -> None:
    """After a substep. A hinge counts its turns from where its spin was taking it, so none is lost at any speed."""
    for row in range(len(joints)):
        joint = joints[row]
        if joint.alive:
            carry_tension(joint)
        if joint.alive and joint.kind == HINGE:
            first, second = joint_ends(bodies, joint)
            spin = vec(bodies[joint.second].angular)
            spin = sub(spin, vec(bodies[joint.first].angular)) if joint.first >= 0 else spin
            joint.angle += dot(spin, rotate(first[1], X_AXIS)) * dt
            joint.angle = position_between(joint, first, second)


@kernel
def anchor_contacts(bodies: Bodies, touches: Touches) -> None:
    """Turn each contact's point into one on each body, to follow them from round to round."""
    for index in range(len(touches)):
        touch = touches[index]
        put(touch.other_point, to_inner(frame(bodies[touch.other_body].frame), vec(touch.point)))
        put(touch.point, to_inner(frame(bodies[touch.body].frame), vec(touch.point)))


@kernel
def add_anchored_contacts(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    touches: Touches,
    dt: float,
) -> None:
    """Each may close the gap that it has, and no more."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    for index in range(len(touches)):
        touch, equation = touches[index], begin(system)
        body, other, normal = bodies[touch.body], bodies[touch.other_body], vec(touch.normal)
        own, others = (
            to_outer(frame(body.frame), vec(touch.point)),
            to_outer(frame(other.frame), vec(touch.other_point)),
        )
        append_body(system, equation, body, own, normal, ZERO)
        append_body(system, equation, other, others, scaled(normal, -1.0), ZERO)
        weigh(system, equation)
        equation.push_low = -(touch.gap + dot(sub(own, others), normal)) / dt


@kernel
def take_pushes(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    yielding: Ints,
    joints: Joints,
    dt: float,
) -> None:
    """Move the bodies, unless the push took a tension that the next round should allow for first."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    strained, largest = False, _LARGEST_TURN
    for row in range(len(joints)):
        if joints[row].alive:
            push = length(joint_load(system, bodies, joints[row], True)[0])
            strained |= raise_tension(bodies, joints[row], push / dt, dt)
    for row in yielding:
        largest = max(largest, pushed_turn(unknowns, bodies[row], dt))
    if not strained or largest == _LARGEST_TURN:
        for row in yielding:
            take_push(unknowns, bodies[row], dt * _LARGEST_TURN / largest)
