"""Joints as equations."""

import math
from typing import NamedTuple

from poseblend.physics.articulation.equations import System, add_impulse, begin, weigh
from poseblend.physics.articulation.jacobians import append_limb, merge_trunk
from poseblend.physics.articulation.locks import factor_locks
from poseblend.physics.articulation.records import Links, Ragdolls
from poseblend.physics.articulation.rigid import append_body
from poseblend.physics.articulation.snags import snagged_bounds
from poseblend.physics.articulation.tension import give
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.measuring import body_at, end_motion, has_limb, joint_ends, position_between
from poseblend.physics.joints.records import BALL, FIXED, HINGE, SLIDER, SPRING, Joints
from poseblend.scene.kernel import Floats, Ints, Row, inline
from poseblend.scene.maths.poses import Frame
from poseblend.scene.maths.quaternions import from_turn, rotate, turn_between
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
    put,
    put_at,
    scaled,
    sub,
    unit,
    vec,
    vec_at,
)

_RECOVERY = 0.8  # The share of an error that is pushed out in one substep.
_WARM_START = 0.9  # The share of its last impulse that a joint starts from.
_LARGEST_SWERVE = 0.5  # Radians in a substep, up to which an anchor's curve is allowed for.
_LEAST_LOOK_AHEAD = 1e-4  # In substeps, for a spring.
_SERVO_SHARE = 0.5  # Of the way to its target that a motor goes in one substep, at most.
_LIMB_COMPLIANCE = 1e-3  # Over its ragdoll's mass. It steadies the directions that a limb cannot move in at all.
# A limb that is not being simulated must not force what it holds through a floor. It holds on with no more than this:
# N for each kg of its ragdoll, and N·m for each kg·m.
_GRIP_FORCE, _GRIP_TORQUE = 10.0, 0.3
_RETURN_GAIN, _RETURN_SPEED, _RETURN_SPIN = (
    20.0,
    4.0,
    10.0,
)  # Of a joint that has opened: per second; m/s, rad/s at most.


class Movers(NamedTuple):
    """What joints act on."""

    bodies: Bodies
    ragdolls: Ragdolls
    links: Links
    factors: Floats


@inline
def _swerve(bodies: Bodies, row: int, point: Vec, dt: float) -> Vec:
    """How far a point of a spinning body curves away from its tangent in one substep."""
    if row < 0:
        return ZERO
    arm, turn = sub(point, vec(bodies[row].frame)), capped(scaled(vec(bodies[row].angular), dt), _LARGEST_SWERVE)
    return sub(sub(rotate(from_turn(turn), arm), arm), cross(turn, arm))


@inline
def _yields(bodies: Bodies, joint: Row, side: int) -> bool:
    row = body_at(joint, side)
    return bool(bodies[row].slot >= 0 if row >= 0 else joint.limbs[side].yields)


@inline
def _append_end(
    system: System, movers: Movers, joint: Row, side: int, equation: Row, point: Vec, direction: Vec, axis: Vec
) -> float:
    """Add an end's speed along `direction` and its spin about `axis`. If it cannot yield, give that instead."""
    row, end = body_at(joint, side), joint.limbs[side]
    if row >= 0:
        return append_body(system, equation, movers.bodies[row], point, direction, axis)
    if end.yields:
        ragdoll = movers.ragdolls[end.ragdoll]
        append_limb(system, equation, ragdoll, movers.links, movers.factors, end.limb, point, direction, axis)
        return 0.0
    velocity, spin = end_motion(movers.bodies, joint, side, point)
    return dot(velocity, direction) + dot(spin, axis)


@inline
def _relative(
    system: System, movers: Movers, joint: Row, equation: Row, points: tuple[Vec, Vec], direction: Vec, axis: Vec
) -> float:
    """Fill in the newest equation. Gives the part of its speed that nothing can change."""
    at = 6 * (system.tally.equations - 1 - joint.equation)
    put_at(joint.wrenches, at, direction)
    put_at(joint.wrenches, at + 3, axis)
    fixed = _append_end(system, movers, joint, 1, equation, points[1], direction, axis)
    split = equation.end
    fixed += _append_end(system, movers, joint, 0, equation, points[0], scaled(direction, -1.0), scaled(axis, -1.0))
    merge_trunk(system, equation, split)
    return fixed


@inline
def _separate(system: System, joint: Row, equation: Row, locks: int) -> None:
    """Take out what the joint's first `locks` equations already decide. One pass then solves a lone joint."""
    entries, size = system.entries, equation.end - equation.start
    own = 6 * (system.tally.equations - 1 - joint.equation)
    for index in range(joint.equation, joint.equation + locks):
        lock, share = system.equations[index], 0.0
        for at in range(size):
            share += dot(vec(entries[equation.start + at].value), vec(entries[lock.start + at].value)) / lock.weight
        for at in range(size):
            value = entries[equation.start + at].value
            put(value, add_scaled(vec(value), vec(entries[lock.start + at].value), -share))
        for at in range(6):
            joint.wrenches[own + at] -= share * joint.wrenches[6 * (index - joint.equation) + at]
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
    for end in range(2):
        if joint.limbs[end].yields:
            equation.softness += _LIMB_COMPLIANCE / joint.limbs[end].mass
            equation.weight = max(equation.weight, equation.softness)


