"""Rigid bodies as unknowns: three for the velocity, and three for the spin about the principal axes."""

import math

from poseblend.physics.articulation.equations import System, Unknowns, append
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
    scaled,
    sub,
    vec,
)

BODY_UNKNOWNS = 6
LARGEST_PUSH_TURN = 0.5  # Radians in one substep.
_UNCHANGED = 1e-9  # m/s plus rad/s. A smaller change must not keep a body awake.


@inline
def root_inertia(unknowns: Unknowns, body: Row) -> Vec:
    return unknowns[body.slot + 3].scale, unknowns[body.slot + 4].scale, unknowns[body.slot + 5].scale


@inline
def load_body(unknowns: Unknowns, body: Row, fall: Vec, least_inertia: float, last_least: float) -> None:
    """`fall` is the velocity that gravity is about to add.

    Tension makes a link spring back into line, faster than a substep can follow if the link is light. So its inertia
    is raised to `least_inertia`. A rise since the last substep keeps its angular momentum, and so adds no energy.
    """
    linear, angular = add(vec(body.linear), fall), unrotate(quat_at(body.frame, 3), vec(body.angular))
    for part in range(BODY_UNKNOWNS):
        unknown = unknowns[body.slot + part]
        if part < 3:
            unknown.scale = math.sqrt(body.mass)
            unknown.speed = linear[part] * unknown.scale
        else:
            inertia, before = max(body.inertia[part - 3], least_inertia), max(body.inertia[part - 3], last_least)
            unknown.scale = math.sqrt(inertia)
            unknown.speed = angular[part - 3] * min(before, inertia) / unknown.scale
        unknown.push, unknown.island, unknown.first = 0.0, body.slot, -1


@inline
def append_body(system: System, equation: Row, body: Row, point: Vec, direction: Vec, axis: Vec) -> float:
    """Add a point's speed along `direction` and the spin about `axis`. If the body cannot yield, give that instead."""
    if body.slot < 0:
        return dot(velocity_at(body, point), direction) + dot(vec(body.angular), axis)
    lever = unrotate(quat_at(body.frame, 3), add(cross(sub(point, vec(body.frame)), direction), axis))
    for part in range(BODY_UNKNOWNS):
        value = direction[part] if part < 3 else lever[part - 3]
        append(system, equation, body.slot + part, value / system.unknowns[body.slot + part].scale)
    return 0.0


@inline
def _unscaled(unknowns: Unknowns, body: Row, pushes: bool) -> tuple[Vec, Vec]:
    u, at = unknowns, body.slot
    if pushes:
        linear, angular = (u[at].push, u[at + 1].push, u[at + 2].push), (u[at + 3].push, u[at + 4].push, u[at + 5].push)
    else:
        linear = u[at].speed, u[at + 1].speed, u[at + 2].speed
        angular = u[at + 3].speed, u[at + 4].speed, u[at + 5].speed
    return scaled(linear, 1.0 / u[at].scale), rotate(quat_at(body.frame, 3), over(angular, root_inertia(u, body)))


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
    for part in range(BODY_UNKNOWNS if body.slot >= 0 else 0):
        change = impulse[part] / body.mass if part < 3 else moment[part - 3] / body.inertia[part - 3]
        unknowns[body.slot + part].speed -= change * unknowns[body.slot + part].scale


@inline
def take_velocity(unknowns: Unknowns, body: Row, fall: Vec) -> None:
    linear, angular = _unscaled(unknowns, body, False)
    linear = sub(linear, fall)
    if distance(linear, vec(body.linear)) + distance(angular, vec(body.angular)) > _UNCHANGED:
        set_velocity(body, linear, capped(angular, FASTEST_SPIN))
        wake(body)
