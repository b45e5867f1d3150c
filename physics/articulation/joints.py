"""Joints as equations."""

import math

from poseblend.physics.articulation.equations import System, add_impulse, begin, weigh
from poseblend.physics.articulation.locks import factor_locks
from poseblend.physics.articulation.rigid import append_body, root_inertia
from poseblend.physics.articulation.tension import give
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.measuring import joint_ends, position_between
from poseblend.physics.joints.records import BALL, FIXED, HINGE, SLIDER, SPRING, Joints
from poseblend.scene.kernel import Ints, Row, inline
from poseblend.scene.maths.poses import Frame
from poseblend.scene.maths.quaternions import from_turn, quat_at, rotate, turn_between
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add_scaled,
    capped,
    clamp,
    cross,
    distance,
    dot,
    length,
    scaled,
    sub,
    times,
    unit,
    vec,
)

_RECOVERY = 0.8  # The share of an error that is pushed out in one substep.
_WARM_START = 0.9  # The share of its last impulse that a joint starts from.
_LARGEST_SWERVE = 0.5  # Radians in a substep, up to which an anchor's curve is allowed for.
_LEAST_LOOK_AHEAD = 1e-4  # In substeps, for a spring.
_SERVO_SHARE = 0.5  # Of the way to its target that a motor goes in one substep, at most.


@inline
def _swerve(bodies: Bodies, row: int, point: Vec, dt: float) -> Vec:
    """How far a point of a spinning body curves away from its tangent in one substep."""
    if row < 0:
        return ZERO
    arm, turn = sub(point, vec(bodies[row].frame)), capped(scaled(vec(bodies[row].angular), dt), _LARGEST_SWERVE)
    return sub(sub(rotate(from_turn(turn), arm), arm), cross(turn, arm))


@inline
def _relative(
    system: System, bodies: Bodies, joint: Row, equation: Row, points: tuple[Vec, Vec], direction: Vec, axis: Vec
) -> float:
    fixed = append_body(system, equation, bodies[joint.second], points[1], direction, axis)
    if joint.first >= 0:
        fixed += append_body(
            system, equation, bodies[joint.first], points[0], scaled(direction, -1.0), scaled(axis, -1.0)
        )
    return fixed


@inline
def _separate(system: System, joint: Row, equation: Row, locks: int) -> None:
    """Take out what the joint's first `locks` equations already decide. One pass then solves a lone joint."""
    entries, size = system.entries, equation.end - equation.start
    for index in range(joint.equation, joint.equation + locks):
        lock, share = system.equations[index], 0.0
        for at in range(size):
            share += entries[equation.start + at].value * entries[lock.start + at].value / lock.weight
        for at in range(size):
            entries[equation.start + at].value -= share * entries[lock.start + at].value
        equation.low, equation.high = equation.low - share * lock.low, equation.high - share * lock.low
        equation.push_low, equation.push_high = (
            equation.push_low - share * lock.push_low,
            equation.push_high - share * lock.push_low,
        )
    weigh(system, equation)


@inline
def _lock(system: System, joint: Row, equation: Row, speed: float, error: float, dt: float) -> None:
    equation.low = equation.high = speed
    equation.push_low = equation.push_high = -_RECOVERY * error / dt
    _separate(system, joint, equation, system.tally.equations - 1 - joint.equation)


@inline
def _add_spring(system: System, bodies: Bodies, joint: Row, first: Vec, second: Vec, dt: float) -> None:
    equation = begin(system)
    fixed = _relative(system, bodies, joint, equation, (first, second), unit(sub(second, first), Y_AXIS), ZERO)
    weigh(system, equation)
    # Looking ahead keeps a stiff spring stable, but damps it, so a soft one hardly does.
    ahead = clamp(0.5 * joint.stiffness * equation.weight * dt * dt, _LEAST_LOOK_AHEAD, 1.0)
    resistance = joint.stiffness * ahead * dt + joint.damping
    equation.softness = 1.0 / (dt * resistance)
    equation.low = equation.high = -joint.stiffness * (distance(first, second) - joint.rest_length) / resistance - fixed


@inline
def _servo_speed(joint: Row, position: float, weight: float, dt: float) -> float:
    """No faster than the motor can still stop from, or a weak one would swing about its target."""
    way = joint.motor_target - position
    stoppable = math.sqrt(min(joint.motor_force, 1e30) * weight * abs(way))
    return math.copysign(min(abs(joint.motor_speed), _SERVO_SHARE * abs(way) / dt, stoppable), way)


@inline
def _add_motor_and_limits(system: System, bodies: Bodies, joint: Row, first: Frame, second: Frame, dt: float) -> None:
    locks, position, axis = (
        system.tally.equations - joint.equation,
        position_between(joint, first, second),
        rotate(first[1], X_AXIS),
    )
    slide, spin = (axis, ZERO) if joint.kind == SLIDER else (ZERO, axis)
    if joint.has_motor:
        equation = begin(system)
        fixed = _relative(system, bodies, joint, equation, (second[0], second[0]), slide, spin)
        equation.low, equation.most = -fixed, joint.motor_force * dt
        _separate(system, joint, equation, locks)
        equation.low += _servo_speed(joint, position, equation.weight, dt) if joint.has_target else joint.motor_speed
        equation.high = equation.low
    if joint.limited:
        equation = begin(system)
        fixed = _relative(system, bodies, joint, equation, (second[0], second[0]), slide, spin)
        under, over = (joint.low - position) / dt, (joint.high - position) / dt
        equation.low, equation.high = min(under, 0.0) - fixed, max(over, 0.0) - fixed
        equation.push_low, equation.push_high = _RECOVERY * under, _RECOVERY * over
        _separate(system, joint, equation, locks)