@inline
def _loosen(system: System, joint: Row, locks: int, force: float, torque: float, dt: float) -> None:
    """Let a joint's locks open under more than this, and close again by speed and not by push."""
    for index in range(locks):
        equation = system.equations[joint.equation + index]
        is_linear = index < (2 if joint.kind == SLIDER else 3)
        equation.most, fastest = (force * dt, _RETURN_SPEED) if is_linear else (torque * dt, _RETURN_SPIN)
        back = equation.push_low / _RECOVERY * min(_RETURN_GAIN * dt, _RECOVERY)
        equation.low = equation.high = equation.low + clamp(back, -fastest, fastest)
        equation.push_low, equation.push_high = -math.inf, math.inf


@inline
def _add_spring(system: System, movers: Movers, joint: Row, first: Vec, second: Vec, dt: float) -> None:
    equation = begin(system)
    fixed = _relative(system, movers, joint, equation, (first, second), unit(sub(second, first), Y_AXIS), ZERO)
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
def _add_motor_and_limits(system: System, movers: Movers, joint: Row, first: Frame, second: Frame, dt: float) -> None:
    locks, position, axis = (
        system.tally.equations - joint.equation,
        position_between(joint, first, second),
        rotate(first[1], X_AXIS),
    )
    slide, spin = (axis, ZERO) if joint.kind == SLIDER else (ZERO, axis)
    if joint.has_motor:
        equation = begin(system)
        fixed = _relative(system, movers, joint, equation, (second[0], second[0]), slide, spin)
        equation.low, equation.most = -fixed, joint.motor_force * dt
        _separate(system, joint, equation, locks)
        equation.low += _servo_speed(joint, position, equation.weight, dt) if joint.has_target else joint.motor_speed
        equation.high = equation.low
    if joint.limited:
        equation = begin(system)
        fixed = _relative(system, movers, joint, equation, (second[0], second[0]), slide, spin)
        under, over = (joint.low - position) / dt, (joint.high - position) / dt
        equation.low, equation.high = min(under, 0.0) - fixed, max(over, 0.0) - fixed
        equation.push_low, equation.push_high = _RECOVERY * under, _RECOVERY * over
        _separate(system, joint, equation, locks)


@inline
def _add_joint(system: System, movers: Movers, joint: Row, dt: float) -> int:
    """Gives how many of its equations are locks, which come first."""
    joint.equation, joint.equation_count, bodies = system.tally.equations, 0, movers.bodies
    if joint.broken or not (_yields(bodies, joint, 0) or _yields(bodies, joint, 1)):
        return 0
    first, second = joint_ends(bodies, joint)
    lock_count = 0
    if joint.kind == SPRING:
        _add_spring(system, movers, joint, first[0], second[0], dt)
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
            fixed = _relative(system, movers, joint, equation, points, axes[index], ZERO)
            _lock(system, joint, equation, -fixed - dot(swerve, axes[index]) / dt, dot(gap, axes[index]), dt)
        error = cross(axes[0], rotate(second[1], X_AXIS)) if joint.kind == HINGE else turn_between(first[1], second[1])
        for index in range(3 if joint.kind == BALL else 1 if joint.kind == HINGE else 0, 3):
            equation = begin(system)
            fixed = _relative(system, movers, joint, equation, points, ZERO, axes[index])
            _lock(system, joint, equation, -fixed, dot(error, axes[index]), dt)
        lock_count = system.tally.equations - joint.equation
        if joint.kind != FIXED and joint.kind != BALL:
            _add_motor_and_limits(system, movers, joint, first, second, dt)
        for side in range(2):
            end = joint.limbs[side]
            if end.animated or ((joint.straining or joint.snagged) and end.yields):
                grip = _GRIP_FORCE * end.mass, _GRIP_TORQUE * end.mass * end.height
                force, torque = grip if end.animated else snagged_bounds(joint, end)
                _loosen(system, joint, lock_count, force, torque, dt)
                lock_count = 0
    joint.equation_count = system.tally.equations - joint.equation
    for index in range(joint.equation_count):
        add_impulse(system, system.equations[joint.equation + index], _WARM_START * joint.impulses[index])
    return lock_count


@inline
def add_joints(system: System, movers: Movers, joints: Joints, order: Ints, reaches: Ints, dt: float) -> None:
    """`order` and `reaches` are those of `order_joints`."""
    system.tally.locks = 0
    for at in range(len(order)):
        joint = joints[order[at]]
        lock_count, joint.first_lock = _add_joint(system, movers, joint, dt), system.tally.locks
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
def joint_load(system: System, joint: Row, pushes: bool) -> tuple[Vec, Vec]:
    """The impulse, or the push, that a joint has given its second end; and its moment about the anchor."""
    linear, angular = ZERO, ZERO
    for index in range(joint.equation_count):
        equation = system.equations[joint.equation + index]
        size = equation.push if pushes else equation.impulse
        linear = add_scaled(linear, vec_at(joint.wrenches, 6 * index), size)
        angular = add_scaled(angular, vec_at(joint.wrenches, 6 * index + 3), size)
    return linear, angular


@inline
def measure_joint(system: System, joint: Row, dt: float) -> bool:
    """Note the load on a joint. Gives whether that has just broken it."""
    if joint.broken or (not joint.equation_count and has_limb(joint)):  # A ragdoll at rest pulls as it did.
        return False
    for index in range(joint.equation_count):
        joint.impulses[index] = system.equations[joint.equation + index].impulse
    impulse, moment = joint_load(system, joint, False)
    joint.force, joint.torque = length(impulse) / dt, length(moment) / dt
    joint.broken = joint.force > joint.break_force or joint.torque > joint.break_torque
    return bool(joint.broken)
