"""Joints as equations."""

import math

from poseblend.physics.articulation.equations import System, add_impulse, begin, weigh
from poseblend.physics.articulation.rigid import append_body, root_inertia
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.measuring import joint_ends, position_between
from poseblend.physics.joints.records import BALL, FIXED, HINGE, SLIDER, SPRING
from poseblend.scene.kernel import Row, inline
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
    vec_at,
)

_RECOVERY = 0.8  # The share of an error that is pushed out in one substep.
_WARM_START = 0.9


@inline
def _swerve(bodies: Bodies, row: int, point: Vec, dt: float) -> Vec:
    """How far a point of a spinning body curves away from its tangent in one substep."""
    if row < 0:
        return ZERO
    arm, turn = sub(point, vec(bodies[row].frame)), capped(scaled(vec(bodies[row].angular), dt), 0.5)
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
    ahead = clamp(0.5 * joint.stiffness * equation.weight * dt * dt, 1e-4, 1.0)
    resistance = joint.stiffness * ahead * dt + joint.damping
    equation.softness = 1.0 / (dt * resistance)
    equation.low = equation.high = -joint.stiffness * (distance(first, second) - joint.rest_length) / resistance - fixed


@inline
def _servo_speed(joint: Row, position: float, weight: float, dt: float) -> float:
    """No faster than the motor can still stop from, or a weak one would swing about its target."""
    way = joint.motor_target - position
    if joint.kind == HINGE and not joint.limited:
        way = (way + math.pi) % (2.0 * math.pi) - math.pi
    stoppable = math.sqrt(min(joint.motor_force, 1e30) * weight * abs(way))
    return math.copysign(min(abs(joint.motor_speed), 0.5 * abs(way) / dt, stoppable), way)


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
def add_joint(system: System, bodies: Bodies, joint: Row, dt: float) -> None:
    joint.equation, joint.equation_count = system.tally.equations, 0
    if joint.broken or (bodies[joint.second].slot < 0 and (joint.first < 0 or bodies[joint.first].slot < 0)):
        return
    first, second = joint_ends(bodies, joint)
    if joint.kind == SPRING:
        _add_spring(system, bodies, joint, first[0], second[0], dt)
    else:
        axes = rotate(first[1], X_AXIS), rotate(first[1], Y_AXIS), rotate(first[1], Z_AXIS)
        points = second[0] if joint.kind == SLIDER else first[0], second[0]
        # Allowing for the curve keeps the ends together with no correction, and so a pendulum keeps its energy.
        swerve = sub(_swerve(bodies, joint.second, points[1], dt), _swerve(bodies, joint.first, points[0], dt))
        for index in range(1 if joint.kind == SLIDER else 0, 3):
            equation = begin(system)
            fixed = _relative(system, bodies, joint, equation, points, axes[index], ZERO)
            _lock(
                system,
                joint,
                equation,
                -fixed - dot(swerve, axes[index]) / dt,
                dot(sub(second[0], first[0]), axes[index]),
                dt,
            )
        error = cross(axes[0], rotate(second[1], X_AXIS)) if joint.kind == HINGE else turn_between(first[1], second[1])
        for index in range(3 if joint.kind == BALL else 1 if joint.kind == HINGE else 0, 3):
            equation = begin(system)
            fixed = _relative(system, bodies, joint, equation, points, ZERO, axes[index])
            _lock(system, joint, equation, -fixed, dot(error, axes[index]), dt)
        if joint.kind != FIXED and joint.kind != BALL:
            _add_motor_and_limits(system, bodies, joint, first, second, dt)
    joint.equation_count = system.tally.equations - joint.equation
    for index in range(joint.equation_count):
        add_impulse(system, system.equations[joint.equation + index], _WARM_START * joint.impulses[index])


@inline
def measure_joint(system: System, bodies: Bodies, joint: Row, dt: float) -> bool:
    """Note the load on a joint. If that breaks it, take its impulses back and give True."""
    if joint.broken:
        return False
    linear, angular = ZERO, ZERO
    for index in range(joint.equation_count):
        equation = system.equations[joint.equation + index]
        joint.impulses[index] = equation.impulse
        e, at = system.entries, equation.start
        linear = add_scaled(linear, (e[at].value, e[at + 1].value, e[at + 2].value), equation.impulse / dt)
        angular = add_scaled(angular, (e[at + 3].value, e[at + 4].value, e[at + 5].value), equation.impulse / dt)
    body = bodies[joint.second if bodies[joint.second].slot >= 0 or joint.first < 0 else joint.first]
    force, anchor = scaled(linear, math.sqrt(body.mass)), joint_ends(bodies, joint)[1][0]
    torque = sub(
        rotate(quat_at(body.frame, 3), times(angular, root_inertia(body))),
        cross(sub(anchor, vec_at(body.frame, 0)), force),
    )
    joint.force, joint.torque = length(force), length(torque)
    joint.broken = joint.force > joint.break_force or joint.torque > joint.break_torque
    if joint.broken:
        for index in range(joint.equation, joint.equation + joint.equation_count):
            equation = system.equations[index]
            add_impulse(system, equation, -equation.impulse)
            equation.most, equation.push_low, equation.push_high = 0.0, -math.inf, math.inf
    return bool(joint.broken)
