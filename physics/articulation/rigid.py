"""Rigid bodies as unknowns: three for the velocity, and three for the spin about the principal axes."""

import math

from poseblend.physics.articulation.equations import System, Unknowns, append, load_unknown
from poseblend.physics.bodies.feed import FASTEST_SPIN, set_velocity, wake
from poseblend.physics.bodies.records import NEW_POSE, velocity_at
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.poses import frame, put_frame
from poseblend.scene.maths.quaternions import quat_at, rotate, turned, unrotate
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    cross,
    distance,
    dot,
    length,
    over,
    put,
    scaled,
    sub,
    times,
    vec,
)

BODY_UNKNOWNS = 2  # Its velocity and its spin.
LARGEST_PUSH_TURN = 0.5  # Radians in one substep.
_UNCHANGED = 1e-9  # m/s plus rad/s. A smaller change must not keep a body awake.


@inline
def load_body(unknowns: Unknowns, body: Row, fall: Vec, least_inertia: float, last_least: float) -> None:
    """`fall` is the velocity that gravity is about to add.

    Tension makes a link spring back into line, faster than a substep can follow if the link is light. So its inertia
    is raised to `least_inertia`. A rise since the last substep keeps its angular momentum, and so adds no energy.
    """
    linear, angular = add(vec(body.linear), fall), unrotate(quat_at(body.frame, 3), vec(body.angular))
    moving, turning = unknowns[body.slot], unknowns[body.slot + 1]
    moving.scale[:] = math.sqrt(body.mass)
    load_unknown(moving, scaled(linear, moving.scale[0]), body.slot)
    load_unknown(turning, ZERO, body.slot)
    for axis in range(3):
        inertia, before = max(body.inertia[axis], least_inertia), max(body.inertia[axis], last_least)
        turning.scale[axis] = math.sqrt(inertia)
        turning.speed[axis] = angular[axis] * min(before, inertia) / turning.scale[axis]


@inline
def append_body(system: System, equation: Row, body: Row, point: Vec, direction: Vec, axis: Vec) -> float:
    """Add a point's speed along `direction` and the spin about `axis`. If the body cannot yield, give that instead."""
    if body.slot < 0:
        return dot(velocity_at(body, point), direction) + dot(vec(body.angular), axis)
    lever = unrotate(quat_at(body.frame, 3), add(cross(sub(point, vec(body.frame)), direction), axis))
    append(system, equation, body.slot, over(direction, vec(system.unknowns[body.slot].scale)))
    append(system, equation, body.slot + 1, over(lever, vec(system.unknowns[body.slot + 1].scale)))
    return 0.0


@inline
def _unscaled(unknowns: Unknowns, body: Row, pushes: bool) -> tuple[Vec, Vec]:
    moving, turning = unknowns[body.slot], unknowns[body.slot + 1]
    linear, angular = (moving.push, turning.push) if pushes else (moving.speed, turning.speed)
    spin = rotate(quat_at(body.frame, 3), over(vec(angular), vec(turning.scale)))
    return scaled(vec(linear), 1.0 / moving.scale[0]), spin


@inline
def pushed_turn(unknowns: Unknowns, body: Row, dt: float) -> float:
    return length(_unscaled(unknowns, body, True)[1]) * dt


@inline
def take_push(unknowns: Unknowns, body: Row, dt: float) -> None:
    shift, turn = _unscaled(unknowns, body, True)
    if shift != ZERO or turn != ZERO:
        position, rotation = frame(body.frame)
        turn = capped(scaled(turn, dt), LARGEST_PUSH_TURN)
        put_frame(body.frame, (add_scaled(position, shift, dt), turned(rotation, turn)))
        body.dirty |= NEW_POSE


@inline
def take_back(unknowns: Unknowns, body: Row, point: Vec, impulse: Vec) -> None:
    """Remove an impulse that pybullet will find for itself, and will apply with the body's true inertia."""
    moment = unrotate(quat_at(body.frame, 3), cross(sub(point, vec(body.frame)), impulse))
    changes = scaled(impulse, 1.0 / body.mass), over(moment, vec(body.inertia))
    for part in range(BODY_UNKNOWNS if body.slot >= 0 else 0):
        unknown = unknowns[body.slot + part]
        put(unknown.speed, sub(vec(unknown.speed), times(changes[part], vec(unknown.scale))))


@inline
def take_velocity(unknowns: Unknowns, body: Row, fall: Vec) -> None:
    linear, angular = _unscaled(unknowns, body, False)
    linear = sub(linear, fall)
    if distance(linear, vec(body.linear)) + distance(angular, vec(body.angular)) > _UNCHANGED:
        set_velocity(body, linear, capped(angular, FASTEST_SPIN))
        wake(body)
