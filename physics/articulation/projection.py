"""Closing joints that pybullet's substep has opened, by Newton's method on positions.

pybullet moves jointed bodies as free ones, so one that is struck leaves its joint, and a limb curves away from the line
that it was solved for. Each is put back before anything sees it, together with whatever it would push on the way.
Velocities stay, for the next substep to solve.
"""

from poseblend.physics.articulation.correction import hold_strays, move_by_push, pushed_joint_turn
from poseblend.physics.articulation.equations import Entries, Equations, Locks, System, Tallies, Unknowns, begin, weigh
from poseblend.physics.articulation.joints import joint_load
from poseblend.physics.articulation.records import Links, Ragdolls, Touches
from poseblend.physics.articulation.rigid import append_body, pushed_turn, take_push
from poseblend.physics.articulation.tension import allowed_gap, carry_tension, raise_tension
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.measuring import end_motion, is_dynamic, joint_ends, opening, position_between
from poseblend.physics.joints.records import BALL, HINGE, SPRING, Joints
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, put_frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import quat_at, rotate, turn_between, turned
from poseblend.scene.maths.vectors import X_AXIS, ZERO, add_scaled, clamp, distance, dot, length, put, scaled, sub, vec

_TWIST = 0.003  # Radians that a locked rotation may be off.
_LARGEST_TURN = 0.3  # Radians in one round.


@inline
def _is_open(bodies: Bodies, joint: Row) -> bool:
    first, second = joint_ends(bodies, joint)
    axis, gap = rotate(first[1], X_AXIS), opening(joint, first, second)
    twist = 0.0
    if joint.kind == HINGE:
        twist = distance(axis, rotate(second[1], X_AXIS))
    elif joint.kind != BALL:
        twist = length(turn_between(first[1], second[1]))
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
            first, second = joint.limbs[0], joint.limbs[1]
            yields = is_dynamic(bodies, joint, 0) or is_dynamic(bodies, joint, 1) or first.yields or second.yields
            if yields and not (first.animated or second.animated or joint.snagged) and _is_open(bodies, joint):
                return True
    return False


@kernel
def finish_joints(bodies: Bodies, joints: Joints, dt: float) -> None:
    """After a substep. A hinge counts its turns from where its spin was taking it, so none is lost at any speed."""
    for row in range(len(joints)):
        joint = joints[row]
        if joint.alive:
            carry_tension(joint)
            joint.straining = False
        for side in range(2):
            limb = joint.limbs[side]
            if limb.animated:
                position = add_scaled(vec(limb.frame), vec(limb.linear), dt)
                put_frame(limb.frame, (position, turned(quat_at(limb.frame, 3), scaled(vec(limb.angular), dt))))
        if joint.alive and joint.kind == HINGE:
            first, second = joint_ends(bodies, joint)
            spin = sub(end_motion(bodies, joint, 1, ZERO)[1], end_motion(bodies, joint, 0, ZERO)[1])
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
def hold_ragdolls(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    ragdolls: Ragdolls,
    links: Links,
    factors: Floats,
    moving: Ints,
    touches: Touches,
    dt: float,
) -> None:
    """Keep the loaded ones within the limits and the planes that the substep was solved for."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    for row in moving:
        ragdolls[row].strays = ragdolls[row].loaded
    start = system.tally.equations
    hold_strays(system, ragdolls, moving, links, factors, bodies, touches, dt)
    for index in range(start, system.tally.equations):  # None is asked to come back, only to go no further.
        equation = equations[index]
        equation.push_low, equation.push_high = min(equation.push_low, 0.0) / dt, max(equation.push_high, 0.0) / dt


@kernel
def take_pushes(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    ragdolls: Ragdolls,
    links: Links,
    factors: Floats,
    loaded: Ints,
    yielding: Ints,
    joints: Joints,
    dt: float,
) -> None:
    """Move bodies and ragdolls, unless the push took a tension that the next round should allow for first."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    strained, largest = False, _LARGEST_TURN
    for row in range(len(joints)):
        if joints[row].alive:
            push = length(joint_load(system, joints[row], True)[0])
            strained |= raise_tension(bodies, joints[row], push / dt, dt)
    for row in yielding:
        largest = max(largest, pushed_turn(unknowns, bodies[row], dt))
    for row in loaded:
        largest = max(largest, pushed_joint_turn(unknowns, ragdolls[row], links, factors) * dt)
    if not strained or largest == _LARGEST_TURN:
        for row in yielding:
            take_push(unknowns, bodies[row], dt * _LARGEST_TURN / largest)
        for row in loaded:
            move_by_push(ragdolls[row], links, dt * _LARGEST_TURN / largest)