@inline
def _add_joint(system: System, bodies: Bodies, joint: Row, dt: float) -> int:
    """Gives how many of its equations are locks, which come first."""
    joint.equation, joint.equation_count = system.tally.equations, 0
    if joint.broken or (bodies[joint.second].slot < 0 and (joint.first < 0 or bodies[joint.first].slot < 0)):
        return 0
    first, second = joint_ends(bodies, joint)
    lock_count = 0
    if joint.kind == SPRING:
        _add_spring(system, bodies, joint, first[0], second[0], dt)
    else:
        axes = rotate(first[1], X_AXIS), rotate(first[1], Y_AXIS), rotate(first[1], Z_AXIS)
        points = second[0] if joint.kind == SLIDER else first[0], second[0]
        # Allowing for the curve keeps the ends together with no correction, and so a pendulum keeps its energy.
        swerve = sub(_swerve(bodies, joint.second, points[1], dt), _swerve(bodies, joint.first, points[0], dt))
        gap = sub(second[0], first[0])
        if joint.kind != SLIDER:
            gap = sub(gap, capped(gap, give(bodies, joint, first[0], second[0], dt)))
        for index in range(1 if joint.kind == SLIDER else 0, 3):
            equation = begin(system)
            fixed = _relative(system, bodies, joint, equation, points, axes[index], ZERO)
            _lock(system, joint, equation, -fixed - dot(swerve, axes[index]) / dt, dot(gap, axes[index]), dt)
        error = cross(axes[0], rotate(second[1], X_AXIS)) if joint.kind == HINGE else turn_between(first[1], second[1])
        for index in range(3 if joint.kind == BALL else 1 if joint.kind == HINGE else 0, 3):
            equation = begin(system)
            fixed = _relative(system, bodies, joint, equation, points, ZERO, axes[index])
            _lock(system, joint, equation, -fixed, dot(error, axes[index]), dt)
        lock_count = system.tally.equations - joint.equation
        if joint.kind != FIXED and joint.kind != BALL:
            _add_motor_and_limits(system, bodies, joint, first, second, dt)
    joint.equation_count = system.tally.equations - joint.equation
    for index in range(joint.equation_count):
        add_impulse(system, system.equations[joint.equation + index], _WARM_START * joint.impulses[index])
    return lock_count


@inline
def add_joints(system: System, bodies: Bodies, joints: Joints, order: Ints, reaches: Ints, dt: float) -> None:
    """`order` and `reaches` are those of `order_joints`."""
    system.tally.locks = 0
    for at in range(len(order)):
        joint = joints[order[at]]
        lock_count, joint.first_lock = _add_joint(system, bodies, joint, dt), system.tally.locks
        for index in range(joint.equation, joint.equation + (lock_count if reaches[at] >= 0 else 0)):
            lock, system.equations[index].lock = system.locks[system.tally.locks], system.tally.locks
            lock.equation, lock.block_size, lock.first = index, 0, joints[reaches[at]].first_lock
            system.tally.locks += 1
    _mark_blocks(system)
    factor_locks(system)


@inline
def _mark_blocks(system: System) -> None:
    """A block starts at each lock that no later one reaches past."""
    end = earliest = system.tally.locks
    for index in range(end - 1, -1, -1):
        earliest = min(earliest, system.locks[index].first)
        if earliest == index:
            system.locks[index].block_size, end = end - index, index


@inline
def joint_load(system: System, bodies: Bodies, joint: Row, pushes: bool) -> tuple[Vec, Vec]:
    """The impulse, or the push, that a joint has given one of its bodies; and its moment about the anchor."""
    if not joint.equation_count:
        return ZERO, ZERO
    linear, angular = ZERO, ZERO
    for index in range(joint.equation, joint.equation + joint.equation_count):
        equation, e = system.equations[index], system.entries
        size, at = equation.push if pushes else equation.impulse, equation.start
        linear = add_scaled(linear, (e[at].value, e[at + 1].value, e[at + 2].value), size)
        angular = add_scaled(angular, (e[at + 3].value, e[at + 4].value, e[at + 5].value), size)
    body = bodies[joint.second if bodies[joint.second].slot >= 0 else joint.first]
    impulse, arm = scaled(linear, math.sqrt(body.mass)), sub(joint_ends(bodies, joint)[1][0], vec(body.frame))
    about_centre = rotate(quat_at(body.frame, 3), times(angular, root_inertia(system.unknowns, body)))
    return impulse, sub(about_centre, cross(arm, impulse))


@inline
def measure_joint(system: System, bodies: Bodies, joint: Row, dt: float) -> bool:
    """Note the load on a joint. Gives whether that has just broken it."""
    if joint.broken:
        return False
    for index in range(joint.equation_count):
        joint.impulses[index] = system.equations[joint.equation + index].impulse
    impulse, moment = joint_load(system, bodies, joint, False)
    joint.force, joint.torque = length(impulse) / dt, length(moment) / dt
    joint.broken = joint.force > joint.break_force or joint.torque > joint.break_torque
    return bool(joint.broken)
